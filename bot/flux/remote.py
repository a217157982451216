"""A chart that is published somewhere."""

import re
from typing import NamedTuple

_EXACT = re.compile(r"v?\d+\.\d+\.\d+([-+][\w.+-]*)?")


def host_of(url: str) -> str:
    """With its port. Empty for a URL that parsers could read in different ways."""
    found = re.match(r"(?:oci|https?)://((?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::\d+)?)(?:/|\Z)", url)
    return found[1].lower() if found else ""


class RemoteChart(NamedTuple):
    url: str
    # Empty where the URL ends with it.
    name: str = ""
    # A version or a range of them, or else a tag or a digest.
    version: str = ""
    tag: str = ""
    insecure: bool = False

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def is_pinned(self) -> bool:
        return self.tag.startswith("sha256:") or bool(_EXACT.fullmatch(self.tag or self.version))

    def __str__(self) -> str:
        return f"{self.url}/{self.name}".rstrip("/") + f" {self.tag or self.version}".rstrip()
