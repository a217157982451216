"""Writes the start of a migration from the remedies that it must perform."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby

from rules.model.platform import Platform
from rules.upgrade.hazard import Action, Remedy, Target
from rules.upgrade.schemas import EACH
from rules.upgrade.step import KEEP

MOST_COMMANDS = 40
_NAMES = "jsonpath='{range .items[*]}{.metadata.namespace}/{.metadata.name} {end}'"


def skeleton(platform: Platform, number: int, remedies: Sequence[Remedy]) -> str:
    preamble, stamp = _stamping(platform, number + 1)
    lines = ["#!/bin/sh", f"# Migration {number} --> {number + 1}", "set -eu", *preamble, ""]
    for instance, group in groupby(remedies[:MOST_COMMANDS], lambda remedy: remedy.target.instance):
        commands = (line for each in group for line in (each.caution and f"# {each.caution}", _command(each)))
        body = list(dict.fromkeys(filter(None, commands)))
        if instance is None:
            lines += body
            continue
        selector = shlex.quote(f"{platform.profile.applications.label}={instance.kind}")
        lines += [
            f"instances=$(kubectl get helmreleases -A -l {selector} \\",
            f"  -o {_NAMES})",
            "for instance in $instances; do",
            "  namespace=${instance%/*} release=${instance#*/}",
            *(f"  {line}" for line in body),
            "done",
        ]
    if len(remedies) > MOST_COMMANDS:
        lines.append(f"# Do the same for the other {len(remedies) - MOST_COMMANDS}.")
    return "\n".join([*lines, "", *stamp])


def _command(remedy: Remedy) -> str:
    target = remedy.target
    words = [_word(each, target) for each in remedy.arguments]
    if target.name == EACH:
        if remedy.action is not Action.DELETE:
            return _for_each(remedy, words)
        # Nobody should be handed a loop that deletes every object of a kind.
        target = target._replace(name="NAME")
    subject = " ".join(_subject(target))
    if remedy.action is Action.DELETE:
        return " ".join(["kubectl delete", subject, "--ignore-not-found", *words])
    if remedy.action is Action.PATCH:
        change = ["kubectl patch", subject, *words]
    else:
        change = ["kubectl annotate", subject, "--overwrite", f"{KEEP}=keep", *words]
    # Not every cluster has every object, and only kubectl's `delete` can pass over a missing one.
    return f'[ -z "$(kubectl get {subject} --ignore-not-found -o name)" ] ||\n    {" ".join(change)}'


def _for_each(remedy: Remedy, words: list[str]) -> str:
    resource, verb = _resource(remedy.target), remedy.action.name.lower()
    return (
        f"objects=$(kubectl get {resource} -A -o {_NAMES})\n"
        "for object in $objects; do\n"
        f'  kubectl {verb} {resource} "${{object#*/}}" -n "${{object%/*}}" {" ".join(words)}\n'
        "done"
    )


def _resource(target: Target) -> str:
    return shlex.quote(f"{target.kind.lower()}.{target.group}".rstrip("."))


def _subject(target: Target) -> Iterator[str]:
    # The name of a role or a binding can start with a dash, and must not be read as a flag.
    yield ("/" if target.name.startswith("-") else " ").join([_resource(target), _word(target.name, target)])
    if target.namespace:
        yield '-n "$namespace"' if target.instance else f"-n {shlex.quote(target.namespace)}"


def _word(text: str, target: Target) -> str:
    """Quoted for the shell, with the instance's release as a variable."""
    parts = text.split(target.instance.release) if target.instance else [text]
    return '"${release}"'.join(shlex.quote(part) if part else "" for part in parts) or "''"


def defines_stamp(platform: Platform, source: str) -> bool:
    return any(
        re.search(rf"^{re.escape(function)} *\(\)", source, re.MULTILINE)
        for function in platform.profile.migrations.stamp_functions[:1]
    )


def _stamping(platform: Platform, version: int) -> tuple[list[str], list[str]]:
    """The lines that load the stamp function and call it, as this commit's own scripts would."""
    profile, migrations = platform.profile, platform.migrations
    for function in profile.migrations.stamp_functions[:1]:
        below = {path: name for name, path in platform.files.below(migrations.folder).items()}
        for path, source in platform.files.texts(p for p in below if not below[p].isdecimal()).items():
            if defines_stamp(platform, source):
                return [f'. "$(dirname "$0")"/{shlex.quote(below[path])}'], [f"{function} {version}"]
        if any(function in script.text for script in migrations.scripts.values()):
            return [], [f"{function} {version}"]
    if not profile.migrations.config_map:
        return [], []
    return [], [
        f"kubectl create configmap -n {profile.root_namespace} {profile.migrations.config_map} \\",
        f"  --from-literal=version={version} --dry-run=client -o yaml | kubectl apply -f-",
    ]
