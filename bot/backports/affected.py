"""Finds the release branches that have a fault which a change repairs."""

from collections.abc import Sequence

from bot.backports.branches import Branch
from bot.compare import Comparison
from bot.git.tree import Tree
from bot.layouts.edits import Edits
from bot.layouts.platform import PlatformBuilder, has_platform, layout_of
from rules import engine
from rules.catalog import RULES
from rules.model.change import Change
from rules.report import Finding


def has_fault(comparison: Comparison, change: Change, repaired: Sequence[Finding], branch: Branch) -> bool:
    profile = comparison.profile
    tree = Tree(comparison.new.repository, branch.commit)
    if not has_platform(tree, profile):
        return False
    # The same edits lead to the same options as those under which the fault was seen.
    edits = Edits(change.paths, layout_of(comparison.old, profile), layout_of(comparison.new, profile))
    builder = PlatformBuilder(layout_of(tree, profile), comparison.renderer)
    platform = builder.explored(*builder.options(edits), edits)
    rules = [rule for rule in RULES if any(rule.id == each.rule for each in repaired)]
    return not {each.id for each in repaired}.isdisjoint(each.id for each in engine.audit(rules, platform))
