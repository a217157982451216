"""A picture of the changed edges among their neighbours."""

from bot.reports.escape import mermaid_label
from rules.report import Changes

MOST_EDGES = 40
_ARROWS = {"added": "== new ==>", "removed": "-. removed .->", "unchanged": "-->"}
_COLOURS = {"added": "#2da44e", "removed": "#cf222e"}


def picture(changes: Changes) -> str:
    edges = (*changes.edges, *changes.neighbourhood)[:MOST_EDGES]
    names = dict.fromkeys(name for edge in edges for name in (edge.source, edge.target))
    ids = {name: f"n{number}" for number, name in enumerate(names)}
    lines = [f"{node}[{mermaid_label(name)}]" for name, node in ids.items()]
    lines += [f"{ids[edge.source]} {_ARROWS[edge.change]} {ids[edge.target]}" for edge in edges]
    for change, colour in _COLOURS.items():
        if numbers := [str(number) for number, edge in enumerate(edges) if edge.change == change]:
            lines.append(f"linkStyle {','.join(numbers)} stroke:{colour}")
    return "\n  ".join(["flowchart LR", *lines])
