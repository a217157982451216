"""Keeps an old fault old when the change only renames the object or the chart that has it."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps

from msgspec.structs import replace

from rules.model.change import Change
from rules.model.location import Location
from rules.rule import Problem, Side

Check = Callable[[Side], Iterable[Problem]]


def following_renames(check: Check) -> Check:
    """A problem's key has names in it, so the base's problems take the keys of what they become."""

    def at_head(change: Change) -> list[Problem]:
        return list(check(Side(change.head, change)))

    @wraps(check)
    def followed(side: Side) -> Iterable[Problem]:
        if side.change is None:
            return check(side)
        after = side.change.derived(at_head)
        return _renamed(side.change, list(check(side)), after) if side.is_base else after

    return followed


def _renamed(change: Change, before: list[Problem], after: list[Problem]) -> Iterator[Problem]:
    lasting = {each.key for each in before} & {each.key for each in after}
    unmatched: dict[object, dict[object, Problem]] = {}
    for new in after:
        if new.key not in lasting and new.location:
            unmatched.setdefault(_spot(new.location), {}).setdefault(new.key, new)
    heirs: dict[object, Problem] = {}
    for old in before:
        if old.key not in lasting and old.key not in heirs and old.location:
            candidates = unmatched.get(_spot(old.location), {})
            if heir := next((each for each in candidates.values() if _succeeds(change, old, each)), None):
                heirs[old.key] = candidates.pop(heir.key)
        yield _as(old, heirs[old.key]) if old.key in heirs else old


def _spot(location: Location) -> tuple[object, ...]:
    """The template's name, the kind and the field."""
    return location.path.rpartition("/")[2], location.subject and location.subject[0], location.pointer


def _succeeds(change: Change, old: Problem, new: Problem) -> bool:
    """Whether it is in the same template, or in one that takes that template's place."""
    was, now = (each.location.path if each.location else "" for each in (old, new))
    return was == now or not change.head.files.texts([was])


def _as(old: Problem, heir: Problem) -> Problem:
    was, now = (" ".join(each.location.subject or ()) if each.location else "" for each in (old, heir))
    victims = old.victims
    if victims:
        victims = victims._replace(names=tuple(now if name == was else name for name in victims.names))
    return replace(old, key=heir.key, victims=victims)
