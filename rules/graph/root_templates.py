"""What the text of the root chart's templates can refer to, on any of their branches."""

import re

from rules.model.derived import kept
from rules.model.platform import Platform

_COMMENT = re.compile(r"\{\{-? ?/\*.*?(?:\*/|\Z)|^[ \t]*#(?:(?!\{\{).)*?$", re.DOTALL | re.MULTILINE)


@kept
def root_templates(platform: Platform) -> str:
    """All of them as one text, without comments. Files that they print or pass to `tpl` count too."""
    files = platform.files.below(platform.profile.root_chart)
    paths = [
        path for inside, path in files.items() if inside.startswith(("templates/", "bundles/", "files/"))
    ]
    return "\n".join(_COMMENT.sub("", text) for text in platform.files.texts(paths).values())
