"""Finds references that would make Helm read a file or a URL while it validates values."""

import json
import re
from typing import Any

from bot.render.bundle import BrokenChartError, Bundle
from rules.model.location import Location

_SCHEMA_FILE = re.compile(r"(charts/[^/]+/)*values\.schema\.json")
_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
# Helm has these built in. It would fetch any other.
_KNOWN_DRAFT = re.compile(r"https?://json-schema\.org/(draft-0[467]/|draft/2019-09/|draft/2020-12/)?schema#?")


def outside_references(bundle: Bundle) -> list[str]:
    found: list[str] = []

    def inspect(pairs: list[tuple[str, Any]]) -> None:
        for key, value in pairs:
            if isinstance(value, str) and _leaves(key, value):
                found.append(value)

    for name, file in bundle.files.items():
        if _SCHEMA_FILE.fullmatch(name):
            try:
                json.loads(file.data.decode("utf-8-sig", errors="replace"), object_pairs_hook=inspect)
            except (ValueError, RecursionError) as error:
                line = getattr(error, "lineno", None)
                raise BrokenChartError(f"not valid JSON: {error}", Location(file.origin, line=line)) from None
    return found


def _leaves(key: str, value: str) -> bool:
    if key == "$schema":
        return not _KNOWN_DRAFT.fullmatch(value)
    return key in _REFERENCES and not value.startswith("#")
