"""What a Secret holds once the API server has stored it."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from rules.model.fields import mapping
from rules.model.manifest import Manifest

# A shorter value, such as a port, would blot out parts of ordinary words.
_SHORTEST_HIDDEN = 5


def encoded_data(secret: dict[str, Any]) -> dict[str, Any]:
    plain = mapping(secret, "stringData")
    return mapping(secret, "data") | {key: b64encode(str(plain[key]).encode()).decode() for key in plain}


def without_values(message: str, secrets: Iterable[Manifest]) -> str:
    values = {str(value) for secret in secrets for value in encoded_data(secret.body).values() if value}
    for encoded in list(values):
        with suppress(ValueError):
            values.add(b64decode(encoded).decode().strip())
    for value in sorted(values, key=lambda each: (-len(each), each)):
        if len(value) >= _SHORTEST_HIDDEN:
            message = message.replace(value, "***")
    return message
