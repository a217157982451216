"""The few facts about GitHub's objects that a job needs. They are stored with the job, so none is secret."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Repository:
    id: int
    full_name: str
    installation_id: int


@dataclass(frozen=True)
class PullRequest:
    number: int
    author: str
    is_open: bool
    base_branch: str
    head: str
    clone_url: str
