"""A preset has a Package that waits for one which the preset does not have.

The operator waits for good, and so does everything behind that Package. Nothing in the cluster
names the cause. There is one finding for each missing package, with all that it blocks.
It is a note where an optional package needs another that can be enabled too.

Fails, where `acme.backup` is optional and `acme.dashboard` is not:

    # acme.dashboard
    dependsOn: [acme.backup]

Passes: the same, with `acme.backup` switched on wherever `acme.dashboard` is.
"""

from collections.abc import Iterator

from rules.graph.waiting import has_own_packages, package_waiters
from rules.model.platform import Platform
from rules.model.preset import Preset, enabling
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.words import quote


@side_rule("graph/missing-package")
def rule(side: Side) -> Iterator[Problem]:
    for preset in filter(has_own_packages, side.platform.presets.values()):
        yield from _problems(preset, side.platform)


def _problems(preset: Preset, platform: Platform) -> Iterator[Problem]:
    wanted = {target for package in preset.packages.values() for target in package.depends_on}
    unreadable = {each.name for each in preset.malformed}
    # A name that no source has either is a misspelling, which is graph/unknown-reference's to report.
    for name in sorted((wanted & preset.sources.keys()) - preset.packages.keys() - unreadable):
        waiters = preset.derived(package_waiters)
        told: set[str] = set()
        for package in (preset.packages[each] for each in waiters.of(name)):
            blocked = (package.name, *waiters.behind(package.name, but=told))
            told.update(blocked)
            yield Problem(
                key=(name,),
                level=Level.NOTE if _both_optional(package.name, name, preset, platform) else Level.ERROR,
                message=f"Package {quote(name)} is a dependency, but is never installed.",
                help=f"Have the root chart emit {quote(name)} wherever it emits {quote(package.name)}, "
                "or take it out of `dependsOn` there.",
                location=package.depends_on[name],
                victims=Victims("A fresh install waits for good on", blocked),
                releases=package.releases,
                preset=preset,
            )


def _both_optional(waiter: str, missing: str, preset: Preset, platform: Platform) -> bool:
    """Whether each is enabled by name, so that whoever enables the one can enable the other."""
    return preset.option == enabling(waiter) and any(
        (other.name, other.option) == (preset.name, enabling(missing)) and missing in other.packages
        for other in platform.presets.values()
    )
