"""The findings as SARIF 2.1.0, for code scanning and editors."""

from json import dumps
from typing import Any
from urllib.parse import quote

from bot.reports.escape import printable, prose
from rules.catalog import RULES
from rules.report import Finding, Report, Status

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# Code scanning refuses a result with no file, so one that has none stands at the repository's root.
_NOWHERE = "."


def sarif(report: Report) -> str:
    """A fixed finding is left out, which is how code scanning learns that it is gone."""
    results = [_result(each) for each in report.findings if each.status is not Status.FIXED]
    results += [_result(each, reason) for each, reason in report.ignored]
    notifications = [
        {"level": "warning", "message": _message(f"Not checked: `{what}`: `{why}`")}
        for what, why in report.unchecked
    ]
    run = {
        "tool": {"driver": {"name": "cozybot", "rules": _rules({each["ruleId"] for each in results})}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": results,
        "properties": {"conclusion": report.conclusion, "base": report.base, "head": report.head},
    }
    return dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rules(ids: set[str]) -> list[dict[str, Any]]:
    return [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.page.strip().partition("\n")[0]},
            "help": {"text": rule.page, "markdown": rule.page},
        }
        for rule in RULES
        if rule.id in ids
    ]


def _result(finding: Finding, ignored_for: str = "") -> dict[str, Any]:
    location = finding.location
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": str(finding.level),
        "baselineState": "new" if finding.status is Status.NEW else "unchanged",
        "message": _message(f"{finding.message} {finding.help}"),
        "locations": [_location(location.path, location.line) if location else _location(_NOWHERE, None)],
        "partialFingerprints": {"cozybot/v1": finding.id},
        "properties": {"presets": finding.presets},
    }
    if reason := (finding.waiver.reason if finding.waiver else ignored_for):
        result["suppressions"] = [{"kind": "external", "justification": printable(reason)}]
    if (anchor := finding.anchor) and anchor.suggestion:
        replacement = {
            "deletedRegion": {"startLine": anchor.line},
            "insertedContent": {"text": anchor.suggestion},
        }
        change = {"artifactLocation": {"uri": quote(anchor.path)}, "replacements": [replacement]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _location(path: str, line: int | None) -> dict[str, Any]:
    return {
        "physicalLocation": {"artifactLocation": {"uri": quote(path)}, "region": {"startLine": line or 1}}
    }


def _message(text: str) -> dict[str, str]:
    """Even plain text has syntax in SARIF: brackets make a link, and braces a placeholder."""
    plain = printable(text).translate({ord(each): f"\\{each}" for each in "\\[]"})
    forms = {"text": plain, "markdown": prose(text)}
    return {name: each.replace("{", "{{").replace("}", "}}") for name, each in forms.items()}
