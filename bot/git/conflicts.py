"""Reads the conflicts in the output of `git merge-tree -z --name-only`."""

import re
from collections.abc import Iterable
from itertools import islice, takewhile

_KIND = re.compile(r"CONFLICT ?\((.+?)\)")


def conflicts(fields: Iterable[str], ours: str, theirs: str) -> dict[str, str]:
    """The kind of each, by path. The fields are the paths, an empty one, and then git's messages."""
    remaining = iter(fields)
    paths = list(takewhile(bool, remaining))
    kinds: dict[str, str] = {}
    for count in takewhile(str.isdecimal, remaining):
        *about, category, message = islice(remaining, int(count) + 2)
        # Only the message tells add/add from content, and only the category tells binary from both.
        if found := _KIND.match(message) or _KIND.match(category):
            for path in about:
                kinds.setdefault(path, found[1])
    # Where two things want one path, git moves one aside under the name of its commit.
    named = {path.removesuffix(f"~{ours}").removesuffix(f"~{theirs}"): path for path in paths}
    # Git can find a conflict that is in no one file, such as a folder renamed two ways.
    return {name: kinds.get(path, "content") for name, path in named.items()} or kinds or {".": "unknown"}
