from rules.report import Status
from rules.rule import Level
from tests.sample import MIGRATIONS
from tests.sample_lines import LINE, add_migration, cut, on

RULE = "backport/skipped-migration"
PIN = """# Migration 3 --> 4
# Pin the templates. They are in use.
kubectl get template
kubectl annotate template keep=1"""
REPAIR = "# Repair the database.\nkubectl patch database main"


def behind_main(sample):
    cut(sample)
    add_migration(sample, 3, PIN)
    add_migration(sample, 4, REPAIR)
    sample.commit()
    sample.switch(LINE)
    return {"base": LINE}


def failing(sample):
    arguments = behind_main(sample)
    add_migration(sample, 3, REPAIR)
    return arguments


def passing(sample):
    arguments = behind_main(sample)
    add_migration(sample, 3, f"{PIN}\necho adapted for this branch")
    return arguments


def test_a_reused_number_names_the_script_that_is_skipped(sample, review):
    finding = review.one(RULE, **failing(sample))
    assert (finding.level, finding.location.path) == (Level.ERROR, f"{MIGRATIONS}/3")
    assert finding.message == (
        "Migration 3 is another script on `main`. This one is 4 there. A cluster that runs this one "
        f"will skip `{MIGRATIONS}/3` (`Pin the templates.`) when it upgrades."
    )


def test_a_newer_line_counts_and_an_older_one_does_not(sample, review):
    cut(sample, "release-1.3", "release-1.10")
    for branch in "release-1.3", "release-1.10":
        with on(sample, branch):
            add_migration(sample, 3, REPAIR)
    assert "another script on `release-1.10`. " in review.one(RULE, **passing(sample)).message


def test_a_gap_names_the_script_that_is_skipped(sample, review):
    arguments = behind_main(sample)
    add_migration(sample, 4, REPAIR)
    [finding] = filter(lambda each: each.blocks, review.findings(**arguments))
    assert finding.rule == RULE
    assert finding.message.endswith(f"to `main` it will skip `{MIGRATIONS}/3` (`Pin the templates.`).")


def test_a_gap_that_no_newer_line_can_fill_is_still_an_error(sample, review):
    sample.branch(LINE)
    add_migration(sample, 4, REPAIR)
    assert review.one("migration/gap", base=LINE).blocks


def test_filling_a_gap_is_a_repair(sample, review):
    arguments = behind_main(sample)
    add_migration(sample, 4, REPAIR)
    sample.commit()
    sample.git("checkout", "main", "--", f"{MIGRATIONS}/3")
    assert "no migration 3" in review.one("migration/gap", Status.FIXED, **arguments).message


def test_a_number_that_main_has_yet_to_use_is_a_warning(sample, review):
    sample.branch(LINE)
    add_migration(sample, 3, REPAIR)
    finding = review.one(RULE, base=LINE)
    assert (finding.level, finding.help) == (Level.WARNING, "Merge this script into `main` first, as 3.")


def test_an_edit_is_not_blamed_for_a_number_that_was_reused_before(sample, review):
    arguments = failing(sample)
    sample.commit()
    sample.append(f"{MIGRATIONS}/3", "echo done\n")
    assert review.findings(RULE, **arguments) == []


def test_a_clone_without_the_main_branch_does_not_pass_in_silence(sample, review):
    arguments = failing(sample)
    sample.git("branch", "--delete", "--force", "main")
    assert "not compared with `main`" in review.one(RULE, **arguments).message


def test_a_pick_onto_a_commit_is_compared_with_the_base_as_the_change_leaves_it(sample, review):
    target = sample.git("rev-parse", "HEAD")
    add_migration(sample, 3, PIN)
    sample.commit()
    sample.write(f"{MIGRATIONS}/4", f"{REPAIR}\nstamp_cozystack_version 5\n")
    [backport] = review.report(backports=(target,)).backports
    [finding] = [each for each in backport.findings if each.rule in (RULE, "migration/gap")]
    assert finding.blocks
    assert f"will skip `{MIGRATIONS}/3`" in finding.message
