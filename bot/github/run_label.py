"""A check run's `external_id`: the pull request, which GitHub omits for forks, and the job that made it."""

import re


def run_label(number: int | None, job_id: str) -> str:
    """A merge queue's commit is no pull request's head, so its run has no number."""
    return f"{number or 'queue'}:{job_id}"


def same_subject(label: str, other: str) -> bool:
    return label.partition(":")[0] == other.partition(":")[0]


def pull_number(label: str) -> int | None:
    match = re.match(r"([0-9]{1,9}):", label)
    return int(match[1]) if match else None
