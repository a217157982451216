"""Finds each object's schema, and validates the object against it once."""

from functools import cached_property
from typing import Any

from rules.manifest.surroundings import Surroundings
from rules.manifest.validation import built_in_faults, custom_faults
from rules.manifest.validation.fault import Fault
from rules.model.files import Files
from rules.model.manifest import Manifest
from rules.model.platform import Platform
from rules.model.release import Release


class Validator:
    def __init__(
        self, platform: Platform, known: dict[tuple[str, ...], list[Fault]], files: Files | None = None
    ) -> None:
        """`files` can be those of another commit with the same given CRDs, which are slow to read twice."""
        self._platform = platform
        self._schemas = platform.schemas
        self._known = known
        self._files = files or platform.files

    def faults(self, around: Surroundings, release: Release, manifest: Manifest) -> list[Fault]:
        built_in = self._schemas.of_kind(manifest.api_version, manifest.kind)
        crds = [] if built_in else around.crds(release, manifest)
        key = (manifest.digest, *([crd.digest for crd in crds] if built_in or crds else self._crd_files))
        if key not in self._known:
            if built_in:
                self._known[key] = built_in_faults(manifest, self._schemas)
            else:
                bodies = [crd.body for crd in crds] or self._given_crds(manifest)
                # Of two CRDs for one kind, either may end up in the cluster.
                verdicts = (custom_faults(manifest, body, self._schemas) for body in bodies)
                self._known[key] = min(verdicts, key=len, default=[])
        return self._known[key]

    def _given_crds(self, manifest: Manifest) -> list[dict[str, Any]]:
        found = (self._schemas.crd_in(text, manifest.group, manifest.kind) for text in self._crd_files)
        return [body for body in found if body]

    @cached_property
    def _crd_files(self) -> list[str]:
        return list(self._files.texts(self._platform.profile.manifest.given_crd_files).values())
