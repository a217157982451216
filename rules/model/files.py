"""The content of a commit, for rules that need more than its renders."""

from collections.abc import Iterable
from typing import Any, Protocol


class Files(Protocol):
    """Immutable, so a rule that reads it is still a pure function of the commit."""

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Those of the files that exist."""

    def values(self, *paths: str) -> dict[str, Any]:
        """YAML or JSON mappings, merged in order. A missing or unreadable one counts as empty."""

    def below(self, folder: str) -> dict[str, str]:
        """The real path of each file below the folder, by its path from there."""
