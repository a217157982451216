"""Gets a chart's archive from an OCI registry or a Helm repository, without credentials."""

import hashlib
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode, urljoin

import msgspec
from semantic_version import NpmSpec, Version

from bot.flux.errors import UnavailableError
from bot.flux.http import Answer, Http
from bot.flux.remote import RemoteChart
from bot.render.cache import Cache, digest
from bot.yaml11 import YamlError, load_values
from rules.model.fields import mapping, sequence
from rules.model.manifest import mappings, text

MOST_PAGES = 20
_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
_CHART = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
# By a chart's name and version: its URL and digest.
Index = dict[str, dict[str, tuple[str, str]]]


class Registries:
    def __init__(self, http: Http, results: Cache) -> None:
        self._http, self._cache = http, results
        self._tokens: dict[str, str] = {}
        self._index = cache(self._read_index)

    def fetch(self, chart: RemoteChart) -> str:
        """The key under which the cache now has the archive. Raises UnavailableError."""
        if chart.url.startswith("oci://"):
            return self._from_registry(chart)
        versions = self._index(chart.url).get(chart.name, {})
        url, checksum = versions[chart.version if chart.version in versions else newest(versions, chart)]
        return self._archive(checksum, lambda: self._http.get(urljoin(f"{chart.url}/", url)), chart)

    def _read_index(self, url: str) -> Index:
        body = _body(self._http.get(f"{url}/index.yaml"), url)
        # A large index takes seconds to parse.
        if (index := self._cache.get(key := digest("chart index", body), Index)) is None:
            try:
                entries = mapping(load_values(body), "entries")
            except YamlError:
                raise UnavailableError(f"{url} has no readable index") from None
            index = {
                name: {
                    str(each.get("version")): (text(each, "urls", 0), text(each, "digest"))
                    for _, each in mappings(versions)
                }
                for name, versions in entries.items()
            }
            self._cache.put(key, index)
        return index

    def _from_registry(self, chart: RemoteChart) -> str:
        path = f"{chart.url}/{chart.name}".removeprefix("oci://").strip("/").partition("/")[2]
        host = "registry-1.docker.io" if chart.host == "docker.io" else chart.host
        base = f"{'http' if chart.insecure else 'https'}://{host}/v2/{quote(path)}"
        # A tag cannot have a plus sign, so Helm writes an underscore.
        tag = (chart.tag or (chart.version if chart.is_pinned else newest(self._tags(base), chart))).replace(
            "+", "_"
        )
        body = _body(self._authorised(base, f"{base}/manifests/{quote(tag, safe=':')}"), chart)
        if tag.startswith("sha256:"):
            _verify(body, tag, chart)
        layers = [each for _, each in mappings(_json(body), "layers") if each.get("mediaType") == _CHART]
        if not (checksum := text(layers, 0, "digest")):
            raise UnavailableError(f"{chart} is not a Helm chart")
        url = f"{base}/blobs/{quote(checksum, safe=':')}"
        return self._archive(checksum, lambda: self._authorised(base, url), chart)

    def _tags(self, base: str) -> list[str]:
        tags, url = [], f"{base}/tags/list"
        for _ in range(MOST_PAGES):
            answer = self._authorised(base, url)
            listed = sequence(_json(_body(answer, base)), "tags")
            tags += [str(each).replace("_", "+") for each in listed]
            if not (following := re.match(r"<[^>?]*(\?[^>]*)>", answer.headers.get("Link", ""))):
                return tags
            url = f"{base}/tags/list{following[1]}"
        raise UnavailableError(f"{base} has over {MOST_PAGES} pages of tags")

    def _authorised(self, base: str, url: str) -> Answer:
        """Even a public registry wants a token, which its realm gives to anybody."""

        def get() -> Answer:
            token = {"Authorization": f"Bearer {self._tokens[base]}"} if base in self._tokens else {}
            return self._http.get(url, {"Accept": f"{_MANIFEST}, application/json", **token})

        answer = get()
        challenge = dict(re.findall(r'(\w+)="([^"]*)"', answer.headers.get("WWW-Authenticate", "")))
        if answer.status != 401 or not (realm := challenge.pop("realm", "")).startswith("http"):
            return answer
        asked = urlencode({key: challenge[key] for key in ("service", "scope") if key in challenge})
        granted = _json(_body(self._http.get(f"{realm}{'&' if '?' in realm else '?'}{asked}"), base))
        self._tokens[base] = text(granted, "token") or text(granted, "access_token")
        return get()

    def _archive(self, checksum: str, download: Callable[[], Answer], chart: RemoteChart) -> str:
        if self._cache.get(key := digest("chart", checksum.removeprefix("sha256:")), bytes) is None:
            body = _body(download(), chart)
            self._cache.put(key := digest("chart", _verify(body, checksum, chart)), body)
        return key


def newest(versions: Iterable[str], chart: RemoteChart) -> str:
    """Helm's ranges are npm's, with commas and spaces allowed."""
    wanted = re.sub(r"(?<=[<>=~^])\s+|(?<![\w.-])v(?=\d)", "", chart.version.replace(",", " "))
    parsed = {}
    for each in versions:
        with suppress(ValueError):
            parsed[Version.coerce(each.removeprefix("v"))] = each
    with suppress(ValueError):
        if best := NpmSpec(" ".join(wanted.split()) or "*").select(parsed):
            return parsed[best]
    raise UnavailableError(f"no version of {chart} is published")


def _body(answer: Answer, what: object) -> bytes:
    if answer.status != 200:
        raise UnavailableError(f"the request for {what} is answered with status {answer.status}")
    return answer.body


def _json(body: bytes) -> Any:
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(body)
    return None


def _verify(body: bytes, checksum: str, chart: RemoteChart) -> str:
    actual = hashlib.sha256(body).hexdigest()
    if checksum.removeprefix("sha256:") not in ("", actual):
        raise UnavailableError(f"{chart} does not match its digest")
    return actual
