"""Runs every rule, and gives each finding its line."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.compare import Comparison
from bot.git.tree import Tree
from bot.locate import Locator
from rules import engine
from rules.catalog import RULES
from rules.diff import touched_releases
from rules.model.change import Change
from rules.model.platform import Platform
from rules.report import Finding, Status


def of_change(change: Change, comparison: Comparison) -> tuple[Finding, ...]:
    findings = engine.judge(RULES, change, touched_releases(change))
    # If Helm could not run, that is no crash of the rule which happened to wait for it.
    change.upgrade.rehearsals()
    return located(findings, comparison.old, comparison.new)


def of_platform(platform: Platform, tree: Tree) -> tuple[Finding, ...]:
    return located(engine.audit(RULES, platform), tree, tree)


def located(findings: Iterable[Finding], old: Tree, new: Tree) -> tuple[Finding, ...]:
    in_old, in_new = Locator(old), Locator(new)
    return tuple(
        replace(each, location=(in_old if each.status is Status.FIXED else in_new).locate(each.location))
        for each in findings
    )
