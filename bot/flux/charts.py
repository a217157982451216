"""Finds the chart that a HelmRelease names."""

import posixpath
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bot.flux.artifact import clean
from bot.flux.chart_files import DOWNLOADED, ChartFiles
from bot.flux.downloads import Downloads
from bot.flux.errors import MissingError, UnavailableError
from bot.flux.remote import RemoteChart
from bot.flux.sources import Objects, Sources, full_name, reference_in
from bot.git.files import TreeFiles
from rules.model.fields import sequence
from rules.model.manifest import Manifest, dig, mappings, text
from rules.model.release import Chart

# Waits for any downloads. Raises UnavailableError.
Promise = Callable[[], Chart]


class Charts:
    def __init__(
        self, own: TreeFiles, files: ChartFiles, objects: Objects, sources: Sources, downloads: Downloads
    ) -> None:
        self._own, self._files = own, files
        self._objects, self._sources, self._downloads = objects, sources, downloads

    def of(self, release: Manifest) -> Promise:
        """Raises UnavailableError."""
        spec, namespace = release.get("spec", "chart", "spec"), release.namespace
        if reference := release.get("spec", "chartRef"):
            name = full_name(reference_in(reference), namespace)
            if name[0] == "ExternalArtifact":
                artifact = self._sources.artifact(name, "")
                if len(artifact.mounts) > 1:
                    raise UnavailableError("its chart is put together from several places")
                return self.local(Chart(artifact.origin(artifact.mounts[0][0] if artifact.mounts else "")))
            source = self._declared(*name)
            if source.kind == "OCIRepository":
                return self._remote(_in_registry(source), {})
            spec, namespace = source.get("spec"), source.namespace
        name, path = full_name(reference_in(dig(spec, "sourceRef")), namespace), text(spec, "chart")
        if name[0] == "HelmRepository":
            source = self._declared(*name)
            version, insecure = str(dig(spec, "version") or ""), source.get("spec", "insecure") is True
            return self._remote(RemoteChart(_url(source), path, version, insecure=insecure), spec)
        self._sources.artifact(name, path)
        if path.endswith(".tgz") or not clean(path):
            raise UnavailableError("its chart is an archive, or the whole repository")
        return self.local(Chart(clean(path), values_files=self._values_files(spec, "")))

    def local(self, chart: Chart) -> Promise:
        """With the dependencies that it does not vendor, which Flux fetches as it packs the chart."""
        if not self._files.is_file(f"{chart.path}/Chart.yaml"):
            raise MissingError("chart", chart.path)
        libraries = dict(self._dependencies(chart.path))
        return lambda: chart._replace(libraries=tuple((name, find()) for name, find in libraries.items()))

    def _dependencies(self, folder: str) -> Iterator[tuple[str, Callable[[], str]]]:
        wanted = list(mappings(self._own.values(f"{folder}/Chart.yaml"), "dependencies"))
        vendored = {name.partition("/")[0] for name in self._own.below(f"{folder}/charts")} if wanted else ()
        for _, entry in wanted:
            name, url = text(entry, "name"), text(entry, "repository")
            if not url or any(
                each == name or (each.startswith(f"{name}-") and each.endswith(".tgz")) for each in vendored
            ):
                continue
            if url.startswith("file://"):
                path = clean(posixpath.join(folder, url.removeprefix("file://")))
                if not self._files.is_file(f"{path}/Chart.yaml"):
                    raise MissingError("chart", path)
                yield name, partial(str, path)
            else:
                remote = RemoteChart(url.rstrip("/"), name, str(entry.get("version") or ""))
                yield name, self._folder(remote)

    def _folder(self, chart: RemoteChart) -> Callable[[], str]:
        archive = self._downloads.start(chart)
        return lambda: DOWNLOADED + archive()

    def _remote(self, chart: RemoteChart, spec: Any) -> Promise:
        folder = self._folder(chart)
        return lambda: Chart(folder(), values_files=self._values_files(spec, f"{folder()}/"))

    def _values_files(self, spec: Any, prefix: str) -> tuple[str, ...]:
        paths = [prefix + clean(str(name)) for name in sequence(spec, "valuesFiles")]
        for path in paths:
            if not self._files.is_file(path) and not dig(spec, "ignoreMissingValuesFiles"):
                raise MissingError("values file", path.removeprefix(prefix))
        return tuple(filter(self._files.is_file, paths))

    def _declared(self, kind: str, namespace: str, name: str) -> Manifest:
        if not (source := self._objects.get(kind, namespace, name)):
            raise UnavailableError(f"its chart comes from {kind} {namespace}/{name}, which nothing renders")
        return source


def _url(source: Manifest) -> str:
    return text(source.body, "spec", "url").rstrip("/")


def _in_registry(source: Manifest) -> RemoteChart:
    digest, semver, tag = (text(source.body, "spec", "ref", key) for key in ("digest", "semver", "tag"))
    exact = digest or ("" if semver else tag or "latest")
    return RemoteChart(_url(source), "", semver, exact, source.get("spec", "insecure") is True)
