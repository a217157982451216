"""The few facts about GitHub's objects that a job needs. A Repository is stored with the job."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True)
class Repository:
    id: int
    full_name: str
    installation_id: int

    @property
    def owner(self) -> str:
        return self.full_name.partition("/")[0]


@dataclass(frozen=True, kw_only=True)
class PullRequest:
    number: int
    author: str
    is_open: bool
    is_fork: bool
    base_branch: str
    default_branch: str
    head: str
    clone_url: str
    description: str
    labels: tuple[str, ...]

    def still_proposes(self, earlier: "PullRequest") -> bool:
        return self.is_open and (self.head, self.base_branch) == (earlier.head, earlier.base_branch)


class Annotation(NamedTuple):
    path: str
    line: int
    level: Literal["warning", "failure"]
    title: str
    message: str


class LineComment(NamedTuple):
    path: str
    # None once a push has changed that line.
    line: int | None
    body: str
    # None until it is posted.
    id: int | None = None


@dataclass(frozen=True)
class CheckOutput:
    conclusion: str
    title: str
    summary: str
    link: str | None = None
    annotations: tuple[Annotation, ...] = ()
