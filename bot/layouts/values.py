"""Puts a release's values together, as Flux does."""

from base64 import b64decode
from functools import lru_cache
from typing import Any

from bot.render.cluster import Cluster
from bot.yaml11 import load_values, merge, nested
from rules.model.manifest import Manifest, text
from rules.model.release import Plan, ValuesReference
from rules.model.secrets import encoded_data

_parsed = lru_cache(maxsize=64)(load_values)


class UnavailableValuesError(Exception):
    pass


def has_values(plan: Plan, cluster: Cluster) -> bool:
    return all(_holder(reference, plan, cluster) for reference in plan.values_from)


def _holder(reference: ValuesReference, plan: Plan, cluster: Cluster) -> Manifest | None:
    return next(cluster.find("v1", reference.kind, plan.key.namespace, reference.name), None)


def release_values(plan: Plan, cluster: Cluster) -> dict[str, Any]:
    """Each reference in turn, and the inline values over them."""
    values: dict[str, Any] = {}
    for reference in plan.values_from:
        source = f"{reference.kind} {plan.key.namespace}/{reference.name}"
        if not (manifest := _holder(reference, plan, cluster)):
            if reference.optional:
                continue
            raise UnavailableValuesError(f"its values come from {source}, which no release renders")
        try:
            written = content(manifest, reference.key)
            values = merge(
                values, nested(reference.target_path, written) if reference.target_path else _parsed(written)
            )
        except ValueError as error:
            raise UnavailableValuesError(f"its values in {source} are unreadable: {error}") from None
    return merge(values, plan.values)


@lru_cache(maxsize=64)
def content(manifest: Manifest, key: str) -> str:
    if manifest.kind != "Secret":
        return text(manifest.body, "data", key)
    return b64decode(text(encoded_data(manifest.body), key)).decode()
