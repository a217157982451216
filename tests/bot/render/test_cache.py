import os

import pytest

from bot.render import cache
from bot.reports.json import json
from tests.sample import ROOT, faults

# It looks something up, so besides its install, its upgrade is rendered for each side.
DASHBOARD = ["dashboard"] * 3


@pytest.fixture
def rendered(review, tmp_path):
    """The releases that a check gives to Helm, after one that filled a cache of its own."""
    review.sample.write(f"{ROOT}/NOTICE", "Makes the platform render.")
    review.report(cache_dir=tmp_path / "own")
    review.sample.commit()

    def rendered():
        messages = []
        review.report(cache_dir=tmp_path / "own", progress=messages.append)
        return sorted(message.rpartition("/")[2] for message in messages)

    return rendered


def test_a_chart_is_rendered_once_for_all_presets_and_nothing_else_is(sample, rendered):
    faults.tolerate_everything(sample)
    assert rendered() == DASHBOARD
    assert rendered() == []


def test_a_library_renders_its_users(sample, rendered):
    sample.replace("packages/library/acme-lib/templates/_labels.tpl", "part-of", "name")
    assert rendered() == ["cache-example", *DASHBOARD]


def test_cluster_values_render_only_their_readers(sample, rendered):
    sample.replace(f"{ROOT}/values.yaml", "example.org", "example.com")
    assert set(rendered()) == {"cozystack-platform", "dashboard", "engine", "cache-example"}


def test_a_changed_answer_to_a_lookup_renders_the_one_that_asked(sample, review):
    copy = '{{ (lookup "apps/v1" "Deployment" "acme-certs" "certs-controller").spec | toJson }}'
    sample.template(
        "dashboard", "copy.yaml", f"apiVersion: v1\nkind: Copy\nmetadata: {{name: a}}\nspec: {copy}\n"
    )
    sample.commit()
    sample.replace("packages/system/certs/templates/controller.yaml", "certs:1", "certs:2")
    assert [each.name for each in review.report().changes.releases] == ["certs", "dashboard"]


def test_cached_uncached_and_damaged_give_one_report(sample, review, tmp_path):
    faults.depend_on_optional(sample)
    faults.tolerate_everything(sample)
    own = tmp_path / "own"
    uncached, cached = (json(review.report(cache_dir=own)) for _ in range(2))
    for entry in own.glob("*/*"):
        entry.write_bytes(entry.read_bytes().replace(b"acme", b"ecma")[:5000])
    assert uncached == cached == json(review.report(cache_dir=own)) == json(review.report())


def test_the_entries_that_were_used_longest_ago_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2 * 4096)
    keys = [cache.digest(number) for number in range(3)]
    for key in keys:
        cache.Cache(tmp_path, "helm").put(key, "value")
    for entry in tmp_path.glob("*/*"):
        os.utime(entry, (0, keys.index(entry.name)))
    (tmp_path / "notes").write_text("not an entry")
    cache.Cache(tmp_path, "helm").get(keys[0], str)
    cache.Cache(tmp_path, "helm").prune()
    assert [cache.Cache(tmp_path, "helm").get(key, str) for key in keys] == ["value", None, "value"]
    assert (tmp_path / "notes").exists()


def test_a_lookup_that_a_chart_computes_gets_no_stale_answer(sample, evaluate):
    given = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: given, namespace: default}\ndata: {a: %s}\n"
    computed = 'tpl (print "{" "{ (look" `up "v1" "ConfigMap" "default" "given").data.a }` "}") .'
    for answer in "first", "second":
        sample.write(f"{ROOT}/templates/given.yaml", given % answer)
        assert evaluate(computed) == answer


def test_a_list_of_a_computed_kind_that_was_absent_gets_no_stale_answer(sample, evaluate):
    listed = 'lookup "acme.example/v1" (print "Wid" "get") "" "" | toJson | contains "mine"'
    assert not evaluate(listed)
    sample.template("network", "a.yaml", "apiVersion: acme.example/v1\nkind: Widget\nmetadata: {name: mine}")
    assert evaluate(listed)


def test_a_quote_in_a_raw_string_hides_no_lookup(evaluate):
    earlier = '(lookup "apps/v1" "DaemonSet" "" "").items'
    assert evaluate(f'index (list `"` {earlier}) 1') == evaluate(earlier) != []


def test_files_that_no_template_reads_render_nothing(sample, rendered):
    for name in "README.md", "tests/a_test.yaml", "images/certs/Dockerfile":
        sample.write(f"packages/system/certs/{name}", "{{ randAlpha 9 }}")
    assert rendered() == []


@pytest.mark.parametrize(
    "expression",
    [
        '.Files.Get "images/a.tag"',
        '.Files.Get (printf "images/%s.tag" "a")',
        '"images/a.tag" | .Files.Get',
        'index ((.Files.Glob "{images,x}/*.tag").AsConfig | fromYaml) "a.tag"',
        '(index . "Files").Get "images/a.tag"',
        'tpl (.Files.Get "files/inner.tpl") .',
        'tpl (.Files.Get "docs/inner.md") .',
        '.Files.Get (printf "./images/%s.tag" "a" | clean)',
        "include `certs.tag` .",
    ],
)
def test_a_file_that_a_template_reads_is_never_stale(sample, evaluate, expression):
    read = '{{ .Files.Get "images/a.tag" }}'
    sample.write("packages/system/certs/files/inner.tpl", read)
    sample.write("packages/system/certs/docs/inner.md", read)
    sample.template("certs", "_tag.tpl", '{{ define "certs.tag" }}' + read + "{{ end }}")
    for content in "first", "second":
        sample.write("packages/system/certs/images/a.tag", content)
        assert evaluate(expression) == content


@pytest.mark.parametrize(
    ("inside", "is_read"),
    [("", False), ('{{ $path = "images/a.tag" }}', True), ('{{ $path := "images/a.tag" }}', True)],
    ids=["plain", "assigned", "declared"],
)
def test_a_loop_over_files_reads_only_those(sample, review, inside, is_read):
    loop = '{{ range $path, $_ := .Files.Glob "files/*" }}%s{{ $.Files.Get $path }}{{ end }}'
    sample.template("certs", "a.yaml", f"apiVersion: v1\nkind: Probe\nmetadata: {{name: {loop % inside}}}\n")
    sample.write("packages/system/certs/files/a.tag", "listed")
    sample.write("packages/system/certs/images/a.tag", "first")
    sample.commit()
    review.platform()
    sample.write("packages/system/certs/images/a.tag", "second")
    cached = []
    changes = review.report(on_render=cached.append).changes
    assert (bool(changes.releases), not all(cached)) == (is_read, is_read)
    assert f"Probe {'second' if is_read else 'listed'}" in review.objects("certs")


@pytest.mark.parametrize(
    ("name", "content"),
    [("charts/stray/notes.txt", "no chart"), ("images/large.bin", "x" * (5 * 2**20 + 1))],
    ids=["stray", "large"],
)
def test_an_unread_file_that_helm_refuses_still_fails(sample, review, name, content):
    sample.write(f"packages/system/certs/{name}", content)
    assert "certs" in review.one("render/").message
