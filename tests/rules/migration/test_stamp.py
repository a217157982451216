import pytest

from rules.rule import Level
from tests.sample import MIGRATIONS

RULE = "migration/stamp"
SCRIPT = f"{MIGRATIONS}/2"
STAMP = "stamp_cozystack_version 3"
SPELLINGS = [
    'stamp_cozystack_version "{}" # the last step',
    "MANIFEST=$(render_cozystack_version_manifest {})",
    'NEXT={}\nstamp_cozystack_version "$NEXT"',
    "kubectl create cm cozystack-version \\\r\n  --from-literal=version={} -o yaml | kubectl apply -f-",
    'kubectl apply -f- <<EOF\nmetadata:\n  name: cozystack-version\ndata:\n  version: "{}"\nEOF',
    """kubectl patch configmap cozystack-version -p '{{"data":{{"version":"{}"}}}}'""",
]


def failing(sample):
    sample.replace(SCRIPT, STAMP, "stamp_cozystack_version 2")


def passing(sample):
    sample.append(SCRIPT, '# stamp_cozystack_version 9\necho "cozystack-version version: 9"\n')


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_way_to_stamp_is_read(sample, review, spelling):
    sample.write(SCRIPT, spelling.format(3))
    assert review.findings(RULE) == []
    sample.write(SCRIPT, spelling.format(4))
    assert "Migration 2 stamps version 4" in review.one(RULE).message


def test_a_wrong_stamp_on_an_early_exit(sample, review):
    sample.replace(SCRIPT, "set -eu\n", "set -eu\nnothing_to_do && { stamp_cozystack_version 2; exit; }\n")
    assert review.one(RULE).location.line == 3


def test_no_stamp_is_an_error(sample, review):
    sample.replace(SCRIPT, STAMP, ". ./lib/cozystack-version.sh")
    assert review.one(RULE).level is Level.ERROR


def test_a_computed_stamp_is_a_warning(sample, review):
    sample.replace(SCRIPT, STAMP, "stamp_cozystack_version $((CURRENT + 1))")
    assert review.one(RULE).level is Level.WARNING
