from rules.rule import Level
from tests.rules.upgrade.changes import DASHBOARD

RULE = "upgrade/restarts-pods"


def annotate(sample, value):
    sample.replace(
        DASHBOARD, "    metadata:\n", f"    metadata:\n      annotations:\n        roll: {value}\n"
    )


def failing(sample):
    annotate(sample, "{{ randAlpha 16 }}")


def passing(sample):
    """The Secret is random at the first install only."""
    annotate(sample, '{{ include (print .Template.BasePath "/session.yaml") . | sha256sum | quote }}')


def test_it_points_at_the_field(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.location.line) == (Level.WARNING, sample.line_of(DASHBOARD, "roll:"))
    assert finding.message.startswith("`spec.template.metadata.annotations.roll` of `Deployment dashboard`")


def test_an_old_one_is_not_blamed_on_an_edit(sample, review):
    failing(sample)
    sample.commit()
    sample.replace(DASHBOARD, "dashboard:1", "dashboard:2")
    assert review.findings(RULE) == []


def test_several_workloads_of_a_release_are_one_finding(sample, review):
    failing(sample)
    second = (sample.path / DASHBOARD).read_text().replace("name: dashboard\n", "name: worker\n")
    sample.template("dashboard", "worker.yaml", second)
    assert "`Deployment dashboard` and `Deployment worker`" in review.one(RULE).message
