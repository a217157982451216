"""The types that an API server serves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct

# Stands for the kind where only the group and version are known, as for an aggregated API.
ANY_KIND = "*"


class Api(Struct, frozen=True, order=True):
    group: str
    version: str
    kind: str = ANY_KIND
    plural: str = ""
    namespaced: bool = True

    @classmethod
    def parse(cls, text: str) -> "Api":
        """Read `group/version` or `group/version/Kind`, as a chart's capability test spells them."""
        parts = text.split("/")
        kind = parts.pop() if len(parts) > 1 and parts[-1][:1].isupper() else ANY_KIND
        return cls("/".join(parts[:-1]), parts[-1], kind)

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    def covers(self, kind: str) -> bool:
        return ANY_KIND in (kind, self.kind) or kind == self.kind


class ApiSet:
    def __init__(self, apis: Iterable[Api]) -> None:
        self._by_version: dict[tuple[str, str], list[Api]] = defaultdict(list)
        for api in apis:
            self._by_version[api.group, api.version].append(api)

    def __iter__(self) -> Iterator[Api]:
        return chain.from_iterable(self._by_version.values())

    def find(self, api_version: str, kind: str = ANY_KIND) -> Api | None:
        for api in self._of(api_version):
            if api.covers(kind):
                return api
        return None

    def kinds(self, api_version: str) -> set[str]:
        return {api.kind for api in self._of(api_version)} - {ANY_KIND}

    def _of(self, api_version: str) -> Sequence[Api]:
        return self._by_version.get(api_version.rpartition("/")[::2], ())
