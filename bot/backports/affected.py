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
    layout = layout_of(tree, profile)
    # The same edits lead to the same options as those under which the fault was seen.
    edits = Edits(change.paths, layout_of(comparison.old, profile), layout_of(comparison.new, profile))
    # A branch costs a whole render, so only the presets and options that had the fault are tried.
    presets = {name for each in repaired for name in each.presets} & {each.preset for each in layout.setups()}
    builder = PlatformBuilder(layout, comparison.renderer, presets)
    chosen, _ = builder.options(edits)
    platform = builder.explored(chosen, edits, only={option for each in repaired for option in each.options})
    rules = [rule for rule in RULES if any(rule.id == each.rule for each in repaired)]
    return not {each.id for each in repaired}.isdisjoint(each.id for each in engine.audit(rules, platform))
