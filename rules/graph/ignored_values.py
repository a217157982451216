"""A Package passes values to a component that it never installs.

The operator gives values only to the components of the chosen variant that have an `install` block,
and drops the rest without a word.

Fails, where `cache` has no `install` block:

    components:
      cache:
        values: {size: 2Gi}

Passes: the same for `cache-rd`, which has one.
"""

from collections.abc import Iterator

from rules.graph.waiting import has_own_packages
from rules.model.preset import Preset
from rules.rule import Level, Problem, preset_rule
from rules.words import listing, quote


@preset_rule("graph/ignored-values")
def rule(preset: Preset) -> Iterator[Problem]:
    for package in preset.packages.values() if has_own_packages(preset) else ():
        if not (package.variant and package.overridden):
            continue
        components = package.variant.components
        installed = [name for name, component in components.items() if component.release]
        for name in sorted(package.overridden - set(installed)):
            why = (
                "has no `install` block"
                if name in components
                else f"is not in the variant {quote(package.variant_name)}"
            )
            yield Problem(
                key=(package.name, name),
                level=Level.WARNING,
                message=f"Package {quote(package.name)} passes values to the component {quote(name)}, "
                f"which {why}. The operator drops them.",
                help="Set them in the HelmRelease that installs that chart"
                + (
                    f", or pass them to a component that is installed: {listing(installed)}."
                    if installed
                    else "."
                ),
                location=package.location.at("spec", "components", name),
                releases=(preset.root.key,),
            )
