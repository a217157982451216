import pytest

from bot import confined
from rules.rule import Level

RULE = "render/limit"
ENDLESS = "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}"


def failing(sample):
    sample.template("certs", "huge.yaml", '# {{ repeat 2000000000 "x" }}')


def passing(sample):
    sample.template("certs", "large.yaml", '# {{ repeat 200000 "x" }}')


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(confined, "LIMITS", confined.Limits(cpu_seconds=1, output_megabytes=1))


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(
    ("template", "reason"),
    [
        (ENDLESS, "over 1 s of processor time"),
        ('kind: A\n# {{ repeat 2000000 "x" }}', "renders over 1 MB"),
    ],
)
def test_each_limit_blocks_and_says_which(sample, review, template, reason):
    sample.template("certs", "hostile.yaml", template)
    finding = review.one(RULE)
    assert finding.level is Level.ERROR
    assert reason in finding.message


def test_so_does_the_limit_on_memory(sample, review):
    failing(sample)
    assert "over 1024 MB of memory" in review.one(RULE).message


@pytest.mark.usefixtures("impatient")
def test_a_limit_behind_an_option_blocks_too(sample, review):
    sample.template("backup", "hostile.yaml", ENDLESS)
    assert review.one(RULE).level is Level.ERROR


def test_a_release_that_renders_itself_ends(sample, review):
    sample.template(
        "certs",
        "again.yaml",
        """
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: {{ .Release.Name }}x}
spec:
  chartRef: {kind: ExternalArtifact, name: acme-certs-default-certs}
""",
    )
    assert "releases nest over 8 deep" in review.one(RULE).message
