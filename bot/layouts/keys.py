"""Names entries of the cache that depend on how an install is played, besides how charts are rendered."""

from functools import cache
from pathlib import Path

import rules.model
from bot.render.cache import digest, source_digest


def entry_key(*parts: object) -> str:
    return digest(_code_version(), *parts)


@cache
def _code_version() -> str:
    layouts, model = Path(__file__).parent, Path(rules.model.__file__).parent
    profiles = layouts.with_name("profiles")
    return source_digest([*layouts.glob("*.py"), *model.glob("*.py"), *profiles.glob("*.*")])
