from tests.sample import MIGRATIONS, ROOT


def add(sample, number):
    sample.write(f"{MIGRATIONS}/{number}", f"stamp_cozystack_version {number + 1}\n")
    sample.replace(f"{ROOT}/values.yaml", "targetVersion: 3", f"targetVersion: {number + 1}")


def failing(sample):
    add(sample, 4)


def passing(sample):
    add(sample, 3)
    sample.write(f"{MIGRATIONS}/lib/9", "helpers\n")


def test_a_wide_gap_is_one_finding(sample, review):
    add(sample, 10)
    finding = review.one("migration/gap")
    assert "no migration 3 to 9" in finding.message
    assert finding.location.path == f"{MIGRATIONS}/10"
