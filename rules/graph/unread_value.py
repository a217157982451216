"""The root chart's values have a key that no template reads.

Whoever sets it gets no effect and no error. A mapping that a template passes on whole counts as read
with all that is in it.

Fails, where the templates read `.Values.bundles.catalogue.enabled`:

    bundles:
      catalog: {enabled: false}

Passes:

    bundles:
      catalogue: {enabled: false}
"""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from rules.graph.root_templates import root_templates
from rules.model.location import Location, dotted
from rules.rule import Level, Problem, Side, side_rule
from rules.words import quote

Key = tuple[str, ...]
_ACTION = re.compile(r"\{\{-?(.*?)(?:\}\}|\Z)", re.DOTALL)
# A chain of keys from `.Values`, and the key that `dig`, `get`, `hasKey` or `index` picks after it.
_READ = re.compile(
    r'(?:dig "(?P<dug>[^"]+)" (?:"[^"]*"|\w+) \(?|(?P<indexer>get|hasKey|index) )?'
    r'(?:\$\w*)?\.Values\b(?P<chain>(?:\.\w+)*)(?: "(?P<indexed>[^"]+)")?'
)
# A plain condition looks at a mapping, and not at what is in it.
_TEST = re.compile(r"\s*(else )?if( (and|or|not|[$\w]*\.Values[.\w]*))+\s*-?")


@side_rule("graph/unread-value")
def rule(side: Side) -> Iterator[Problem]:
    platform, root = side.platform, side.platform.profile.root_chart
    if side.change and not any(path.startswith(f"{root}/") for path in side.change.paths):
        return
    charts = [each.root.chart for each in platform.plain_presets if each.root.chart]
    # A subchart or a library reads values too.
    if not charts or platform.files.below(f"{root}/charts"):
        return
    reads = Reads(root_templates(platform))
    for path in dict.fromkeys(path for chart in charts for path in chart.defaults):
        for key in reads.unread(platform.files.values(path)):
            siblings = sorted({each[-1] for each in reads.reached if each and each[:-1] == key[:-1]})
            nearest = get_close_matches(key[-1], siblings, n=1, cutoff=0.8)
            yield Problem(
                key=key,
                level=Level.WARNING,
                message=f"No template of the root chart reads {quote(dotted(key))}, so it has no effect.",
                help=f"Did you mean {quote(dotted((*key[:-1], nearest[0])))}?"
                if nearest
                else "Read it in a template, or remove it.",
                location=Location(path, key),
            )


class Reads:
    def __init__(self, templates: str) -> None:
        self.reached: set[Key] = set()
        self._whole: set[Key] = set()
        for action in _ACTION.findall(templates):
            for read in _READ.finditer(action):
                key = tuple(read["chain"].split(".")[1:])
                self.reached.update(key[:length] for length in range(len(key) + 1))
                if picked := read["dug"] or (read["indexer"] and read["indexed"]):
                    self._whole.add((*key, picked))
                elif not _TEST.fullmatch(action):
                    self._whole.add(key)

    def unread(self, values: dict[str, Any], above: Key = ()) -> Iterator[Key]:
        for name, value in values.items() if above not in self._whole else ():
            if (key := (*above, name)) not in self.reached and key not in self._whole:
                yield key
            elif isinstance(value, dict):
                yield from self.unread(value, key)
