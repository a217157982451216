"""Whether a difference in some releases can reach the others."""

from collections.abc import Iterable, Sequence

from bot.layouts.tenants import DEFINITION_KINDS
from rules.model.release import Release


def reaches_others(before: Sequence[Release], after: Sequence[Release], others: Iterable[Release]) -> bool:
    """It can through an API, an application, or an object that another looks up or takes values from."""
    old, new = (
        {(each.kind, each.name, each.digest) for r in side for each in r.objects} for side in (before, after)
    )
    differing = {(kind, name) for kind, name, _ in old ^ new}
    kinds = {kind for kind, _ in differing}
    if _served(before) != _served(after) or not kinds.isdisjoint(DEFINITION_KINDS):
        return True
    return any(
        (wanted.kind, wanted.name) in differing if wanted.name else wanted.kind in kinds
        for release in others
        for group in (release.render.lookups, release.values_from)
        for wanted in group
    )


def _served(releases: Sequence[Release]) -> set[object]:
    return {api for release in releases for api in release.serves}
