"""An object has an API version that is not served for its kind.

Kubernetes has removed the version or has no such kind, or the platform's CRD of that kind serves
other versions. Helm cannot build the release. An alpha or beta version that Kubernetes has but
leaves switched off is a warning: list it under `apis` in `.cozybot.yaml` if your clusters enable it.

Fails:

    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget

Passes:

    apiVersion: policy/v1
    kind: PodDisruptionBudget
"""

from collections.abc import Iterator
from typing import NamedTuple

from rules.manifest.scope import identity, scope_of
from rules.manifest.surroundings import Surroundings, blocks_install, surroundings
from rules.model.hooks import is_test
from rules.model.manifest import Manifest
from rules.model.release import Release
from rules.model.schemas import Schemas
from rules.renames import following_renames
from rules.rule import Level, Problem, Side, side_rule
from rules.words import listing, quote


class Unserved(NamedTuple):
    why: str
    instead: list[str]
    certain: bool


@side_rule("manifest/api-version")
@following_renames
def rule(side: Side) -> Iterator[Problem]:
    scope = scope_of(side)
    for around in surroundings(side):
        for release, manifest in scope.objects(around.preset):
            if not is_test(manifest) and (
                found := _unserved(around, release, manifest, side.platform.schemas)
            ):
                yield Problem(
                    key=(*identity(release, manifest), manifest.api_version),
                    level=Level.ERROR
                    if found.certain and blocks_install(release, manifest)
                    else Level.WARNING,
                    message=f"{quote(manifest)} in {quote(release)} has the API version "
                    f"{quote(manifest.api_version)}, {found.why}. Flux cannot install the release.",
                    help=f"This kind is served as {listing(found.instead)}. Its fields may differ there."
                    if found.instead
                    else "No version has this kind. Correct its spelling, or remove the object.",
                    location=manifest.at("apiVersion"),
                    releases=(release.key,),
                    preset=around.preset,
                )


def _unserved(
    around: Surroundings, release: Release, manifest: Manifest, schemas: Schemas
) -> Unserved | None:
    preset = around.preset
    given = preset.given_apis.find(manifest.api_version, manifest.kind)
    known = schemas.of_kind(manifest.api_version, manifest.kind)
    # Only Kubernetes' own types are given with their plurals.
    if given and (known or not given.plural):
        return None
    if crds := around.crds(release, manifest):
        served = sorted({api.api_version for crd in crds for api in crd.serves})
        if manifest.api_version in served or preset.apis.find(manifest.api_version, manifest.kind):
            return None
        return Unserved("which its CRD does not serve", served, preset.complete)
    own = [api for api in preset.given_apis if api.plural]
    if not known and manifest.group not in {"extensions", *(api.group for api in own)}:
        return None
    if not given and preset.apis.find(manifest.api_version, manifest.kind):
        return None
    instead = sorted({api.api_version for api in own if api.kind == manifest.kind} - {manifest.api_version})
    kubernetes = f"Kubernetes {preset.profile.kubernetes_version}"
    if known:
        return Unserved(f"which {kubernetes} serves only if it is switched on", instead, certain=False)
    # A tenant's cluster may run another version.
    return Unserved(f"in which {kubernetes} has no such kind", instead, certain=not release.remote)
