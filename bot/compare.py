"""What going from one tree to another would do."""

from msgspec import Struct
from msgspec.structs import replace

from bot.backports.lines import release_lines
from bot.git.tree import Tree
from bot.layouts.access import Access
from bot.layouts.edits import Edits
from bot.layouts.layout import Layout
from bot.layouts.platform import (
    Earlier,
    PlatformBuilder,
    has_platform,
    layout_of,
    platform_inputs,
    unrendered_platform,
)
from bot.layouts.records import records_of
from bot.layouts.upgrade import Stage
from bot.render.renderer import Renderer
from rules.diff import summarise
from rules.model.change import Change, PullContext
from rules.model.profile import Profile
from rules.report import Changes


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
        base, head = self._installed(old, new, edits)
        # Upgrades render while the options do, and then while the first rules run.
        stage = Stage(self.old, self.new, edits, self.renderer)
        stage.start(base.presets if base else {}, head.presets)
        options, skipped = head.options(edits)
        before, after = new.each(
            lambda side: side.explored(options, edits) if side else unrendered_platform(old), [base, head]
        )
        change = Change(before, replace(after, skipped=(*skipped, *after.skipped)), paths, pull)
        return replace(
            change, upgrade=stage.upgrade(change, self.tip), lines=release_lines(change, self.new.repository)
        )

    def summary(self, change: Change) -> Changes:
        if change.head.presets:
            return summarise(change)
        # A change that touches nothing of the platform renders nothing.
        return Changes(
            identical_presets=tuple(each.preset for each in layout_of(self.new, self.profile).setups())
        )

    def _installed(
        self, old: Layout, new: Layout, edits: Edits
    ) -> tuple[PlatformBuilder | None, PlatformBuilder]:
        if not has_platform(self.old, self.profile):
            return None, PlatformBuilder(new, self.renderer)
        if all(records_of(old, self.renderer).values()):
            base = PlatformBuilder(old, self.renderer)
            return base, PlatformBuilder(new, self.renderer, earlier=Earlier(base, edits))
        base, head = new.each(lambda side: PlatformBuilder(side, self.renderer), [old, new])
        return base, head
