"""Turns rendered text into the model's objects."""

import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from bot import confined
from bot.confined import Stopwatch
from bot.render.bundle import BrokenChartError, Bundle
from bot.render.cache import Cache, digest
from bot.render.volatile import masked, orderless
from bot.yaml11 import Document, YamlError, documents
from rules.model.api import Api
from rules.model.location import Location, Pointer
from rules.model.manifest import Manifest, dig, mappings, text

# A shorter text is parsed in less time than an entry of the cache takes.
_WORTH_KEEPING = 8_000
# Such objects are nine tenths of what a check reads from the cache, and it seldom looks into one.
_WORTH_COMPRESSING = 8_000
# Helm heads each document so.
_BEFORE_A_DOCUMENT = re.compile(rb"\n(?=---\n# Source: )")
Parsed = tuple[Manifest, ...]


def manifests(
    samples: Sequence[dict[str, bytes]],
    bundle: Bundle,
    namespace: str,
    cache: Cache,
    watch: Stopwatch,
    *,
    unsorted: bool = False,
) -> Parsed:
    """Each sample is the text of each template, from one render of the same input."""

    def of_template(helm_path: str, rendered: bytes) -> Iterator[Manifest]:
        others = sorted({sample.get(helm_path, rendered) for sample in samples} - {rendered})
        in_crds_folder = "/crds/" in helm_path and "/templates/" not in helm_path
        template = bundle.origin(helm_path)
        # Another chart or release may have printed the text first.
        for each in _Parser(template, unsorted, cache, watch).parsed(rendered, others):
            yield replace(
                each, namespace=each.namespace or namespace, template=template, in_crds_folder=in_crds_folder
            )

    return _bounded(each for output in samples[0].items() for each in of_template(*output))


class _Parser(NamedTuple):
    """Reads what one template printed."""

    template: str
    unsorted: bool
    cache: Cache
    watch: Stopwatch

    def parsed(self, text: bytes, other_samples: Sequence[bytes] = ()) -> Parsed:
        """Most of a chart prints the same whatever is edited or switched, its CRDs above all."""
        self.watch.check()
        if other_samples:
            return _bounded(self._manifests(text, other_samples))
        if (parsed := self.cache.get(key := digest("parsed", text, self.unsorted), Parsed)) is None:
            starts = [found.end() for found in _BEFORE_A_DOCUMENT.finditer(text)]
            pieces = (text[start:end] for start, end in pairwise([0, *starts, len(text)]))
            each_by_itself = (manifest for piece in pieces for manifest in self.parsed(piece))
            parsed = _bounded(each_by_itself if starts else self._manifests(text, ()))
            (self.cache.remember if len(text) < _WORTH_KEEPING else self.cache.put)(key, parsed)
        return parsed

    def _manifests(self, text: bytes, other_samples: Sequence[bytes]) -> Iterator[Manifest]:
        first, *others = (list(_objects(each, self.template, self.watch)) for each in (text, *other_samples))
        for versions in zip(first, *(each for each in others if len(each) == len(first)), strict=True):
            volatile: list[Pointer] = []
            yield manifest(
                masked([version.value for version in versions], volatile),
                self.template,
                unsorted=self.unsorted,
                duplicate_keys=versions[0].duplicate_keys,
                volatile=tuple(volatile),
            )
            self.watch.check()


def _bounded(made: Iterable[Manifest]) -> Parsed:
    """Aliases can make objects larger than their text."""
    found, size = [], 0
    for each in made:
        size += each.size
        confined.LIMITS.check_output(size)
        found.append(each)
    return tuple(found)


def manifest(
    body: dict[str, Any], template: str, namespace: str = "", *, unsorted: bool = False, **details: Any
) -> Manifest:
    """With `unsorted`, the digest ignores the order of list items, lines and words."""
    if not isinstance(body.get("metadata"), dict):
        body = {**body, "metadata": {}}
    json = msgspec.json.encode(body)
    canonical = msgspec.json.encode(orderless(body) if unsorted else body, order="sorted")
    hooks = text(body, "metadata", "annotations", "helm.sh/hook").replace(",", " ").split()
    return Manifest(
        api_version=text(body, "apiVersion"),
        kind=text(body, "kind"),
        namespace=text(body, "metadata", "namespace") or namespace,
        name=str(body["metadata"].get("name") or ""),
        template=template,
        digest=hashlib.sha256(canonical).hexdigest()[:32],
        size=len(json),
        stored=min(json, zlib.compress(json, 1), key=len) if len(json) > _WORTH_COMPRESSING else json,
        hooks=tuple(hooks),
        serves=tuple(served(body)),
        **details,
    )


def _objects(rendered: bytes, template: str, watch: Stopwatch) -> Iterator[Document]:
    try:
        for document in documents(rendered):
            watch.check()
            body = document.value
            if text(body, "kind").endswith("List") and isinstance(body.get("items"), list):
                for index, item in mappings(body, "items"):
                    inside = [each[2:] for each in document.duplicate_keys if each[:2] == ("items", index)]
                    yield Document(item, tuple(inside))
            elif text(body, "kind") and text(body, "apiVersion"):
                yield document
            elif body:
                raise BrokenChartError(
                    "it renders a document with no `apiVersion` or `kind`", Location(template)
                )
    except YamlError as error:
        raise BrokenChartError(f"the output is not valid YAML: {error.problem}", Location(template)) from None


def served(body: Any) -> Iterator[Api]:
    group = text(body, "spec", "group")
    if text(body, "kind") == "CustomResourceDefinition":
        kind, plural = (text(body, "spec", "names", key) for key in ("kind", "plural"))
        for _, version in mappings(body, "spec", "versions"):
            if version.get("served"):
                yield Api(group, text(version, "name"), kind, plural, dig(body, "spec", "scope") != "Cluster")
    elif text(body, "kind") == "APIService":
        yield Api(group, text(body, "spec", "version"))
