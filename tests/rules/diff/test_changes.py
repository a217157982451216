import pytest

from bot.reports.mermaid import MOST_EDGES, picture
from rules.model.tolerations import EFFECTS
from rules.report import Changes, Edge
from tests.sample import ROOT, faults

BOTH = ("full", "hosted")
DASHBOARD = "packages/system/dashboard/values.yaml"


def tolerate(sample, entries):
    lines = [line for line in sample.read(DASHBOARD).splitlines() if not line.startswith("tolerations")]
    sample.write(DASHBOARD, "\n".join([*lines, f"tolerations: [{entries}]\n"]))


def test_an_added_edge_is_drawn_among_its_neighbours_and_its_removal_too(sample, review):
    faults.add_edge(sample)
    changes = review.report().changes
    assert changes.edges == (Edge("packages", "acme.dashboard", "acme.engine", "added", BOTH),)
    assert Edge("packages", "acme.dashboard", "acme.certs", "unchanged") in changes.neighbourhood
    assert set(changes.neighbourhood) < set(changes.graph.edges)
    lines = [line.strip() for line in picture(changes).splitlines()]
    assert lines[:3] == ["flowchart LR", 'n0["acme.dashboard"]', 'n1["acme.engine"]']
    assert {"n0 == new ==> n1", "linkStyle 0 stroke:#2da44e"} <= set(lines)

    sample.commit()
    sample.replace(f"{ROOT}/sources/dashboard.yaml", "    - acme.engine\n", "")
    assert "n0 -. removed .-> n1" in picture(review.report().changes)


def test_the_picture_stays_small_and_prefers_changed_edges():
    many = tuple(Edge("packages", f"p{n}", "hub", "unchanged") for n in range(100))
    drawn = picture(Changes(edges=(Edge("packages", "a", "hub", "added"),), neighbourhood=many))
    assert (drawn.count("==>"), drawn.count("-->")) == (1, MOST_EDGES - 1)


def test_a_new_toleration_is_one_row_and_one_object_for_all_presets(sample, review):
    tolerate(sample, "{key: gpu, value: 'yes', effect: NoSchedule}")
    changes = review.report().changes
    (row,), (changed,), (release,) = changes.tolerations, changes.objects, changes.releases
    assert (row.workload, row.before, row.after, row.presets) == (
        "Deployment dashboard",
        (),
        ("gpu=yes:NoSchedule",),
        BOTH,
    )
    assert (str(changed.manifest), changed.presets) == ("Deployment dashboard", BOTH)
    assert (release.name, release.change, release.objects) == (
        "dashboard",
        "changed",
        ("Deployment dashboard",),
    )
    assert changes.identical_presets == ()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{key: a, value: x}, {key: b, value: x}", "{key: b, value: x}, {key: a, operator: Equal, value: x}"),
        ("{operator: Exists}", "{operator: Exists}, {key: a, effect: NoSchedule}"),
        ("{key: a}", ", ".join(f"{{key: a, effect: {each}}}" for each in EFFECTS)),
    ],
)
def test_tolerations_that_mean_the_same_are_no_change(sample, review, before, after):
    tolerate(sample, before)
    sample.commit()
    tolerate(sample, after)
    changes = review.report().changes
    assert (changes.tolerations, len(changes.objects)) == ((), 1)


def test_presets_whose_output_is_the_same_are_named(sample, review):
    sample.append(DASHBOARD, "# A comment, in a chart that also renders a random value.\n")
    changes = review.report().changes
    assert (changes.identical_presets, changes.releases, changes.objects) == (BOTH, (), ())

    sample.append(f"{ROOT}/values-hosted.yaml", "bundles: {enabledPackages: [acme.backup]}\n")
    changes = review.report().changes
    assert changes.identical_presets == ("full",)
    assert ("backup", "added", ("hosted",)) in [
        (each.name, each.change, each.presets) for each in changes.releases
    ]


def test_a_release_that_fails_has_not_lost_its_objects(sample, review):
    sample.template("dashboard", "broken.yaml", "{{ nonsense }}")
    changes = review.report().changes
    assert (changes.objects, changes.releases, changes.identical_presets) == ((), (), ())
