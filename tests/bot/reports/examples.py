"""Reports that are put together by hand."""

from bot.render.manifests import manifest
from rules.model.backport import Backport, Commit, Conflict, Outcome
from rules.model.location import Location
from rules.model.platform import Unchecked
from rules.report import (
    Anchor,
    Changes,
    Edge,
    Finding,
    Graph,
    Ignored,
    ObjectChange,
    ReleaseChange,
    Report,
    Status,
    TolerationChange,
    Waiver,
)
from rules.rule import Level
from rules.words import quote


def finding(**fields):
    defaults = {
        "id": "abc123",
        "rule": "graph/cycle",
        "level": Level.ERROR,
        "status": Status.NEW,
        "message": "`a` waits for `b`.",
        "help": "Cut the edge.",
        "edit": "",
        "patch": None,
        "presets": ("full",),
        "location": Location("charts/a.yaml", line=7),
    }
    return Finding(**defaults | fields)


def report(*findings, **fields):
    return Report(base="b" * 40, head="a" * 40, findings=findings, **fields)


def changed(before, after, kind="ConfigMap", name="settings"):
    """Each side is what the object has besides its kind and name, or None."""
    head = {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}}
    sides = (None if side is None else manifest(head | side, f"templates/{name}") for side in (before, after))
    return ObjectChange("ns/app", *sides, presets=("full",))


def everything(text):
    """A report with every part, and the text in each place that a pull request controls."""
    presets = (text,)
    said = finding(
        message=f"It has {quote(text)}. {text}",
        help=f"Drop {quote(text)}.",
        edit=f"a: {text}",
        presets=presets,
        location=Location(text, line=1),
        anchor=Anchor(text, 1, True, f"a: {text}"),
    )
    others = {"message": f"It has {quote(text)}.", "location": Location(text)}
    commit = Commit("c" * 40, (), text)
    return report(
        said,
        finding(**others, waiver=Waiver("f", text, text)),
        finding(**others, status=Status.FIXED),
        finding(**others, status=Status.EXISTING),
        changes=Changes(
            releases=(ReleaseChange(text, text, "changed", (text,), presets),),
            edges=(Edge("packages", text, "b", "added", presets),),
            tolerations=(TolerationChange(text, text, (text,), (), presets),),
            identical_presets=presets,
            objects=(changed({"data": {"k": "old"}}, {"data": {"k": text, text: {"k": "v"}}}, name=text),),
            graph=Graph((Edge("packages", "b", "c", "unchanged"),), frozenset([text])),
        ),
        backports=(
            Backport(
                target=text,
                outcome=Outcome.CONFLICT,
                stopped_at=commit,
                conflicts=(Conflict(text, "content"),),
                prerequisites=(commit,),
                commands=(f"git cherry-pick {text}",),
                findings=(said,),
            ),
        ),
        unchecked=(Unchecked(text, text),),
        conflicts=(text,),
        ignored=(Ignored(said, text),),
    )
