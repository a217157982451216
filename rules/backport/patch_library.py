"""A patch release would move to another minor version of the Kubernetes libraries.

A new minor changes generated CRDs, defaults and the permissions that an API server needs.

Fails, in `go.mod` on a release branch:

    - k8s.io/client-go v0.34.1
    + k8s.io/client-go v0.35.0

Passes:

    - k8s.io/client-go v0.34.1
    + k8s.io/client-go v0.34.2
"""

from collections.abc import Iterator

from rules.backport.patch import patched_branch
from rules.model.change import Change
from rules.model.location import Location
from rules.model.platform import Platform
from rules.rule import Level, Problem, change_rule
from rules.upgrade.go_mod import go_mod_paths, read_go_mod
from rules.words import listing, quote


@change_rule("backport/patch-library")
def rule(change: Change) -> Iterator[Problem]:
    if not (branch := patched_branch(change)):
        return
    for path in go_mod_paths(change.paths):
        old, new = _minors(change.base, path), _minors(change.head, path)
        if moved := [name for name in new if old.get(name, new[name]) != new[name]]:
            yield Problem(
                key=(path,),
                level=Level.WARNING,
                message=f"A patch release of {quote(branch)} would take {listing(moved, most=4)} "
                f"from v0.{old[moved[0]]} to v0.{new[moved[0]]}.",
                help=f"Stay on v0.{old[moved[0]]} on that branch, and take only its patch versions.",
                location=Location(path),
            )


def _minors(platform: Platform, path: str) -> dict[str, int]:
    return {name: each.minor for name, each in read_go_mod(platform.files, path).required.items()}
