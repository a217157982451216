"""The load benchmark in small. Its timings are left to the full one, since CI's machines are shared."""

from benchmarks.load import Plan, run


def test_every_pull_request_ends_right_despite_duplicates_errors_and_kills(tmp_path):
    result = run(Plan(deliveries=50, pulls=6, kills=2, per_second=20, seed=7), tmp_path)

    assert result.faults == []
    assert (len(result.answers), result.killed_servers) == (50, 2)
    assert result.failed_calls > 0
    assert result.runs < 40
