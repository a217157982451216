"""The change leaves `.cozybot.yaml` with a mistake in it.

A pull request is judged by its base's configuration, so the mistake would only show after the merge,
when it stops the review of every other pull request. No level or ignore applies to this rule.
An extra preset whose `from` names no preset is a mistake too, since it would not be checked.

Fails:

    review:
      advisery: true

Passes:

    review:
      advisory: true
"""

from rules.causes import Cause
from rules.model.location import Location
from rules.report import Finding, Status
from rules.rule import Level, Problem, Rule

# Reading YAML is not for rules, so whoever reads the file calls `finding`.
rule = Rule("policy/config", __doc__, lambda _: ())


def finding(location: Location, mistake: str) -> Finding:
    problem = Problem(
        key=(),
        level=Level.ERROR,
        message=f"In `{location.path}`, line {location.line}, {mistake}",
        help="Correct it before the merge. After that, it would affect the check of every pull request.",
        location=location,
    )
    return Cause(rule.id, "config", [problem]).finding(Status.NEW)
