"""Reads the kubectl commands in a shell script."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.migration.shell import logical_lines

# Stands for any part of a word that is known only when the script runs.
UNKNOWN = "*"
_CALL = re.compile(r"""(?:\bkubectl|\$\{?KUBECTL\}?)["']?(?=\s)""")
_WORD = re.compile(r"""\s+((?:"(?:[^"\\]|\\.)*+"|'[^']*+'|[\\$]\([^()]*+\)|\{\}|[^\s|;&()<>"'`])++)""")
_REDIRECTION = re.compile(r"""\s\d?>+&?\s*["']?[\w/.$-]+["']?""")
_EXPANSION = re.compile(r"\$\{[^}]*\}|[\\$]\([^()]*\)|\$[\w@*]*|^\{\}$")
_LOOP = re.compile(r"\bfor (\w+) in ([^;]*)")
_PRINTS = re.compile(r"\s*(?:echo|printf|log\w*) (?!.*(?:[|;]|&&))")
# A quoted message further along a line, unless it runs a command or feeds one.
_MESSAGE = re.compile(
    r"""\b(?:echo|printf) +(?:"(?:[^"$`]|\$(?!\())*+"|'[^']*+')(?= *(?:$|;|&&|\|\||>&2|\}))"""
)
_WRITES_BACK = re.compile(r"\|\s*kubectl [^|]*\b(?:apply|replace) ")
_NAMESPACE_FLAGS = frozenset(["-n", "--namespace", "-A", "--all-namespaces", "-f", "--filename", "--context"])
_FLAGS_WITH_A_VALUE = frozenset(
    [
        "-n",
        "--namespace",
        "-l",
        "--selector",
        "-o",
        "--output",
        "-p",
        "--patch",
        "--patch-file",
        "-f",
        "--filename",
        "--type",
        "--timeout",
        "--field-selector",
        "--field-manager",
        "--subresource",
        "--context",
        "--kubeconfig",
        "--grace-period",
        "--request-timeout",
    ]
)


class Command(NamedTuple):
    verb: str
    kinds: tuple[str, ...]
    # Empty where it takes every object that its selector allows.
    names: tuple[str, ...]
    # Empty where it is left to kubectl, which takes that of the pod that runs it.
    namespace: str
    selector: str
    line: str


def code_lines(script: str) -> list[str]:
    """Without comments and messages, which can name what the script never touches."""
    return [_MESSAGE.sub("echo", line.text) for line in logical_lines(script) if not _PRINTS.match(line.text)]


def commands(lines: list[str]) -> Iterator[Command]:
    loops: dict[str, list[str]] = {}
    for line in lines:
        if loop := _LOOP.search(line):
            words = list(_words(f" {loop[2]}", 0))
            literal = not any(map(_EXPANSION.search, words))
            loops[loop[1]] = words if literal and words else [UNKNOWN]
        bare = _REDIRECTION.sub(" ", line)
        for call in _CALL.finditer(bare):
            words = [each for word in _words(bare, call.end()) for each in _expanded(word, loops)]
            positional, flags = _arguments(words)
            if positional and flags.get("--dry-run", "none") == "none":
                for command in _commands(positional, flags, line):
                    yield command
                    if command.verb == "get" and _WRITES_BACK.search(bare, call.end()):
                        yield command._replace(verb="patch")


def _words(line: str, position: int) -> Iterator[str]:
    while found := _WORD.match(line, position):
        position = found.end()
        yield re.sub("[\"']", "", found[1])


def _expanded(word: str, loops: dict[str, list[str]]) -> list[str]:
    looped = loops.get(word.strip("${}")) if word.startswith("$") else None
    return [",".join(looped)] if looped else [_EXPANSION.sub(UNKNOWN, word)]


def _arguments(words: list[str]) -> tuple[list[str], dict[str, str]]:
    positional, flags = [], {}
    rest = iter(words)
    for word in rest:
        if word in _FLAGS_WITH_A_VALUE:
            flags[word] = next(rest, "")
        elif word[:2] in ("-n", "-l"):
            flags[word[:2]] = word[2:].removeprefix("=")
        elif word.startswith("-"):
            flag, _, value = word.partition("=")
            flags[flag] = value
        elif "=" not in word and not word.endswith("-"):
            positional.append(word)
    return positional, flags


def _commands(positional: list[str], flags: dict[str, str], line: str) -> Iterator[Command]:
    verb, *objects = positional
    namespace = flags.get("-n") or flags.get("--namespace") or ""
    # A variable or a pipe can bring the flag, or its value.
    if not namespace and (flags.keys() & _NAMESPACE_FLAGS or UNKNOWN in objects or "xargs" in line):
        namespace = UNKNOWN
    selector = flags.get("-l") or flags.get("--selector") or ""
    if objects and "/" in objects[0]:
        spelt = [each.partition("/")[::2] for word in objects for each in word.split(",")]
    else:
        spelt = [(objects[0] if objects else UNKNOWN, ",".join(objects[1:]))]
    takes_all = verb == "get" or selector or "--all" in flags
    for kinds, names in spelt:
        # With no name and no selector, the names come from a pipe.
        named = tuple(names.split(",")) if names else () if takes_all else (UNKNOWN,)
        yield Command(verb, tuple(kinds.lower().split(",")), named, namespace, selector, line)
