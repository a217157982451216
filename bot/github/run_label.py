"""A check run's `external_id`: the pull request, which GitHub omits for forks, and the job that made it."""

import re


def run_label(number: int, job_id: str) -> str:
    return f"{number}:{job_id}"


def pull_number(label: str) -> int | None:
    match = re.match(r"([0-9]{1,10}):", label)
    return int(match[1]) if match else None
