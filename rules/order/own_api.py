"""A release renders a custom resource whose type only that same release brings.

Helm maps every object to its type before it applies any. A CRD in `templates/` is therefore never
there in time, and each retry fails the same way. Clusters that have the CRD already upgrade well,
which is how this gets past a review.

Fails:

    templates/crd.yaml
    templates/default-policy.yaml

Passes:

    crds/crd.yaml
    templates/default-policy.yaml
"""

from collections.abc import Iterator

from rules import offers
from rules.model.hooks import before_install
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release
from rules.order.needs import consumers
from rules.order.providers import Providers, custom_resources
from rules.rule import Level, Problem, preset_rule
from rules.words import quote


@preset_rule("order/own-api", offers.types)
def rule(preset: Preset) -> Iterator[Problem]:
    for release in consumers(preset):
        for manifest in custom_resources(preset, release) if release.serves else ():
            providers = preset.derived(Providers).of_kind(manifest.group, manifest.kind)
            if [each.key for each in providers] == [release.key] and not _in_time(manifest, release):
                yield Problem(
                    key=(release.key, manifest.group, manifest.kind),
                    level=Level.ERROR if preset.complete else Level.WARNING,
                    message=f"{quote(release)} renders {quote(manifest)}, and is also what brings that kind. "
                    "Helm cannot map it before the release is installed, so a fresh install never succeeds.",
                    help="Move the CRD to `crds/` or to a release that this one waits for, "
                    "or move the object to a later release.",
                    location=manifest.at(),
                    releases=(release.key,),
                )


def _in_time(manifest: Manifest, release: Release) -> bool:
    """Helm installs `crds/` first, and maps a hook only when its turn comes."""
    if manifest.hooks and not before_install(manifest):
        return True
    early = (each for each in release.objects if each.in_crds_folder or (each.hooks and manifest.hooks))
    return any(
        (api.group, api.kind) == (manifest.group, manifest.kind) for each in early for api in each.serves
    )
