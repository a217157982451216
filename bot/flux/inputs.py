"""All that one build reads, worked out before kustomize runs.

kustomize follows any URL or absolute path that it is given. So it gets a folder with just these
files, and each file that can name others is written anew from what was inspected here.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from bot.errors import LimitError
from bot.flux.artifact import KUSTOMIZATION_FILES, Artifact, clean
from bot.flux.errors import BrokenError, MissingError
from bot.flux.specs import KustomizationSpec
from bot.git.tree import MOST_FILES
from bot.yaml11 import YamlError, documents
from rules.model.location import Location
from rules.model.manifest import text

MOST_DEPTH = 100
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]*:|[\w-]+@|github\.com[/:]", re.IGNORECASE)
# Go matches keys whatever their case, so these are compared in lower case.
_BASES = ("resources", "bases", "components")
_PLUGINS = ("generators", "transformers", "validators")
_FILES = ("crds", "configurations", "path", "files", "envs", "env", "targetfilepath")
_PATCH_FILES = ("patchesstrategicmerge", "paths")
_HOLDERS = ("patches", "patchesjson6902", "replacements", "openapi", "configmapgenerator", "secretgenerator")
_SCHEMA_FREE = (
    *("apiVersion", "kind", "resources", "components", "namespace", "patches", "buildMetadata"),
    *("configMapGenerator", "generatorOptions"),
)
_BUILT_IN = re.compile(
    r"(Annotations|ImageTag|Label|Namespace|Patch(Json6902|StrategicMerge)?|Prefix|PrefixSuffix|Suffix"
    r"|Replacement|ReplicaCount)Transformer|(ConfigMap|Secret)Generator"
)


class Inputs:
    def __init__(self, artifact: Artifact, spec: KustomizationSpec) -> None:
        """Raises MissingError, BrokenError and LimitError."""
        self._artifact = artifact
        self.folder = clean(spec.path)
        # By their path in the build: files of the repository as they are, and those that are written anew.
        self.copied: dict[str, str] = {}
        self.written: dict[str, bytes] = {}
        # Where the repository has each kustomization among those.
        self.origins: dict[str, str] = {}
        # What Flux may follow and cozybot does not.
        self.remote: list[str] = []
        self.programs: list[str] = []
        self._seen = {self.folder}
        self._needs_schema = False
        if not artifact.is_folder(self.folder):
            raise MissingError("folder", artifact.origin(self.folder))
        self.location: Location | None
        own, self.location = self._read(self.folder) or (
            {"resources": [f"./{each}" for each in self._scan(self.folder, "")]},
            None,
        )
        self._add(self.folder, overlaid(own, self._present(spec)), self.location or Location(self.folder), 0)

    def _present(self, spec: KustomizationSpec) -> KustomizationSpec:
        if not spec.ignore_missing_components:
            return spec
        there = (c for c in spec.components if self._artifact.is_folder(clean(f"{self.folder}/{c}")))
        return msgspec.structs.replace(spec, components=tuple(there))

    def _kustomization(self, folder: str) -> str | None:
        found = (self._artifact.file(posixpath.join(folder, name)) for name in KUSTOMIZATION_FILES)
        return next(filter(None, found), None)

    def _read(self, folder: str) -> tuple[dict[str, Any], Location] | None:
        if not (path := self._kustomization(folder)):
            return None
        self.origins[posixpath.join(folder, KUSTOMIZATION_FILES[0])] = path
        try:
            return self._artifact.files.mapping(path), Location(path)
        except YamlError as error:
            raise BrokenError(error.problem, Location(path, line=error.line)) from None

    def _scan(self, folder: str, prefix: str) -> Iterator[str]:
        """What Flux lists where a folder has no kustomization."""
        artifact = self._artifact
        self._count(f"{folder}/", prefix.count("/"))
        for name in artifact.names(folder):
            path = posixpath.join(folder, name)
            if file := artifact.file(path):
                if name.endswith((".yaml", ".yml")) and not artifact.files.is_ignored(file, artifact.ignore):
                    yield prefix + name
            elif file := self._kustomization(path):
                yield from () if artifact.files.is_ignored(file, artifact.ignore) else (prefix + name,)
            elif artifact.is_folder(path):
                yield from self._scan(path, f"{prefix}{name}/")

    def _count(self, folder: str, depth: int) -> None:
        self._seen.add(folder)
        if len(self._seen) + len(self.copied) > MOST_FILES or depth > MOST_DEPTH:
            raise LimitError(f"it has over {MOST_FILES:,} files, or folders over {MOST_DEPTH} deep")

    def _add(self, folder: str, kustomization: dict[str, Any], location: Location, depth: int) -> None:
        self._count(folder, depth)
        checked = self._checked(folder, kustomization, location)
        self._needs_schema |= _needs_schema(kustomization)
        for key, value in kustomization.items():
            if key.casefold() in _BASES:
                for name in _strings(value):
                    self._base(folder, name, location.at(key, name), depth)
            elif key.casefold() in _PLUGINS:
                checked[key] = [
                    self._plugins(folder, each, location.at(key, each)) for each in _strings(value)
                ]
            elif key.casefold().startswith("helmchart") and value:
                self.programs.append(f"{key} in {location.path}")
        if depth == 0 and not self._needs_schema:
            # Loading Kubernetes' schema takes kustomize five times as long as all else in a small build.
            checked["openapi"] = {"path": self._write(folder, b'{"definitions": {}}')}
        self.written[posixpath.join(folder, KUSTOMIZATION_FILES[0])] = msgspec.json.encode(checked)

    def _base(self, folder: str, name: str, location: Location, depth: int) -> None:
        path = self._place(folder, name, location)
        if path is None or path in self._seen:
            return
        if file := self._artifact.file(path):
            self.copied[path] = file
        elif found := self._read(path):
            self._add(path, *found, depth + 1)
        elif self._artifact.is_folder(path):
            raise BrokenError(f"kustomize finds no kustomization.yaml in {name}", location)
        else:
            raise BrokenError(f"kustomize finds no {name}", location)

    def _checked(self, folder: str, mapping: dict[str, Any], location: Location) -> dict[str, Any]:
        """Takes in the files that a kustomization, an entry of one or a plugin's settings name."""
        checked = dict(mapping)
        for key, value in mapping.items():
            if (field := key.casefold()) in _FILES:
                for name in _strings(value):
                    self._file(folder, name.split("=", 1)[-1] if field == "files" else name, location.at(key))
            elif field in _PATCH_FILES:
                checked[key] = [self._patch(folder, each, location.at(key)) for each in _strings(value)]
            elif field in _HOLDERS and isinstance(value, dict):
                checked[key] = self._checked(folder, value, location.at(key))
            elif field in _HOLDERS and isinstance(value, list):
                checked[key] = [
                    self._checked(folder, each, location.at(key, index)) if isinstance(each, dict) else each
                    for index, each in enumerate(value)
                ]
        return checked

    def _patch(self, folder: str, entry: str, location: Location) -> str:
        # kustomize would try an inline patch that it cannot parse as a path.
        if _is_inline(entry):
            return self._write(folder, entry.encode())
        self._file(folder, entry, location)
        return entry

    def _plugins(self, folder: str, entry: str, location: Location) -> str:
        source = entry.encode()
        if not _is_inline(entry):
            path = self._place(folder, entry, location)
            if path is None or self._artifact.is_folder(path):
                self.programs.append(f"the plugins in {entry}")
                return entry
            file = self._existing(path, entry, location)
            source = self._artifact.files.read([file])[file]
        try:
            settings = [each.value for each in documents(source) if each.value]
        except YamlError as error:
            raise BrokenError(f"kustomize cannot read a plugin: {error.problem}", location) from None
        checked = []
        for each in settings:
            if text(each, "apiVersion") == "builtin" and _BUILT_IN.fullmatch(text(each, "kind")):
                checked.append(msgspec.json.encode(self._checked(folder, each, location)))
            else:
                self.programs.append(f"the plugin {text(each, 'kind')} in {location.path}")
        return self._write(folder, b"\n---\n".join(checked))

    def _write(self, folder: str, data: bytes) -> str:
        name = f".inline-{len(self.written)}.yaml"
        self.written[posixpath.join(folder, name)] = data
        return f"./{name}"

    def _file(self, folder: str, name: str, location: Location) -> None:
        if name and (path := self._place(folder, name, location)) is not None:
            self.copied[path] = self._existing(path, name, location)

    def _existing(self, path: str, name: str, location: Location) -> str:
        if not (file := self._artifact.file(path)):
            raise BrokenError(f"kustomize finds no file {name}", location)
        return file

    def _place(self, folder: str, name: str, location: Location) -> str | None:
        """None for what is remote."""
        if _REMOTE.match(name):
            self.remote.append(name)
            return None
        # kustomize reads some line breaks as spaces, and would open another path than the one inspected.
        if not name.isprintable():
            reason = f"kustomize may not read {name!a}, which has a character that cannot be printed"
            raise BrokenError(reason, location)
        path = posixpath.normpath(posixpath.join(folder, name))
        if path.partition("/")[0] in ("", ".."):
            raise BrokenError(f"kustomize may not read {name}, which is outside the source", location)
        return clean(path)


def overlaid(kustomization: dict[str, Any], spec: KustomizationSpec) -> dict[str, Any]:
    """With what a Flux Kustomization adds, and with each object's file noted on it."""
    settings = {
        "namespace": spec.target_namespace,
        "namePrefix": spec.name_prefix,
        "nameSuffix": spec.name_suffix,
    }
    result = kustomization | {key: value for key, value in settings.items() if value}
    added: dict[str, list[Any]] = {
        "buildMetadata": ["originAnnotations"],
        "components": list(spec.components),
        "patches": [{key: each[key] for key in ("patch", "target") if key in each} for each in spec.patches],
        "patchesStrategicMerge": [_json(each) for each in spec.patches_strategic_merge],
        "patchesJson6902": [
            {"target": each.get("target"), "patch": _json(each.get("patch"))}
            for each in spec.patches_json6902
        ],
    }
    result |= {key: _list(result.get(key)) + items for key, items in added.items() if items}
    for image in spec.images:
        images = _list(result.get("images"))
        twin = next((each for each in images if text(each, "name") == image.get("name")), None)
        kept = {"newName": twin["newName"]} if twin and "newName" in twin else {}
        merged = (kept if image.keys() & {"newTag", "digest"} else twin or {}) | image
        result["images"] = [merged if each is twin else each for each in images] + ([] if twin else [merged])
    return result


def _needs_schema(kustomization: dict[str, Any]) -> bool:
    """The schema says how patches merge lists in Kubernetes' own types, which Helm values can hold too."""
    return any(value and key not in _SCHEMA_FREE for key, value in kustomization.items()) or not all(
        text(each, "target", "kind") in ("HelmRelease", "Kustomization")
        and text(each, "patch")
        and "values" not in text(each, "patch")
        for each in _list(kustomization.get("patches"))
    )


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _strings(value: Any) -> list[str]:
    """kustomize reads a number as a name too."""
    return [each if isinstance(each, str) else _json(each) for each in _list(value) if each is not None]


def _is_inline(entry: str) -> bool:
    return "\n" in entry or entry.startswith("{")
