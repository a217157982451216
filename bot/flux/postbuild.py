"""What kustomize-controller does to a build before it applies it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from bot.flux.envsubst import SubstitutionError, substitute
from bot.flux.errors import BrokenError, UnavailableError
from bot.flux.kustomize import Build, take_origin
from bot.flux.sources import Objects
from bot.flux.specs import KustomizationSpec, PostBuild, has_switch
from bot.flux.unknown import marked
from bot.layouts.values import content
from bot.render.manifests import manifest
from bot.yaml11 import YamlError, load_values, merge
from rules.model.fields import mapping
from rules.model.manifest import VOLATILE, Manifest
from rules.model.release import Render


class Variables(NamedTuple):
    values: dict[str, str]
    # Set where a ConfigMap or a Secret that only the cluster has may hold any other variable.
    open_ended: bool


def variables(post_build: PostBuild | None, namespace: str, objects: Objects) -> Variables | None:
    """None where Flux substitutes nothing."""
    if post_build is None:
        return None
    values: dict[str, str] = {}
    open_ended = False
    for reference in post_build.substitute_from:
        if holder := objects.get(reference.kind, namespace, reference.name):
            values |= dict(_data(holder))
        open_ended |= holder is None
    values = {name: value.replace("\n", "") for name, value in (values | post_build.substitute).items()}
    wanted = values or open_ended or post_build.substitute_strategy == "Always"
    return Variables(values, open_ended) if wanted else None


def _data(holder: Manifest) -> Iterator[tuple[str, str]]:
    for field in "data", "stringData":
        for key, written in mapping(holder.body, field).items():
            value = VOLATILE
            if written != VOLATILE:
                with suppress(ValueError):
                    value = content(holder, key)
            yield key, value


def applied(build: Build, spec: KustomizationSpec, known: Variables | None) -> Render:
    """Raises BrokenError, UnavailableError and LimitError."""
    unknown: set[str] = set()
    objects = list(build.objects)
    for index, printed in build.texts.items() if known else ():
        assert known is not None
        objects[index] = _substituted(objects[index], printed, known, unknown)
    if spec.common_metadata:
        extra = {"metadata": spec.common_metadata}
        objects = [
            manifest(merge(each.body, extra), each.template, each.namespace, volatile=each.volatile)
            for each in objects
        ]
    omissions = [f"{', '.join(build.encrypted)} is encrypted"] if build.encrypted else []
    if unknown:
        omissions.append(f"only the cluster has the value of {', '.join(sorted(unknown))}")
    used = {(each.group, each.kind) for each in objects}
    return Render(tuple(_staged(marked(each), spec, used) for each in objects), omissions=tuple(omissions))


def _substituted(built: Manifest, printed: str, known: Variables, unknown: set[str]) -> Manifest:
    missed = set()

    def lookup(name: str) -> str:
        value = known.values.get(name, VOLATILE if known.open_ended else "")
        missed.update([name] if VOLATILE in value else [])
        return value

    try:
        body = load_values(substitute(printed, lookup))
    except SubstitutionError:
        reason = f"Flux cannot parse a variable in {built}. Write $${{…}} for one that is not Flux's"
        raise BrokenError(reason, built.at()) from None
    except YamlError as error:
        if missed:
            raise UnavailableError(f"{built} takes its shape from variables in the cluster") from None
        reason = f"{built} is not valid YAML once Flux has substituted its variables: {error.problem}"
        raise BrokenError(reason, built.at()) from None
    unknown |= missed
    take_origin(body)
    return manifest(body, built.template, built.namespace)


def _staged(each: Manifest, spec: KustomizationSpec, used: set[tuple[str, str]]) -> Manifest:
    """Says how Flux applies it, in the terms that the model has from Helm."""
    if each.kind == "Job" and (spec.force or has_switch(each, "force", "enabled")):
        # Like a hook, it is made anew when it changes.
        return structs.replace(each, hooks=("post-install", "post-upgrade"))
    # `crds/` is for what is applied ahead of the rest, and for what is never deleted.
    early = each.kind == "Namespace" or any((api.group, api.kind) in used for api in each.serves)
    kept = not spec.prune or has_switch(each, "prune", "disabled")
    return structs.replace(each, in_crds_folder=True) if kept or early else each
