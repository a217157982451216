"""Decides whether a script does what a remedy asks for."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from rules.model.pods import BUILT_IN_WORKLOADS
from rules.model.selectors import selects
from rules.upgrade.hazard import Action, Remedy, Target
from rules.upgrade.kubectl import UNKNOWN, Command, code_lines, commands
from rules.upgrade.schemas import EACH

_VERBS = {
    Action.DELETE: ("delete",),
    Action.READ: ("get",),
    Action.KEEP: ("annotate", "patch"),
    Action.ADOPT: ("annotate", "patch"),
    Action.PATCH: ("patch", "replace"),
}
_ANNOTATIONS = {
    Action.KEEP: re.compile(r"resource-policy\W+keep"),
    Action.ADOPT: re.compile("release-name(?!-)"),
}
_SHORT_NAMES = {
    "ConfigMap": "cm",
    "CustomResourceDefinition": "crd crds",
    "DaemonSet": "ds",
    "DataVolume": "dv",
    "Deployment": "deploy",
    "HelmRelease": "hr",
    "Namespace": "ns",
    "PersistentVolume": "pv",
    "PersistentVolumeClaim": "pvc",
    "PriorityClass": "pc",
    "ReplicaSet": "rs",
    "Service": "svc",
    "ServiceAccount": "sa",
    "StatefulSet": "sts",
    "StorageClass": "sc",
    "VirtualMachine": "vm",
}
_GREP = re.compile(r"""\bgrep (?:-[EFiwx]+ )*["']?([^\s"'-][^\s"']*)""")
_TERM = re.compile(r"(?:[^,(]|\([^)]*\))+")
_REQUIREMENT = re.compile(r"(!?) *([\w./-]+)(?: *(!?)==?(.*)| +(not)?in *\((.*)\))?")
_STAMP = "--from-literal=version="


class Handler:
    """A migration or a hook. Where a variable hides what it acts on, the rest of its text decides."""

    def __init__(self, name: str, script: str, *, is_new: bool = True, namespace: str = UNKNOWN) -> None:
        self.name = name
        self.is_new = is_new
        lines = [line for line in code_lines(script) if _STAMP not in line]
        self._text = "\n".join(lines).lower()
        self._namespace = UNKNOWN if "set-context" in self._text else namespace
        self._commands = list(commands(lines))

    def performs(self, remedy: Remedy) -> bool:
        if remedy.destroys and not self.is_new:
            return False
        if remedy.action is Action.APPLY:
            return "crd" in self._text and (self._mentions("apply") or self._mentions("replace"))
        return all(map(self._mentions, remedy.mentions)) and any(
            self._does(command, remedy.action) and self._selects(command, remedy.target)
            for command in self._commands
        )

    def deleted_names(self, group: str, kind: str) -> Iterator[str]:
        """The objects of one kind that it deletes by name."""
        target = Target(group, kind, "", "", {})
        for command in self._commands:
            if command.verb == "delete" and any(_spells(each, target) for each in command.kinds):
                yield from command.names

    def _mentions(self, word: str) -> bool:
        return re.search(rf"(?<!\w)(?<!\w-){re.escape(word.lower())}(?!-?\w)", self._text) is not None

    def _does(self, command: Command, action: Action) -> bool:
        if command.verb not in _VERBS[action]:
            return False
        if (annotation := _ANNOTATIONS.get(action)) is None:
            return True
        # A variable can hold it, and a quoted patch can go on below.
        elsewhere = "$" in command.line or command.line.count("'") % 2
        return bool(annotation.search(self._text if elsewhere else command.line))

    def _selects(self, command: Command, target: Target) -> bool:
        return self._covers(command, target) and (
            not command.names or any(self._names(name, target) for name in command.names)
        )

    def _covers(self, command: Command, target: Target) -> bool:
        """Whether the kind, the namespace and the selector fit."""
        kind = any(
            any(map(self._mentions, _spellings(target))) if UNKNOWN in each else _spells(each, target)
            for each in command.kinds
        )
        anywhere = target.instance or target.namespace in ("", EACH)
        # A kind whose plural is not known may have no namespace either.
        asked = command.namespace or (self._namespace if target.plural else UNKNOWN)
        namespace = anywhere or any(fnmatchcase(target.namespace, each) for each in asked.split(","))
        return bool(kind and namespace) and _matches(command.selector, target.labels)

    def _names(self, name: str, target: Target) -> bool:
        if target.name == EACH and target.kind != "Secret":
            return True
        if name.strip(UNKNOWN):
            return fnmatchcase(target.name, name)
        return (
            (target.name != EACH and self._mentions(target.name))
            or (target.instance is not None and self._mentions(target.instance.kind))
            or any(self._lists(command, target) for command in self._commands)
        )

    def _lists(self, command: Command, target: Target) -> bool:
        if command.verb != "get" or command.names or not self._covers(command, target):
            return False
        listed = f"{target.kind.lower()}.{target.group}/{target.name}"
        return target.instance is not None or all(
            any(
                all(part in listed for part in re.findall(r"[a-z][\w-]+", choice))
                for choice in each.split("|")
            )
            for each in _GREP.findall(_without_variables(command.line))
        )


def _without_variables(line: str) -> str:
    return re.sub(r"\$\{?\w+\}?", ".", line)


def _spellings(target: Target) -> set[str]:
    kind = target.kind.lower()
    plurals = [target.plural] if target.plural else [f"{kind}s", f"{kind}es", f"{kind[:-1]}ies"]
    return {kind, *plurals, *_SHORT_NAMES.get(target.kind, "").split()}


def _spells(word: str, target: Target) -> bool:
    resource, _, group = word.partition(".")
    group = re.sub(r"^v\d\w*\.?", "", group)
    if word == "all":
        return (target.group, target.kind) in (*BUILT_IN_WORKLOADS, ("", "Service"))
    return resource in _spellings(target) and (not target.group or target.group.startswith(group))


def _matches(selector: str, labels: dict[str, str]) -> bool:
    """A term whose key is in a variable is taken to match."""
    expressions = []
    for term in _TERM.findall(selector):
        if found := _REQUIREMENT.fullmatch(term.strip()):
            absent, key, unequal, value, excluded, choices = found.groups()
            if value is None and choices is None:
                expressions.append({"key": key, "operator": "DoesNotExist" if absent else "Exists"})
                continue
            patterns = (value if choices is None else choices).split(",")
            present = labels.get(key)
            fits = any(fnmatchcase(str(present), each.strip()) for each in patterns)
            operator = "NotIn" if unequal or excluded else "In"
            expressions.append({"key": key, "operator": operator, "values": [present] if fits else []})
    return selects({"matchExpressions": expressions}, labels)
