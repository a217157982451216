import pytest

from rules.model.tolerations import NOT_READY, UNREACHABLE
from rules.rule import Level
from tests.rules.scheduling.charts import CONTROL_PLANE, custom, put, tolerating, workload

RULE = "scheduling/placement-changed"
WELCOME = tolerating(CONTROL_PLANE)


def edit(sample, old, new):
    put(sample, old)
    sample.commit()
    put(sample, new)


def failing(sample):
    edit(sample, workload(), workload(tolerations=WELCOME))


def passing(sample):
    implied = tolerating(UNREACHABLE, effect="NoExecute")
    edit(
        sample,
        workload("DaemonSet", tolerations=WELCOME),
        workload("DaemonSet", tolerations=implied + WELCOME),
    )


@pytest.mark.parametrize(
    ("old", "new", "meaning"),
    [
        (
            {},
            {"tolerations": WELCOME},
            f"can now run on `control-plane` nodes; it now tolerates `{CONTROL_PLANE}`",
        ),
        (
            {"tolerations": tolerating(NOT_READY)},
            {},
            f"can no longer land on a node whose network is not up; it no longer tolerates `{NOT_READY}:"
            "NoSchedule,PreferNoSchedule`",
        ),
        (
            {},
            {"tolerations": tolerating(UNREACHABLE, effect="NoExecute", tolerationSeconds=30)},
            "is now evicted from a dead node after 30 seconds",
        ),
        (
            {},
            {"nodeSelector": {"gpu": "yes"}},
            'now asks for nodes with `gpu="yes"`, which no pool is known to have',
        ),
    ],
)
def test_one_note_says_what_the_edit_means(sample, review, old, new, meaning):
    edit(sample, workload(**old), workload(**new))
    finding = review.one("scheduling/")
    assert finding.level is Level.NOTE
    assert finding.message == (
        f"A pod of release `acme-dashboard/dashboard` {meaning}. This holds for `Deployment probe`."
    )


def test_workloads_that_move_alike_share_a_note(sample, review):
    put(sample, workload(), custom(replica={"tolerations": []}))
    sample.commit()
    put(sample, workload(tolerations=WELCOME), custom(replica={"tolerations": WELCOME}))
    assert review.one(RULE).message.endswith("`Database probe (spec.replica)` and `Deployment probe`.")


def test_a_custom_resource_can_lose_its_last_setting(sample, review):
    edit(sample, custom(size=1, tolerations=WELCOME), custom(size=1))
    assert "can no longer run on `control-plane` nodes" in review.one(RULE).message
