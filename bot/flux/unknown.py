"""Values that only the cluster has. VOLATILE stands in for them, and rules pass over it."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from rules.model.location import Pointer
from rules.model.manifest import VOLATILE, Manifest

_CIPHERTEXT = "ENC[AES256_GCM,"


def is_encrypted(text: str) -> bool:
    return _CIPHERTEXT in text


def without_ciphertext(
    body: dict[str, Any], printed: str
) -> tuple[dict[str, Any], tuple[Pointer, ...]] | None:
    """An object that SOPS encrypted or that is generated from such files, and the masked fields."""
    if body.get("kind") == "Secret" and isinstance(data := body.get("data"), dict):
        if hidden := {key: VOLATILE for key, value in data.items() if _encodes_ciphertext(value)}:
            body = {**body, "data": data | hidden}
    elif not is_encrypted(printed):
        return None
    masked = _masked({key: value for key, value in body.items() if key != "sops"})
    return (masked, pointers) if (pointers := tuple(unknown_fields(masked))) else None


def _encodes_ciphertext(value: Any) -> bool:
    with suppress(ValueError):
        return is_encrypted(b64decode(str(value)).decode())
    return False


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    return VOLATILE if isinstance(value, str) and is_encrypted(value) else value


def unknown_fields(value: Any, pointer: Pointer = ()) -> Iterator[Pointer]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from [(*pointer, key)] if VOLATILE in key else unknown_fields(item, (*pointer, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from unknown_fields(item, (*pointer, index))
    elif isinstance(value, str) and VOLATILE in value:
        yield pointer


def marked(manifest: Manifest) -> Manifest:
    if VOLATILE.encode() not in manifest.json:
        return manifest
    fields = dict.fromkeys([*manifest.volatile, *unknown_fields(manifest.body)])
    return msgspec.structs.replace(manifest, volatile=tuple(fields))
