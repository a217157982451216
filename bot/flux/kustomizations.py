"""Follows one cluster's Kustomizations, as far as they lead."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from bot.errors import LimitError
from bot.flux.artifact import Artifact, Files, clean
from bot.flux.errors import BrokenError, MissingError, UnavailableError
from bot.flux.inputs import Inputs
from bot.flux.kustomize import Build, Kustomize
from bot.flux.postbuild import applied, variables
from bot.flux.sources import BOOTSTRAP, Name, Objects, Sources, full_name
from bot.flux.specs import (
    KustomizationSpec,
    bare_plan,
    kustomization_key,
    kustomization_plan,
    without_unknown_dependencies,
)
from bot.layouts.installer import MOST_NESTING, MOST_RELEASES
from bot.layouts.site import failed
from bot.layouts.specs import MalformedError, read_spec
from bot.render.cache import Cache, digest
from rules.model.kinds import KUSTOMIZATION
from rules.model.location import Location
from rules.model.manifest import Manifest
from rules.model.package import Malformed, MissingPath
from rules.model.release import Cause, Plan, ReleaseKey, Render, Role

SUSPENDED = "it is suspended"
UNREADABLE = "only the cluster has the values that its spec needs"


class Kustomization(Struct, eq=False):
    plan: Plan
    spec: KustomizationSpec
    depth: int = 0
    inputs: Inputs | None = None
    build: Callable[[], Build] | None = None
    render: Render | None = None
    missing: MissingPath | None = None

    @property
    def source(self) -> Name:
        return full_name(self.spec.source_ref, self.plan.key.namespace)

    @property
    def holders(self) -> list[Name]:
        """Of its variables."""
        references = self.spec.post_build.substitute_from if self.spec.post_build else ()
        return [(each.kind, self.plan.key.namespace, each.name) for each in references]

    def awaits(self, child: Manifest, render: Render) -> bool:
        """Whether it is ready only once this Kustomization or HelmRelease in its output is."""
        checks = {full_name(each, self.plan.key.namespace) for each in self.spec.health_checks}
        if self.spec.wait or (child.kind, child.namespace, child.name) in checks:
            return True
        # A check on a workload that the only chart brings is a check on that release.
        there = child.get("spec", "targetNamespace") or child.namespace
        return (
            bool(checks)
            and render.of_kind(child.group, "HelmRelease") == [child]
            and any(
                kind in ("Deployment", "DaemonSet", "StatefulSet")
                and namespace == there
                and all(each.name != name for each in render.of_kind("apps", kind))
                for kind, namespace, name in checks
            )
        )


class Kustomizations:
    """A build needs no cluster, so all are done before any chart is rendered."""

    def __init__(
        self, files: Files, kustomize: Kustomize, cache: Cache, objects: Objects, sources: Sources
    ) -> None:
        self._files, self._kustomize, self._cache = files, kustomize, cache
        self._objects, self._sources = objects, sources
        self.all: dict[ReleaseKey, Kustomization] = {}
        self.malformed: list[Malformed] = []

    def enter(self, folder: str) -> Plan:
        """Follow all that is below a cluster's entry point, and give the root."""
        key = kustomization_key(BOOTSTRAP.namespace, BOOTSTRAP.name)
        names = [name for name in Artifact(self._files).names(folder) if re.search(r"\.ya?ml$", name)]
        location = Location(clean(f"{folder}/{names[0]}") if names else folder)
        plan = Plan(
            key=key, target=key, role=Role.ROOT, chart=None, location=location, values={}, upgrades_crds=True
        )
        root = Kustomization(plan, KustomizationSpec(BOOTSTRAP, folder, prune=True))
        self._sources.claim(root.source)
        self._start(root)
        # Once it is applied, the Kustomization that names this very folder is the one that counts.
        for each in root.build().objects if root.build else ():
            if (each.group, each.kind) == KUSTOMIZATION:
                with suppress(MalformedError):
                    spec = read_spec(each, KustomizationSpec)
                    if clean(spec.path) == folder and (folder or spec.source_ref.name == BOOTSTRAP.name):
                        key = kustomization_key(each.namespace, each.name)
                        root = Kustomization(replace(plan, key=key, target=key, location=each.at()), spec)
                        self._sources.claim(root.source)
        self.all[root.plan.key] = root
        self._settle([root])
        return root.plan

    def follow(self, parent: Plan, render: Render) -> list[Plan]:
        """The Kustomizations in a release's output, with all that is below them built."""
        if parent.key not in self.all:
            self._objects.add(render.objects)
            self._settle(list(self._declared(parent, render)))
        return [each.plan for each in self.all.values() if each.plan.parent == parent.key]

    def placed(self, plan: Plan, manifest: Manifest, parent: Plan, render: Render) -> Plan:
        """A chart waits for all that it renders, unless it is the root. A Kustomization, only if told to."""
        above = self.all.get(parent.key)
        waits = above.awaits(manifest, render) if above else parent.role is not Role.ROOT
        role = Role.NESTED if waits else Role.INSTALLED
        return replace(without_unknown_dependencies(plan), role=role, parent=parent.key)

    def _declared(self, parent: Plan, render: Render) -> Iterator[Kustomization]:
        depth = self.all[parent.key].depth + 1 if parent.key in self.all else 1
        for each in render.of_kind(*KUSTOMIZATION):
            try:
                spec = read_spec(each, KustomizationSpec)
                child = Kustomization(kustomization_plan(each, spec, parent), spec, depth)
            except MalformedError as error:
                if not each.volatile:
                    self.malformed.append(error.malformed)
                    continue
                child = Kustomization(bare_plan(each, parent), KustomizationSpec(BOOTSTRAP), depth)
                child.render = failed(Cause.UNAVAILABLE, UNREADABLE, child.plan)
            child.plan = self.placed(child.plan, each, parent, render)
            if self.all.setdefault(child.plan.key, child) is child:
                yield child

    def _settle(self, pending: list[Kustomization]) -> None:
        while pending:
            for each in pending:
                if self._sources.is_known(each.source):
                    self._start(each)
            for each in (chosen := self._next(pending)):
                self._start(each)
            pending = [each for each in pending if each not in chosen]
            for each in chosen:
                each.render = render = each.render or self._finish(each)
                self._objects.add(() if each.plan.remote else render.objects)
                pending += self._declared(each.plan, render)

    def _next(self, pending: list[Kustomization]) -> list[Kustomization]:
        """Those that lack nothing. Failing that, those that may bring what the others lack."""
        started = [each for each in pending if each.build or each.render]
        known = self._objects.named.keys()
        if ready := [each for each in started if each.render or known >= set(each.holders)]:
            return ready
        wanted = {name for each in pending for name in (each.source, *each.holders)} - known
        outputs = {each: each.build().objects for each in started if each.build}
        return (
            [k for k, made in outputs.items() if any((m.kind, m.namespace, m.name) in wanted for m in made)]
            or [k for k, made in outputs.items() if any((m.group, m.kind) == KUSTOMIZATION for m in made)]
            or started
            or pending
        )

    def _start(self, each: Kustomization) -> None:
        if each.build or each.render:
            return
        plan = each.plan
        try:
            if each.depth >= MOST_NESTING or len(self.all) > MOST_RELEASES:
                raise LimitError(f"releases nest over {MOST_NESTING} deep, or number over {MOST_RELEASES:,}")
            each.inputs = inputs = Inputs(self._sources.artifact(each.source, each.spec.path), each.spec)
            if inputs.remote:
                raise UnavailableError(
                    f"it has the remote base {inputs.remote[0]}, which is never downloaded"
                )
            if inputs.programs:
                raise UnavailableError(f"it needs {inputs.programs[0]}, which is never run")
            if not each.spec.suspend:
                each.build = self._kustomize.start(inputs, plan.key.namespace, plan.location)
        except (BrokenError, UnavailableError, LimitError) as error:
            each.render = _failed(error, plan)
            if isinstance(error, MissingError) and not each.spec.suspend:
                each.missing = MissingPath(error.what, error.path, plan.location.at("spec", "path"))
        if each.spec.suspend:
            each.render = failed(Cause.UNAVAILABLE, SUSPENDED, plan)

    def _finish(self, each: Kustomization) -> Render:
        assert each.build is not None
        build, spec = each.build(), each.spec
        if build.failure:
            return Render(failure=build.failure)
        known = variables(spec.post_build, each.plan.key.namespace, self._objects)
        try:
            if not (spec.common_metadata or (known and build.texts)):
                return applied(build, spec, None)
            key = digest(build.key, known, spec.prune, spec.force, spec.common_metadata)
            if (render := self._cache.get(key, Render)) is None:
                self._cache.put(key, render := applied(build, spec, known))
        except (BrokenError, UnavailableError, LimitError) as error:
            return _failed(error, each.plan)
        return render


def _failed(error: BrokenError | UnavailableError | LimitError, plan: Plan) -> Render:
    if isinstance(error, BrokenError):
        return Render(failure=error.failure)
    return failed(Cause.LIMIT if isinstance(error, LimitError) else Cause.UNAVAILABLE, str(error), plan)
