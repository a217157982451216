"""Renders the head as an upgrade over a cluster that runs the base."""

from bot.git.tree import Tree
from bot.render.renderer import Renderer
from rules.model.change import Change
from rules.model.upgrade import Upgrade


def simulate_upgrade(change: Change, tip: Tree, old: Tree, new: Tree, renderer: Renderer) -> Upgrade:
    return Upgrade()
