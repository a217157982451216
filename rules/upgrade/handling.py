"""Turns a hazard into a note where a script handles it, and into a request for one where none does."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps

from rules.model.change import Change
from rules.model.release import Role
from rules.rule import Level, Problem, Rule, Victims, change_rule
from rules.upgrade.handler import Handler
from rules.upgrade.handlers import hook_handlers, migration_handlers, new_migrations
from rules.upgrade.hazard import Action, Hazard, Need
from rules.upgrade.siblings import by_chart
from rules.upgrade.skeleton import skeleton
from rules.upgrade.step import Step, steps
from rules.words import quote

BY_HAND = (
    "Do that by hand before the merge, after `flux suspend` of its Kustomization. To keep an object, "
    "annotate it with `kustomize.toolkit.fluxcd.io/prune=disabled`, or with `helm.sh/resource-policy=keep` "
    "if a chart renders it."
)
Finder = Callable[[Step], Iterable[Hazard]]


def hazard_rule(rule_id: str, *, once_per_chart: bool = False) -> Callable[[Finder], Rule]:
    """A rule that names hazards, once for each preset, and leaves the verdict to this module."""

    def decorate(find: Finder) -> Rule:
        @wraps(find)
        def check(change: Change) -> Iterator[Problem]:
            hazards = [(step, hazard) for step in steps(change) for hazard in find(step)]
            return judged(change, by_chart(hazards) if once_per_chart else hazards)

        return change_rule(rule_id)(check)

    return decorate


def judged(change: Change, hazards: list[tuple[Step, Hazard]]) -> Iterator[Problem]:
    migrations = list(migration_handlers(change)) if hazards else []
    plain = {(each.key, need.subject) for step, each in hazards if not step.new.option for need in each.needs}
    for step, hazard in hazards:
        # A migration runs in the management cluster, and cannot reach a tenant's.
        handlers = [*(() if hazard.releases[0].remote else migrations), *hook_handlers(step, hazard.releases)]
        needs: dict[str | None, list[Need]] = {}
        for need in hazard.needs:
            if not (step.new.option and (hazard.key, need.subject) in plain):
                needs.setdefault(_handler(need, handlers), []).append(_doubted(need, handlers))
        for handler, own in needs.items():
            yield _handled(step, hazard, own, handler) if handler else _unhandled(change, step, hazard, own)


def _handler(need: Need, handlers: list[Handler]) -> str | None:
    return next((each.name for each in handlers if any(map(each.performs, need.remedies))), None)


def _doubted(need: Need, handlers: list[Handler]) -> Need:
    unsure = need.sign and any(each.is_new and each.performs(need.sign) for each in handlers)
    return need._replace(level=min(need.level, Level.WARNING)) if unsure else need


def _handled(step: Step, hazard: Hazard, needs: list[Need], handler: str) -> Problem:
    return Problem(
        key=(*hazard.key, handler),
        level=Level.NOTE,
        message=f"Handled by {handler}. Without it: {hazard.message}",
        help="The script was read and not run, so try it on a cluster that runs the base.",
        location=hazard.location,
        victims=Victims("It covers", tuple(need.subject for need in needs)),
        releases=tuple(release.key for release in hazard.releases),
        preset=step.new,
    )


def _unhandled(change: Change, step: Step, hazard: Hazard, needs: list[Need]) -> Problem:
    needs = sorted(needs, key=lambda need: -need.level)
    level = needs[0].level
    if hazard.releases[0].role is Role.SPARE:
        level = min(level, Level.WARNING)
    where, edit = _script(change, hazard, needs) if level > Level.NOTE else ("", "")
    return Problem(
        key=hazard.key,
        level=level,
        message=hazard.message,
        help=f"{hazard.help} {where}".strip(),
        edit=f"{hazard.patch.location.pointer[-1]}: {hazard.patch.value}" if hazard.patch else edit,
        patch=hazard.patch,
        location=hazard.location,
        victims=Victims(hazard.lead, tuple(need.subject for need in needs)),
        releases=tuple(release.key for release in hazard.releases),
        preset=step.new,
    )


def _script(change: Change, hazard: Hazard, needs: list[Need]) -> tuple[str, str]:
    """Where the remedy belongs, and a skeleton of it."""
    remedies = [need.remedies[0] for need in needs if need.remedies]
    migrations = change.head.migrations
    if not remedies or remedies[0].action is Action.APPLY:
        return "", ""
    if change.head.profile.layout == "flux":
        return BY_HAND, ""
    if hazard.releases[0].remote or not migrations.folder:
        return "That takes a pre-upgrade hook in the chart.", ""
    number = max([*migrations.scripts, *change.upgrade.tip_migrations.scripts], default=0) + 1
    where = f"Do that in a pre-upgrade hook, or add migration {number}"
    if migrations.target_location:
        where += f" and set {quote(change.head.profile.migrations.target_key)} to {number + 1}"
    if added := new_migrations(change):
        where += f". Migration {added[-1]}, which comes with this change, is not seen to do it"
    return f"{where}.", skeleton(change.head, number, remedies)
