"""An object as it may be shown: without the values of Secrets."""

import re
from typing import Any

import msgspec

from rules.model.kinds import CRD
from rules.model.manifest import Manifest, dig

HIDDEN = "(hidden)"
HIDDEN_AND_CHANGED = "(hidden, changed)"
# kubectl keeps a copy of the whole object here.
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
# These carry a chart's values, from which the chart makes its Secrets.
_WITH_VALUES = ("HelmRelease", "Package")
_CREDENTIAL = re.compile(
    r"(password|passwd|passphrase|token|(client|shared|webhook)[-_]?secret|(api|access|private|secret)[-_]?key)$",
    re.IGNORECASE,
)
# A manifest that is kept as text, in YAML or JSON.
_SECRET_KIND = re.compile(r"""\bkind["']?: *["']?Secret\b""")
_SECRET_FIELD = re.compile(r"""\b(data|stringData)["']?:""")


def has_secret(manifest: Manifest) -> bool:
    """It may be one, or hold one, as a list of resources to apply does. Known without decoding."""
    if manifest.kind == CRD[1]:
        return False
    return manifest.kind in _WITH_VALUES or b"Secret" in manifest.json


def shown(manifest: Manifest, earlier: Manifest | None = None) -> dict[str, Any]:
    """A hidden value says so if it differs from that in the earlier version."""
    body = msgspec.json.decode(manifest.json, type=dict[str, Any])
    if has_secret(manifest):
        _hide(body, earlier.body if earlier else None, manifest.kind in _WITH_VALUES)
    return body


def _hide(value: Any, earlier: Any, by_name: bool) -> None:
    if not isinstance(value, dict | list):
        return
    if isinstance(value, dict) and value.get("kind") == "Secret":
        _hide_fields(value, earlier)
    for step, item in list(value.items() if isinstance(value, dict) else enumerate(value)):
        if _is_secret(value, step, by_name):
            value[step] = _mask(item, dig(earlier, step))
        else:
            _hide(item, dig(earlier, step), by_name)


def _is_secret(holder: Any, step: str | int, by_name: bool) -> bool:
    item = holder[step]
    if type(item) not in (str, int) or item in ("", HIDDEN, HIDDEN_AND_CHANGED):
        return False
    return bool(
        (by_name and _CREDENTIAL.search(str(step)))
        or (step == "patch" and dig(holder, "target", "kind") == "Secret")
        or (_SECRET_KIND.search(str(item)) and _SECRET_FIELD.search(str(item)))
    )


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
