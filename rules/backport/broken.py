"""The backport picks cleanly, but has faults on the target that the change does not have on its base.

After a clean pick every rule runs on the target, before and after. What they find keeps its level under
that backport. Here it is one warning for each target, since it is no reason to block the merge.

Fails, where the target has no such package:

    dependsOn: [acme.gateway-crds]

Passes, where the target has it:

    dependsOn: [acme.certs]
"""

from collections.abc import Iterator

from rules.model.backport import Outcome
from rules.model.change import Change
from rules.report import Status
from rules.rule import Level, Problem, change_rule
from rules.words import count, quote


@change_rule("backport/broken")
def rule(change: Change) -> Iterator[Problem]:
    for backport in change.lines.backports:
        faults = [
            each
            for each in backport.findings
            if each.status is Status.NEW and each.level > Level.NOTE and each.id not in change.lines.reported
        ]
        if backport.outcome is Outcome.CLEAN and faults:
            worst = max(faults, key=lambda each: each.level)
            trouble = "would break it" if worst.level is Level.ERROR else "needs care there"
            others = f" It has {count(len(faults) - 1, 'more finding')} there." if faults[1:] else ""
            yield Problem(
                key=(backport.target,),
                level=Level.WARNING,
                message=f"This picks cleanly onto {quote(backport.target)}, but {trouble}. "
                f"{worst.message}{others}",
                help="Adapt the backport as the findings for this target say, or drop it.",
                location=None,
            )
