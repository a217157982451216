"""Masks what differs between renders of the same input: passwords, certificates, the clock."""

import re
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from rules.model.location import Pointer
from rules.model.manifest import VOLATILE

# The kind of a key is left out, since it may be a stand-in.
_PEM = re.compile(r"-----BEGIN (?:RSA |EC )?([A-Z ]+)-----[\sA-Za-z0-9+/=]+-----END [A-Z ]+-----")


def masked(samples: Sequence[Any], found: list[Pointer], pointer: Pointer = ()) -> Any:
    """The first sample, with a stand-in wherever another differs. Adds those places to `found`."""
    first = samples[0]
    if all(sample == first for sample in samples):
        return first
    if all(isinstance(sample, dict) for sample in samples):
        keys = [key for key in first if all(key in sample for sample in samples)]
        found.extend([pointer] if any(len(sample) != len(keys) for sample in samples) else [])
        return {key: masked([sample[key] for sample in samples], found, (*pointer, key)) for key in keys}
    if all(isinstance(sample, list) and len(sample) == len(first) for sample in samples):
        return [
            masked(items, found, (*pointer, index)) for index, items in enumerate(zip(*samples, strict=True))
        ]
    found.append(pointer)
    # A chart that looks the Secret up will decode it.
    if len(pointer) == 2 and pointer[0] == "data" and all(_is_base64(sample) for sample in samples):
        return b64encode(VOLATILE.encode()).decode()
    if all(isinstance(sample, str) for sample in samples):
        return _masked_lines(samples)
    return 1 if all(isinstance(sample, int | float) for sample in samples) else VOLATILE


def orderless(value: Any) -> Any:
    """The same for any order of items and words. A random order repeats too often for samples to show it."""
    if isinstance(value, dict):
        return {key: orderless(item) for key, item in sorted(value.items())}
    if isinstance(value, list):
        return sorted(map(orderless, value), key=repr)
    return sorted(re.split(r"(\W)", value)) if isinstance(value, str) else value


def _is_base64(value: Any) -> bool:
    return isinstance(value, str) and re.fullmatch(r"[A-Za-z0-9+/]*={0,2}", value) is not None


def _masked_lines(texts: Sequence[str]) -> str:
    """One password in a configuration file must not hide edits to its other lines."""
    samples = [_PEM.sub(r"-----BEGIN \1----- -----END \1-----", text).split("\n") for text in texts]
    if len({len(lines) for lines in samples}) > 1:
        return VOLATILE
    return "\n".join(
        lines[0] if len(set(lines)) == 1 else _masked_line(lines) for lines in zip(*samples, strict=True)
    )


def _masked_line(lines: Sequence[str]) -> str:
    """Keeps a leading `key: `, so that embedded YAML stays readable."""
    keys = {found[0] if (found := re.match(r"\s*[\w.-]+: ", line)) else "" for line in lines}
    return (keys.pop() if len(keys) == 1 else "") + VOLATILE
