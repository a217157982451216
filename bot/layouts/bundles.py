"""The layout in which the root chart renders HelmReleases from `bundles/*.yaml`."""

import re
from collections.abc import Iterator, Set
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from bot.layouts.layout import Layout, OptionalPackage
from bot.layouts.setup import Declared, Setup
from bot.render.cache import Cache
from rules.model.manifest import dig, text
from rules.model.preset import Preset, enabling
from rules.model.release import Chart, Render

_CHART_NAME = re.compile(rb"""^name: *["']?([\w.-]+)""", re.MULTILINE)
# A bundle is a template, so its entries are told apart by their text.
_ENTRY = re.compile(r"^- name: *([\w.-]+)\s*$((?:\n(?!- ).*)*)", re.MULTILINE)


class BundlesLayout(Layout):
    def own_setups(self) -> list[Setup]:
        root = self.profile.root_chart
        names = [
            name.removesuffix(".yaml")
            for name in self.tree.names(f"{root}/bundles")
            if name.endswith(".yaml")
        ]
        return [Setup(name, Chart(root), objects=(self._config_map(name),)) for name in sorted(names)]

    def declared(self, root: Render, cache: Cache) -> Declared:
        return Declared(chart_for=self._chart_for)

    def switched_on(self, setup: Setup, name: str) -> Setup:
        config_map = self._config_map(self._bundle(setup), {self.profile.bundles.enable_key: name})
        return replace(setup, objects=(config_map,), option=enabling(name))

    def optional(self, setup: Setup, preset: Preset, installed: Set[str]) -> Iterator[OptionalPackage]:
        bundle = "".join(
            self.files.texts([f"{self.profile.root_chart}/bundles/{self._bundle(setup)}.yaml"]).values()
        )
        for name, entry in _ENTRY.findall(bundle):
            if re.search(r"^ +optional: *true", entry, re.MULTILINE):
                charts = re.findall(r"^ +chart: *([\w.-]+)", entry, re.MULTILINE)
                inputs = tuple(path for chart in charts for path in self._charts.get(chart, ()))
                yield OptionalPackage(name, frozenset(), inputs)

    def _bundle(self, setup: Setup) -> str:
        return text(list(setup.objects), 0, "data", self.profile.bundles.name_key)

    def _config_map(self, bundle: str, extra: dict[str, str] | None = None) -> dict[str, Any]:
        bundles = self.profile.bundles
        return {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": bundles.config_map, "namespace": self.profile.root_namespace},
            "data": {**bundles.settings, bundles.name_key: bundle, **(extra or {})},
        }

    def _chart_for(self, spec: dict[str, Any]) -> Chart | None:
        reference = dig(spec, "chart", "spec") or spec.get("chart")
        paths = self._charts.get(text(reference, "chart") or text(reference, "name"), [])
        # Each folder of packages is a Helm repository, whose name ends with the folder's.
        repository = text(reference, "sourceRef", "name")
        path = next((each for each in paths if repository.endswith(each.split("/")[-2])), None)
        files = dig(reference, "valuesFiles") or ()
        return Chart(path, values_files=tuple(f"{path}/{name}" for name in files)) if path else None

    @cached_property
    def _charts(self) -> dict[str, list[str]]:
        """The folders of the charts that have each name."""
        top = self.profile.packages_folder
        folders = [
            f"{top}/{group}/{name}"
            for group in self.tree.names(top)
            for name in self.tree.names(f"{top}/{group}")
        ]
        folders = [folder for folder in folders if self.tree.is_file(f"{folder}/Chart.yaml")]
        charts: dict[str, list[str]] = {}
        for folder, data in zip(
            folders, self.tree.read_all([f"{each}/Chart.yaml" for each in folders]), strict=True
        ):
            if name := _CHART_NAME.search(data.removeprefix(b"\xef\xbb\xbf")):
                charts.setdefault(name[1].decode(), []).append(folder)
        return charts
