"""A chart takes more time or memory, or renders more, than cozybot allows.

The limits are far above what a real chart needs, so this is nearly always a template that never
ends. It blocks even where the base hits the limit too, since other charts may have been skipped.

Fails:

    {{- range until 100000 }}{{ range until 100000 }}x{{ end }}{{ end }}

Passes:

    {{- range until 3 }}x{{ end }}
"""

from collections.abc import Iterator

from rules.model.release import Cause
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.words import quote


@side_rule("render/limit")
def rule(side: Side) -> Iterator[Problem]:
    if side.is_base:
        return
    # No preset is named, because a finding under an option could not block.
    for preset in side.platform.presets.values():
        for release in preset.judged:
            if (failure := release.failure) and failure.cause is Cause.LIMIT:
                yield Problem(
                    key=(failure.location.path,),
                    level=Level.ERROR,
                    message=f"{quote(failure.location.path)} hit a limit: {failure.reason}.",
                    help="Look for a loop or a recursion that does not end, or for a huge file.",
                    location=failure.location,
                    victims=Victims("That leaves unchecked", (str(release),)),
                )
