"""A pull request's description, read as GitHub shows it."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rules.model.change import Change

if TYPE_CHECKING:
    from markdown_it.token import Token

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}


class Tick(NamedTuple):
    """A ticked item of a checklist."""

    # What it says on its own line, and all that it says and links to, with what is nested below it.
    title: str
    everything: str


def description(change: Change) -> str | None:
    """None where there is none to read, or the pull request is exempt."""
    policy, pull = change.head.profile.policy, change.pull
    exempt = (
        pull.is_backport
        or any(fnmatchcase(pull.base_branch or "", pattern) for pattern in policy.exempt_branches)
        or not set(pull.labels).isdisjoint(policy.exempt_labels)
    )
    return None if exempt else pull.body


def visible_paths(change: Change) -> list[str]:
    policy = change.head.profile.policy
    visible = matching(change.paths, policy.visible)
    return sorted(set(visible) - set(matching(visible, policy.invisible)))


def matching(paths: Iterable[str], patterns: tuple[str, ...]) -> list[str]:
    return sorted(filter(_expression(patterns).fullmatch, paths))


def code_blocks(body: str, language: str) -> list[str]:
    fences = (token for token in _tokens(body) if token.type == "fence")
    return [token.content for token in fences if token.info.strip().lower() == language.lower()]


def ticks(body: str) -> Iterator[Tick]:
    tokens = _tokens(body)
    quoted = 0
    for index, token in enumerate(tokens):
        quoted += token.nesting * (token.tag == "blockquote")
        if token.type != "list_item_open" or quoted or tokens[index + 1].type != "paragraph_open":
            continue
        if tokens[index + 2].content[:4].lower() == "[x] ":
            end = next(i for i in range(index + 1, len(tokens)) if tokens[i].level == token.level)
            inside = [child for each in tokens[index:end] for child in each.children or ()]
            title = "".join(map(_said, tokens[index + 2].children or ())).partition("\n")[0]
            links = [str(child.attrs["href"]) for child in inside if child.type == "link_open"]
            paragraphs = ["".join(map(_said, each.children or ())) for each in tokens[index:end]]
            yield Tick(title[3:].strip(), " ".join([*paragraphs, *links]))


def _said(token: "Token") -> str:
    return "\n" if token.type.endswith("break") else "" if token.type == "html_inline" else token.content


@lru_cache(maxsize=1)
def _tokens(body: str) -> list["Token"]:
    from markdown_it import MarkdownIt

    return MarkdownIt().parse(body.removeprefix("\N{BYTE ORDER MARK}"))


@cache
def _expression(patterns: tuple[str, ...]) -> re.Pattern[str]:
    parts = (re.split(r"(\*\*/|\*\*|\*)", pattern) for pattern in patterns)
    return re.compile("|".join("".join(_WILDCARDS.get(p) or re.escape(p) for p in each) for each in parts))
