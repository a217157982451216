"""What the rules are told of a pull request besides its commits."""

from tests.sample import MIGRATIONS, ROOT, faults


def test_an_edited_description_is_checked_again(server, hosted, commit):
    config = "policy:\n  releaseNoteBlock: release-note\n  visible: ['packages/**']\n"
    base = commit(lambda sample: sample.write(".cozybot.yaml", config))
    pull = hosted.open_pull(commit(faults.add_edge, start=base), base=base)
    server.wait_until_idle()
    assert "policy/release-note" in pull.reviews[0].body

    pull.describe("Why.\r\n\r\n```release-note\r\nThe dashboard waits for the engine.\r\n```\r\n")
    server.wait_until_idle()

    assert pull.conclusions == ["success", "success"]
    assert "policy/release-note" not in pull.reviews[0].body


def test_a_label_refreshes_the_review(server, hosted):
    hosted.set_ref("refs/heads/release-1.0", "main")
    pull = hosted.open_pull("edit_readme")
    server.wait_until_idle()
    assert pull.reviews == []

    pull.label("backport")
    server.wait_until_idle()
    assert "`release-1.0`" in pull.reviews[0].body

    pull.label()
    server.wait_until_idle()
    assert "`release-1.0`" not in pull.reviews[0].body


def test_only_a_new_migration_is_compared_with_other_pull_requests(server, github, hosted, commit):
    def migration(purpose):
        def change(sample):
            script = sample.read(f"{MIGRATIONS}/2").replace("3", "4")
            sample.write(f"{MIGRATIONS}/3", f"{script}# {purpose}\n")
            sample.replace(f"{ROOT}/values.yaml", "targetVersion: 3", "targetVersion: 4")

        return commit(change)

    ours = migration("ours")
    with github.delayed_webhooks():
        hosted.open_pull(migration("a rival"))
        hosted.open_pull(migration("for another branch"), base="main", base_branch="staging")
        hosted.open_pull(migration("given up")).close()
        hosted.open_pull(commit(faults.edit_readme, start=ours))
    hosted.open_pull("add_edge")
    server.wait_until_idle()
    assert github.count("pulls/list") == 0

    pull = hosted.open_pull(ours)
    server.wait_until_idle()

    assert github.count("pulls/list") == 1
    assert [number for number in hosted.pulls if f"#{number}" in pull.reviews[0].body] == [1]
