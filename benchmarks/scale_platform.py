"""Grows the tests' sample platform to any number of packages, in the proportions of Cozystack's."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import yaml

from tests.sample import ROOT, Sample

# With the sample's own packages below them, the longest chain of dependsOn is twelve, at any size.
LAYERS = 10
# Of every ten sources. An operator and an application have two packages each.
KINDS = ("operator", "service", "application") * 3 + ("service",)
CHARTS = Path(__file__).with_name("scale_charts")


class Source(NamedTuple):
    name: str
    kind: str
    layer: int

    @property
    def folder(self) -> str:
        """The chart with its workload."""
        return f"packages/{'apps' if self.kind == 'application' else 'system'}/{self.name}"


class GeneratedPlatform:
    """A package is a chart's folder. The same number always gives the same files."""

    def __init__(self, path: Path, packages: int) -> None:
        self.path = path
        self.sources: list[Source] = []
        self._sample = Sample(path)
        self._random = Random(0)
        self.packages = len(list(path.glob("packages/*/*")))
        for number in count():
            if self.packages >= packages:
                break
            kind = KINDS[number % len(KINDS)]
            self._add(Source(f"{kind}-{number}", kind, number // 3 % LAYERS), number)
        self._sample.write(f"{ROOT}/values-minimal.yaml", "bundles: {catalogue: {enabled: false}}\n")
        self.base: str = self._sample.commit("Grow the platform")

    def change(self, source: Source) -> str:
        """A commit on the base that gives one package a new image."""
        self._sample.branch(source.name, self.base)
        self._sample.replace(f"{source.folder}/values.yaml", "tag: v1", "tag: v2")
        return str(self._sample.commit(f"Update {source.name}"))

    def _add(self, source: Source, number: int) -> None:
        operators = self._operators_for(source)
        words = {"NAME": source.name, "OPERATOR": operators[0].name if operators else ""}
        path = source.folder.removeprefix("packages/")
        install = {"namespace": f"acme-{source.name}"}
        extras = [*(["resource"] if operators else []), *(["lookup"] if number % 7 == 1 else [])]
        self._chart(path, words, "workload", *extras)
        main: dict[str, Any] = {"name": source.name, "path": path, "libraries": ["acme-lib"]}
        if source.kind == "application":
            definition = self._companion(f"{source.name}-rd", words, "definition")
            components = [main, {**definition, "install": {"namespace": "cozy-system"}}]
        elif source.kind == "operator":
            crds = self._companion(f"{source.name}-crds", words, "crds")
            after_crds = {**install, "dependsOn": [crds["name"]]}
            components = [{**crds, "install": install}, {**main, "install": after_crds}]
        else:
            components = [{**main, "install": install}]
        self._declare(source, ["engine", *(each.name for each in operators)], components)
        self.sources.append(source)
        self.packages += len(components)

    def _operators_for(self, source: Source) -> list[Source]:
        """One of the nearest layer below, and one of any."""
        below = [each for each in self.sources if each.kind == "operator" and each.layer < source.layer]
        if not below:
            return []
        top = max(each.layer for each in below)
        nearest = [each for each in below if each.layer == top]
        return list(dict.fromkeys([self._random.choice(nearest), self._random.choice(below)]))

    def _companion(self, name: str, words: dict[str, str], part: str) -> dict[str, Any]:
        self._chart(f"system/{name}", words, part)
        return {"name": name, "path": f"system/{name}"}

    def _chart(self, path: str, words: dict[str, str], *parts: str) -> None:
        chart = {"apiVersion": "v2", "name": Path(path).name, "version": "0.0.0"}
        self._sample.write(f"packages/{path}/Chart.yaml", yaml.safe_dump(chart))
        for part in parts:
            for file in (CHARTS / part).rglob("*.yaml"):
                text = file.read_text()
                for word, value in words.items():
                    text = text.replace(f"${word}", value)
                self._sample.write(f"packages/{path}/{file.relative_to(CHARTS / part)}", text)

    def _declare(self, source: Source, after: Sequence[str], components: list[dict[str, Any]]) -> None:
        variant = {
            "name": "default",
            "dependsOn": [f"acme.{name}" for name in after],
            "libraries": [{"name": "acme-lib", "path": "library/acme-lib"}],
            "components": components,
        }
        document = {
            "apiVersion": "cozystack.io/v1alpha1",
            "kind": "PackageSource",
            "metadata": {"name": f"acme.{source.name}"},
            "spec": {"variants": [variant]},
        }
        self._sample.write(f"{ROOT}/sources/{source.name}.yaml", yaml.safe_dump(document))
        entry = '{{ include "package" "acme.' + source.name + '" }}\n'
        if source.kind == "application":
            entry = "{{- if .Values.bundles.catalogue.enabled }}\n" + entry + "{{- end }}\n"
        self._sample.append(f"{ROOT}/templates/packages.yaml", entry)
