"""Finds each `dependsOn` that names nothing, where what did not render cannot explain that."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from bot.flux.artifact import Files
from bot.flux.kustomizations import Kustomization
from bot.flux.specs import kind_and_name
from rules.model.manifest import VOLATILE
from rules.model.package import MissingPath
from rules.model.release import Cause, Release, ReleaseKey


class References:
    def __init__(
        self, files: Files, releases: Mapping[ReleaseKey, Release], built: Mapping[ReleaseKey, Kustomization]
    ) -> None:
        self._files, self._releases, self._built = files, releases, built

    def dangling(self, release: Release) -> Iterator[MissingPath]:
        for target, location, _ in release.depends_on:
            if target not in self._releases and self._is_absent(target):
                kind, name = kind_and_name(target)
                known = tuple(f"{key.namespace}/{kind_and_name(key)[1]}" for key in self._alike(target))
                yield MissingPath(kind, f"{target.namespace}/{name}", location, known)

    def _alike(self, target: ReleaseKey) -> list[ReleaseKey]:
        """What it may be a slip for."""
        kind, name = kind_and_name(target)
        names = {key: kind_and_name(key)[1] for key in self._releases if kind_and_name(key)[0] == kind}
        close = get_close_matches(name, sorted(set(names.values())), n=1, cutoff=0.8)
        return [key for key in names if names[key] in close]

    def _is_absent(self, target: ReleaseKey) -> bool:
        kind, name = kind_and_name(target)
        doubtful = False
        for key, release in self._releases.items():
            # Its real name could be any, and so could those that the Flux Operator makes from a template.
            doubtful |= VOLATILE in str(key)
            doubtful |= bool(release.render.of_kind("fluxcd.controlplane.io", "ResourceSet"))
            if not release.failure:
                continue
            # The failure is reported, and all that it hides would only repeat it.
            if release.failure.cause is not Cause.UNAVAILABLE or (
                key in self._built and self._built[key].missing
            ):
                return False
            if key not in self._built:
                # An umbrella chart keeps its releases beside itself.
                doubtful |= kind == "HelmRelease" and target.namespace == release.target.namespace
            elif inputs := self._built[key].inputs:
                local = b"\n".join(self._files.read(inputs.copied.values()).values())
                if re.search(rb"\bname: *[\"']?%s(?![\w.-])" % re.escape(name.encode()), local):
                    return False
                # A single remote file is a project's release, and no part of a Flux repository.
                doubtful |= bool(inputs.programs) or b"kustomize.toolkit.fluxcd.io/v" in local
                doubtful |= not all(each.endswith((".yaml", ".yml")) for each in inputs.remote)
            else:
                doubtful = True
        return not doubtful or bool(self._alike(target))
