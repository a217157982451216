"""A `go.mod` mixes Kubernetes libraries of different minors, or keeps a `replace` through a bump.

The `k8s.io` modules are released and tested together. A `replace` overrides `require`, so one that is
left behind builds the old code under the new version's name. Indirect requirements may lag.

Fails:

    require k8s.io/api v0.35.0
    require k8s.io/client-go v0.34.1

Passes:

    require k8s.io/api v0.35.0
    require k8s.io/client-go v0.35.2
"""

from collections.abc import Iterator

from rules.model.change import Change
from rules.model.location import Location
from rules.rule import Level, Problem, change_rule
from rules.upgrade.go_mod import GoMod, go_mod_paths
from rules.words import listing, quote


@change_rule("upgrade/go-modules")
def rule(change: Change) -> Iterator[Problem]:
    paths = go_mod_paths(change.paths)
    before = change.base.files.texts(paths)
    for path, source in change.head.files.texts(paths).items():
        old, new = GoMod(before.get(path, "")), GoMod(source)
        yield from _mixed(path, old, new)
        yield from _stale_replacements(path, old, new)


def _lagging(module: GoMod) -> tuple[int, list[str]]:
    direct = {name: module.built(name) for name, each in module.required.items() if not each.indirect}
    newest = max(direct.values(), default=0)
    return newest, [name for name, minor in direct.items() if minor < newest]


def _mixed(path: str, old: GoMod, new: GoMod) -> Iterator[Problem]:
    (was_newest, known), (newest, lagging) = _lagging(old), _lagging(new)
    if lagging and (newest != was_newest or set(lagging) - set(known)):
        versions = (f"{name} v0.{new.built(name)}" for name in lagging)
        yield Problem(
            key=(path,),
            level=Level.WARNING,
            message=f"{quote(path)} has Kubernetes libraries at v0.{newest}, but also {listing(versions)}.",
            help=f"Require v0.{newest} of each, and run `go mod tidy`.",
            location=Location(path, line=new.required[lagging[0]].line),
        )


def _stale_replacements(path: str, old: GoMod, new: GoMod) -> Iterator[Problem]:
    for name, replacement in new.replaced.items():
        was, now, former = old.required.get(name), new.required.get(name), old.replaced.get(name)
        if not (was and now and former and former.target == replacement.target):
            continue
        if now.minor not in (was.minor, replacement.minor):
            yield Problem(
                key=(path, name),
                level=Level.WARNING,
                message=f"{quote(name)} goes from v0.{was.minor} to v0.{now.minor}, but its `replace` still "
                f"builds {quote(replacement.target)}.",
                help=f"Move the replacement to v0.{now.minor}, or drop it if that version has its fix.",
                location=Location(path, line=replacement.line),
            )
