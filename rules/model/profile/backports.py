"""Release branches, and the labels that pick onto them."""

import re
from typing import Annotated

from msgspec import Meta

from rules.model.profile.section import Section


class BackportsProfile(Section, frozen=True):
    main_branch: str = "main"
    # A release branch is named by this and `X.Y`.
    branch_prefix: str = "release-"
    # Each label's target: a branch, or 1 for the newest release branch, 2 for the one before, and so on.
    labels: dict[str, Annotated[int, Meta(ge=1)] | str] = {}
    # How many of the newest release branches still get fixes.
    maintained: Annotated[int, Meta(ge=0)] = 2

    def version(self, branch: str | None) -> tuple[int, int] | None:
        """None for what is not a release branch."""
        found = re.fullmatch(rf"{re.escape(self.branch_prefix)}([0-9]{{1,9}})\.([0-9]{{1,9}})", branch or "")
        return (int(found[1]), int(found[2])) if found else None
