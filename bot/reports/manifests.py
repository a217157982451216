"""An object as it may be shown: without the values of Secrets."""

from typing import Any

import msgspec

from rules.model.manifest import Manifest, dig

HIDDEN = "(hidden)"
HIDDEN_AND_CHANGED = "(hidden, changed)"
# kubectl keeps a copy of the whole object here.
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def has_secret(manifest: Manifest) -> bool:
    """It may be one, or hold one, as a list of resources to apply does. Known without decoding."""
    return b'"kind":"Secret"' in manifest.json


def shown(manifest: Manifest, earlier: Manifest | None = None) -> dict[str, Any]:
    """A hidden value says so if it differs from that in the earlier version."""
    body = msgspec.json.decode(manifest.json, type=dict[str, Any])
    if has_secret(manifest):
        _hide(body, earlier.body if earlier else None)
    return body


def _hide(value: Any, earlier: Any) -> None:
    if isinstance(value, list):
        for index, item in enumerate(value):
            _hide(item, dig(earlier, index))
    elif isinstance(value, dict):
        if value.get("kind") == "Secret":
            _hide_fields(value, earlier)
        for key, item in value.items():
            _hide(item, dig(earlier, key))


def _hide_fields(secret: dict[str, Any], earlier: Any) -> None:
    for field in "data", "stringData":
        if isinstance(values := secret.get(field), dict):
            secret[field] = {key: _mask(each, dig(earlier, field, key)) for key, each in values.items()}
        elif values:
            secret[field] = _mask(values, dig(earlier, field))
    if dig(secret, "metadata", "annotations", _LAST_APPLIED):
        secret["metadata"]["annotations"][_LAST_APPLIED] = HIDDEN


def _mask(value: Any, earlier: Any) -> str:
    return HIDDEN if earlier in (None, value) else HIDDEN_AND_CHANGED
