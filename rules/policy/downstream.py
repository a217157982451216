"""The checklist of downstream repositories contradicts itself or the change.

Nothing else compares the two sides, so a wrong tick hides work that is still to do. A ticked repository
needs a link to its follow-up. "None is affected" cannot be ticked with a repository, nor where the profile
maps a changed path to one. A checklist with no tick passes: that is how an author leaves it to a reviewer.

Fails:

    - [x] acme/website - follow-up:

Passes:

    - [x] acme/website - follow-up: acme/website#12
"""

import re
from collections.abc import Iterator

from rules.model.change import Change
from rules.model.profile.policy import DownstreamRepository
from rules.policy.description import Tick, description, matching, ticks, visible_paths
from rules.rule import Level, Problem, change_rule
from rules.words import listing, quote

_LINK = re.compile(r"https?://[^\s)>]+|#\d+\b")


@change_rule("policy/downstream")
def rule(change: Change) -> Iterator[Problem]:
    policy, body = change.head.profile.policy, description(change)
    if body is None or not policy.downstream:
        return
    reached = {name: paths for name, each in policy.downstream.items() if (paths := _reaching(change, each))}
    if not (reached or visible_paths(change)):
        return
    ticked = list(ticks(body))
    none = [tick for tick in ticked if tick.title.lower().startswith(policy.none_affected.lower())]
    named = {name: tick for tick in ticked for name in policy.downstream if _is_for(tick, name)}
    if unlinked := [name for name, tick in named.items() if not _has_follow_up(tick, name)]:
        yield _problem(
            "unlinked",
            f"The description ticks {listing(unlinked)} without a link to the follow-up.",
            "Link the pull request or the issue on the same line, or take the tick away.",
        )
    if none and named:
        yield _problem(
            "both",
            f"The description ticks {quote(policy.none_affected)}, and also {listing(named)}.",
            "Take away the tick that is wrong.",
        )
    elif none and reached:
        reasons = "; ".join(
            f"{listing(paths, most=3)} reaches {quote(name)}" for name, paths in reached.items()
        )
        yield _problem(
            "contradicted",
            f"The description ticks {quote(policy.none_affected)}, but the change to {reasons}.",
            "Tick each repository that must follow, and link its pull request or issue.",
        )


def _reaching(change: Change, repository: DownstreamRepository) -> list[str]:
    candidates = matching(change.paths, repository.added_or_removed)
    before, after = (side.files.texts(candidates).keys() for side in (change.base, change.head))
    return sorted({*matching(change.paths, repository.changed), *(before ^ after)})


def _is_for(tick: Tick, repository: str) -> bool:
    return bool(re.match(rf"{re.escape(repository)}(?![\w-])", tick.title, re.IGNORECASE))


def _has_follow_up(tick: Tick, repository: str) -> bool:
    """The template's own link to the repository is none."""
    links = _LINK.findall(tick.everything.lower())
    return any(not link.rstrip("/").endswith(f"/{repository.lower()}") for link in links)


def _problem(key: str, message: str, advice: str) -> Problem:
    return Problem(key=(key,), level=Level.WARNING, message=message, help=advice, location=None)
