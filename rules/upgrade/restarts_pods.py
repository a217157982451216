"""A pod template differs at each render, so every upgrade restarts the pods.

A value that `lookup` keeps from one upgrade to the next does not count.

Fails, in a pod template:

    annotations:
      rollme: {{ randAlphaNum 8 }}

Passes:

    annotations:
      checksum: {{ toJson .Values | sha256sum }}
"""

from collections.abc import Iterator

from rules.model.change import Change
from rules.model.location import Pointer, dotted
from rules.model.manifest import Manifest
from rules.model.release import Render
from rules.rule import Level, Problem, Victims, change_rule
from rules.upgrade.step import steps
from rules.words import quote


@change_rule("upgrade/restarts-pods")
def rule(change: Change) -> Iterator[Problem]:
    for step in steps(change):
        for old, new, rehearsal in step.releases.values():
            known = {(each.template, at) for each, at in _restless(old.render)} if old else set()
            for manifest, pointer in _restless(rehearsal.again or new.render) if new else ():
                if new and (manifest.template, pointer) not in known:
                    yield Problem(
                        key=(new.key,),
                        level=Level.WARNING,
                        message=f"In {quote(new)}, {quote(dotted(pointer))} differs at each render.",
                        help="Derive it from the values, or keep it in a Secret and read that with `lookup`.",
                        location=manifest.at(*pointer),
                        victims=Victims("Every upgrade restarts the pods of", (str(manifest),)),
                        releases=(new.key,),
                        preset=step.new,
                    )


def _restless(render: Render) -> Iterator[tuple[Manifest, Pointer]]:
    for manifest in render.objects:
        if manifest.group == "apps" and not manifest.hooks:
            fields = [each for each in manifest.volatile if each[:2] == ("spec", "template")]
            yield from ((manifest, pointer) for pointer in fields[:1])
