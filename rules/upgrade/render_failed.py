"""A chart renders for a fresh install, but not as an upgrade over the base.

`lookup` then finds the base's objects, and `.Release.IsUpgrade` is true. It is a warning where the
chart may have missed something that only a real cluster has, such as an object's `status`.

Fails:

    {{ if lookup "apps/v1" "Deployment" .Release.Namespace "dashboard" }}
    {{ fail "remove the old Deployment first" }}
    {{ end }}

Passes: the same, with a migration that deletes or patches the object that the chart looks up.
"""

from collections.abc import Iterator

from rules.model.api import Api
from rules.model.release import Cause, Lookup, Release
from rules.rule import Level
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import Action, Hazard, Need, Remedy, Target, instance_of
from rules.upgrade.schemas import EACH
from rules.upgrade.step import Step
from rules.words import quote


@hazard_rule("upgrade/render-failed")
def rule(step: Step) -> Iterator[Hazard]:
    for _, new, (before, after, _, _) in step.releases.values():
        if not (new and after and after.failure) or (before and before.failure):
            continue
        failure = after.failure
        # What the base looked up too is not what this chart newly trips over.
        lookups = [each for each in after.lookups if not before or each not in before.lookups]
        certain = not after.lookups or (failure.cause is Cause.REFUSED and all(e.found for e in lookups))
        remedies = tuple(
            Remedy(action, _target(step, new, lookup))
            for lookup in lookups or after.lookups
            for action in (Action.DELETE, Action.PATCH, Action.KEEP, Action.ADOPT)
            if lookup.found
        )
        level = Level.ERROR if certain and failure.cause is not Cause.UNAVAILABLE else Level.WARNING
        yield Hazard(
            key=(failure.location.path,),
            message=f"The chart does not render in a cluster that runs the base: {quote(failure.reason)}.",
            lead="That stops",
            needs=[Need(f"release {new}", level, remedies)],
            help="Let the template accept what the base installed, or change those objects first.",
            location=failure.location,
            releases=(new,),
        )


def _target(step: Step, release: Release, lookup: Lookup) -> Target:
    group, instance = Api.parse(lookup.api_version).group, instance_of(step.new, release)
    return Target(group, lookup.kind, lookup.namespace, lookup.name or EACH, {}, instance)
