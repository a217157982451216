"""Weighs a report's findings as the repository asks, and gives each a place in the pull request."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from msgspec.structs import replace

from bot.anchors import Anchors
from bot.compare import Comparison
from bot.git.tree import within
from bot.layouts.platform import layout_of
from bot.pointers import yaml_line
from bot.profiles import CONFIG_FILE, load_profile
from bot.profiles.config import ConfigError
from rules.model.location import Location
from rules.model.profile import Profile
from rules.model.profile.review import Ignore, ReviewProfile
from rules.policy import config
from rules.report import Finding, Ignored, Report, Status, Waiver
from rules.rule import Level


def finish(report: Report, comparison: Comparison, head: str, waivers: Iterable[Waiver] = ()) -> Report:
    """`head` is the commit that was read, which for a work tree is not the one that the report names."""
    report = weighed(report, comparison.profile)
    anchors = Anchors(comparison.tip, comparison.new, head)
    by_fingerprint = {waiver.fingerprint: waiver for waiver in waivers}

    def waived(finding: Finding) -> Finding:
        new = finding.status is Status.NEW
        return replace(finding, waiver=by_fingerprint.get(finding.fingerprint)) if new else finding

    return replace(
        report,
        findings=tuple(
            waived(replace(each, anchor=anchors.of(each))) if each.status is Status.NEW else each
            for each in (*_config_findings(comparison), *report.findings)
        ),
        backports=tuple(
            replace(each, findings=tuple(map(waived, each.findings))) for each in report.backports
        ),
    )


def weighed(report: Report, profile: Profile) -> Report:
    """With the levels, the ignores and the advisory mode applied. An audit needs no more."""
    settings, ignored = profile.review, []

    def kept(findings: Iterable[Finding]) -> tuple[Finding, ...]:
        rest = []
        for finding in (_levelled(each, settings) for each in findings):
            if ignore := next((each for each in settings.ignore if _matches(each, finding)), None):
                ignored.append(Ignored(finding, ignore.reason))
            else:
                rest.append(finding)
        return tuple(sorted(rest, key=lambda each: (list(Status).index(each.status), -each.level)))

    findings = kept(report.findings)
    backports = tuple(replace(each, findings=kept(each.findings)) for each in report.backports)
    new = {each.finding.fingerprint: each for each in ignored if each.finding.status is Status.NEW}
    return replace(
        report,
        findings=findings,
        backports=backports,
        ignored=tuple(new.values()),
        advisory=settings.advisory,
    )


def _levelled(finding: Finding, settings: ReviewProfile) -> Finding:
    levels = [level for pattern, level in settings.levels.items() if fnmatchcase(finding.rule, pattern)]
    return replace(finding, level=Level[levels[-1].upper()]) if levels else finding


def _matches(ignore: Ignore, finding: Finding) -> bool:
    path = finding.location.path if finding.location else ""
    in_path = fnmatchcase(path, ignore.path) or within(path, ignore.path.rstrip("/"))
    return (
        fnmatchcase(finding.rule, ignore.rule)
        and ignore.id in ("", finding.id)
        and (in_path or not ignore.path)
    )


def _config_findings(comparison: Comparison) -> list[Finding]:
    old, new, profile = comparison.old, comparison.new, comparison.profile
    if new.fingerprint(CONFIG_FILE) != old.fingerprint(CONFIG_FILE):
        try:
            profile = load_profile(new)
        except ConfigError as error:
            return [config.finding(Location(CONFIG_FILE, line=error.line), error.problem)]
    # A preset is also lost when the file that it starts from is renamed.
    for name, why in layout_of(new, profile).lost_presets().items():
        if name not in layout_of(old, comparison.profile).lost_presets():
            line = yaml_line(new.read(CONFIG_FILE), ("review", "presets", name, "from")) or 1
            return [config.finding(Location(CONFIG_FILE, line=line), why)]
    return []
