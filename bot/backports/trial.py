"""Tries a change that has been judged on its base on the release branches too."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from bot.backports.affected import has_fault
from bot.backports.attempt import attempt
from bot.backports.branches import Branch, Branches
from bot.backports.series import Series, series
from bot.backports.targets import targets
from bot.compare import Comparison
from bot.errors import CozybotError
from bot.findings import located, of_change
from bot.git.repository import Repository
from bot.git.tree import Tree
from bot.layouts.platform import has_platform
from bot.review import weighed
from rules import engine
from rules.backport import CARGO_RULES, OUTCOME_RULES
from rules.model.backport import Backport, Outcome
from rules.model.change import Change, PullContext
from rules.model.lines import ReleaseLines
from rules.model.platform import Unchecked
from rules.report import Report, Status
from rules.rule import Level
from rules.unchecked import unchecked
from rules.words import quote


class Trial(Struct, frozen=True, dict=True):
    comparison: Comparison
    change: Change
    # The verdict on the base.
    report: Report
    # The commit that was read. It is not the report's head where a work tree has uncommitted edits.
    head: str

    def run(self, revisions: Sequence[str]) -> Report:
        """The report with its backports. What goes wrong on a target never changes the verdict."""
        labels = [
            each for each in self.comparison.profile.backports.labels if each in self.change.pull.labels
        ]
        found, untried = targets(self._branches, revisions, labels)
        backports = []
        for target in found:
            try:
                backports.append(self._backport(target))
            except CozybotError as error:
                untried.append(Unchecked(target.name, f"{quote(error)}."))
        affected, unread = ({}, []) if labels else self._affected(found)
        report = replace(self.report, backports=tuple(backports), unchecked=(*self.report.unchecked, *unread))
        # What the repository ignores on a target is not worth a warning on the base.
        shown = weighed(report, self.comparison.profile)
        lines = ReleaseLines(
            backports=shown.backports,
            untried=tuple(untried),
            reported=told_on_the_base(shown),
            affected=affected,
        )
        outcomes = engine.judge(OUTCOME_RULES, replace(self.change, lines=lines), set())
        return replace(report, findings=(*report.findings, *outcomes))

    def _backport(self, target: Branch) -> Backport:
        unsaved = None if self.head == self.report.head else self.head
        backport, tree = attempt(self._repository, target, self._series, unsaved)
        pull = replace(self.change.pull, base_branch=target.name, is_backport=True, added_by_others={})
        if tree:
            try:
                return self._judged(backport, target, tree, pull)
            except CozybotError as error:
                return replace(backport, unchecked=(Unchecked("The platform", str(error)),))
        if backport.outcome is Outcome.ALREADY_APPLIED:
            return backport
        # Whoever finishes the pick by hand will bring what the change brings to the base.
        cargo = engine.judge(CARGO_RULES, replace(self.change, pull=pull), set())
        return replace(backport, findings=located(cargo, self.comparison.old, self.comparison.new))

    def _judged(self, backport: Backport, target: Branch, tree: str, pull: PullContext) -> Backport:
        old = Tree(self._repository, target.commit)
        new = Tree(self._repository, self._repository.commit_tree(tree, target.commit))
        if not has_platform(new, self.comparison.profile):
            raise CozybotError(f"There is no {self.comparison.profile.root_chart}/Chart.yaml there.")
        comparison = replace(self.comparison, old=old, new=new, tip=old)
        change = comparison.change(pull)
        # By the time of the backport, the base has the change's migrations.
        profile = self.comparison.profile.backports
        source = self.change.pull.base_branch or profile.main_branch
        if source in change.lines.newer or not profile.version(source):
            newer = {**change.lines.newer, source: self.change.head.migrations}
            change = replace(change, lines=replace(change.lines, newer=newer))
        findings = tuple(each for each in of_change(change, comparison) if each.status is not Status.EXISTING)
        gaps = tuple(
            each for each in unchecked(change.head, change.base) if each not in self.report.unchecked
        )
        return replace(backport, findings=findings, unchecked=gaps)

    def _affected(self, tried: Sequence[Branch]) -> tuple[dict[str, str | None], list[Unchecked]]:
        profile = self.comparison.profile.backports
        repaired = [each for each in self.report.having(Status.FIXED) if each.level > Level.NOTE]
        if not repaired or profile.version(self.change.pull.base_branch):
            return {}, []
        affected, unread = {}, []
        for branch in self._branches.releases[: profile.maintained]:
            if branch in tried or self._repository.is_ancestor(self.head, branch.commit):
                continue
            try:
                if has_fault(self.comparison, self.change, repaired, branch):
                    affected[branch.name] = self._branches.label_for(branch)
            except CozybotError as error:
                unread.append(Unchecked(f"Whether {branch.name} has the repaired fault", str(error)))
        return affected, unread

    @property
    def _repository(self) -> Repository:
        return self.comparison.new.repository

    @cached_property
    def _branches(self) -> Branches:
        return Branches(self._repository, self.comparison.profile.backports)

    @cached_property
    def _series(self) -> Series:
        return series(self._repository, self.report.base, self.head)


def told_on_the_base(report: Report) -> frozenset[str]:
    """The ids of the base's new findings, except those that are worse on a target."""
    there = [each for backport in report.backports for each in backport.findings if each.status is Status.NEW]
    return frozenset(
        here.id
        for here in report.having(Status.NEW)
        if all(each.level <= here.level for each in there if each.id == here.id)
    )
