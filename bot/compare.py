"""What going from one tree to another would do."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from bot.backports.lines import release_lines
from bot.git.tree import Tree
from bot.layouts.access import Access
from bot.layouts.edits import Edits
from bot.layouts.platform import (
    PlatformBuilder,
    has_platform,
    layout_of,
    platform_inputs,
    unrendered_platform,
)
from bot.layouts.upgrade import simulate_upgrade
from bot.locate import Locator
from bot.render.renderer import Renderer
from rules import engine
from rules.catalog import RULES
from rules.diff import touched_releases
from rules.model.change import Change, PullContext
from rules.model.profile import Profile
from rules.report import Finding, Status


class Comparison(Struct, frozen=True):
    old: Tree
    new: Tree
    # The base's tip. It is `old` unless the branches conflict, and then `old` is where they parted.
    tip: Tree
    profile: Profile
    renderer: Renderer
    access: Access

    def change(self, pull: PullContext) -> Change:
        paths = self.new.repository.changed_paths(self.old.revision, self.new.revision)
        old = layout_of(self.old, self.profile, self.access)
        new = layout_of(self.new, self.profile, self.access, old)
        edits = Edits(paths, old, new)
        if not edits.touch(platform_inputs(self.profile)):
            return Change(unrendered_platform(old), unrendered_platform(new), paths, pull)
        sides = [old, new] if has_platform(self.old, self.profile) else [new]
        builders = new.each(lambda side: PlatformBuilder(side, self.renderer), sides)
        options, skipped = builders[-1].options(edits)
        *base, head = new.each(lambda builder: builder.explored(options, edits), builders)
        head = replace(head, skipped=(*skipped, *head.skipped))
        change = Change(base[0] if base else unrendered_platform(old), head, paths, pull)
        return replace(
            change,
            upgrade=simulate_upgrade(change, self.tip, self.old, self.new, self.renderer),
            lines=release_lines(change, self.new.repository),
        )

    def findings(self, change: Change) -> tuple[Finding, ...]:
        return located(engine.judge(RULES, change, touched_releases(change)), self.old, self.new)


def located(findings: Iterable[Finding], old: Tree, new: Tree) -> tuple[Finding, ...]:
    in_old, in_new = Locator(old), Locator(new)
    return tuple(
        replace(each, location=(in_old if each.status is Status.FIXED else in_new).locate(each.location))
        for each in findings
    )
