"""Seeded traffic on a loopback GitHub, and what must be true once the server has dealt with it."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from tests.loopback.github import Delivery, LoopbackGitHub
from tests.loopback.repository import Pull
from tests.sample import Sample, faults

# The conclusion that each change deserves, and whether it must have a comment.
CHANGES = {
    faults.depend_on_optional: ("failure", True),
    faults.add_edge: ("success", True),
    faults.edit_readme: ("success", False),
}
REPOSITORIES = 4
DUPLICATES = 0.2
# A delivery can be overtaken by about this many others.
REORDERING = 8


class Traffic:
    def __init__(self, github: LoopbackGitHub, folder: Path, pulls: int, random: Random) -> None:
        self._github, self._count, self._random = github, pulls, random
        self._sample = Sample(folder)
        for change in CHANGES:
            self._sample.branch(change.__name__)
            change(self._sample)
            self._sample.commit()
        self.repositories = [
            github.add_repository(f"acme/platform-{each}", folder)
            for each in range(min(REPOSITORIES, pulls // 3 + 1))
        ]
        self._pulls: list[Pull] = []
        self._expected: dict[str, tuple[str, bool]] = {}

    def deliveries(self, count: int) -> Iterator[Delivery]:
        """Things happen on GitHub as this is read. Each is delivered at least once, in no strict order."""
        events = max(self._count, round(count * (1 - DUPLICATES)))
        repeats = Counter(self._random.choices(range(events), k=max(0, count - events)))
        in_flight: list[Delivery] = []
        for index in range(events):
            with self._github.delayed_webhooks():
                self._act(opens=len(self._pulls) * events <= index * self._count)
            in_flight += [self._github.deliveries.pop()] * (1 + repeats[index])
            while len(in_flight) > (REORDERING if index < events - 1 else 0):
                yield in_flight.pop(self._random.randrange(len(in_flight)))

    def faults(self) -> list[str]:
        found = list(self._github.violations)
        for pull in self._pulls:
            name = f"{pull.repository.full_name}#{pull.number}"
            found += [f"{name}: {fault}" for fault in self._faults_of(pull)]
        for repository in self.repositories:
            runs = repository.check_runs
            found += [f"run {run.external_id} never concluded" for run in runs if not run.conclusion]
        return found

    def _faults_of(self, pull: Pull) -> Iterator[str]:
        conclusion, needs_comment = self._expected[pull.head]
        last = pull.checks[-1] if pull.checks else None
        # A check that could not be made also fails, but names no finding.
        if (
            not last
            or last.conclusion != conclusion
            or ("acme.backup" in last.summary) != (conclusion == "failure")
        ):
            yield f"expected {conclusion}, and the last run is {last}"
        if not needs_comment <= len(pull.reviews) <= 1:
            yield f"{len(pull.reviews)} summary comments"
        if any(("acme.backup" in each.body) != (conclusion == "failure") for each in pull.reviews):
            yield "its comment is about an earlier commit"
        if len(pull.line_comments) > 1:
            yield f"{len(pull.line_comments)} comments on lines for one finding"

    def _act(self, *, opens: bool) -> None:
        if opens:
            self._pulls.append(self._random.choice(self.repositories).open_pull(self._new_commit()))
            return
        # Mostly the recent ones are worked on.
        pull = self._random.choice(self._pulls[-20:] if self._random.random() < 0.9 else self._pulls)
        if self._random.random() < 0.7:
            pull.push(self._new_commit())
        else:
            pull.label(*(() if pull.labels else ("ready",)))

    def _new_commit(self) -> str:
        change = self._random.choice(list(CHANGES))
        subject = f"Change {len(self._expected)}"
        commit: str = self._sample.git(
            "commit-tree", "-p", "main", "-m", subject, f"{change.__name__}^{{tree}}"
        )
        self._expected[commit] = CHANGES[change]
        return commit

    def request(self, delivery: Delivery) -> tuple[bytes, dict[str, str]]:
        body = json.dumps(delivery.payload).encode()
        return body, self._github.signed_headers(delivery.event, body) | {"X-GitHub-Delivery": delivery.id}
