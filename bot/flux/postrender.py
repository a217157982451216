"""What helm-controller does to a chart's output."""

from typing import Any

import msgspec
from msgspec import structs

from bot.errors import LimitError
from bot.flux.inputs import overlaid
from bot.flux.kustomize import Kustomize, KustomizeError
from bot.flux.specs import KustomizationSpec
from bot.render.cache import Cache, digest
from bot.render.manifests import manifest
from rules.model.manifest import Manifest, mappings
from rules.model.release import Cause, Failure, Render


def post_rendered(render: Render, release: Manifest, kustomize: Kustomize, cache: Cache) -> Render:
    if release.get("spec", "install", "crds") == "Skip" or release.get("spec", "install", "skipCRDs") is True:
        render = structs.replace(render, objects=tuple(e for e in render.objects if not e.in_crds_folder))
    for index, step in mappings(release.body, "spec", "postRenderers"):
        if render.failure or not step.get("kustomize"):
            continue
        location = release.at("spec", "postRenderers", index)
        key = digest(kustomize.identity, render, step, location)
        if (patched := cache.get(key, Render)) is None:
            try:
                patched = structs.replace(render, objects=_patched(render, step["kustomize"], kustomize))
            except (KustomizeError, msgspec.ValidationError) as error:
                patched = Render(failure=Failure(Cause.BROKEN, f"its post-renderer fails: {error}", location))
            except LimitError as error:
                return Render(failure=Failure(Cause.LIMIT, str(error), location))
            cache.put(key, patched)
        render = patched
    return render


def _patched(render: Render, settings: Any, kustomize: Kustomize) -> tuple[Manifest, ...]:
    """Hooks and `crds/` do not pass through a post-renderer."""
    inputs = {f"{n}.json": e for n, e in enumerate(render.objects) if not (e.hooks or e.in_crds_folder)}
    # Only fields that cannot name a file are passed on.
    given = msgspec.convert(settings, dict[str, Any])
    safe = {key: given.get(key) or [] for key in ("patches", "images")}
    spec = msgspec.convert({**safe, "sourceRef": {}}, KustomizationSpec)
    files = {name: each.json for name, each in inputs.items()}
    files["kustomization.yaml"] = msgspec.json.encode(overlaid({"resources": list(inputs)}, spec))
    patched = []
    for body, origin, _ in kustomize.run(files, "") if inputs else ():
        was = inputs.get(origin) or next(iter(inputs.values()))
        details: dict[str, Any] = (
            {"duplicate_keys": was.duplicate_keys, "volatile": was.volatile} if origin in inputs else {}
        )
        patched.append(manifest(body, was.template, was.namespace, **details))
    return (*(each for each in render.objects if each.hooks or each.in_crds_folder), *patched)
