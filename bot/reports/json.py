"""The report for programs. Its keys are a promise: add to them, never rename."""

from json import dumps
from typing import Any

from msgspec.structs import asdict

from bot.reports.backports import backports_json
from rules.report import Finding, Report


def json(report: Report) -> str:
    changes = report.changes
    document = {
        "version": 1,
        "conclusion": report.conclusion,
        "base": report.base,
        "head": report.head,
        "conflicts": report.conflicts,
        "findings": [finding_json(finding) for finding in report.findings],
        "changes": {
            "releases": [asdict(each) for each in changes.releases],
            "edges": [asdict(each) for each in changes.edges],
            "tolerations": [asdict(each) for each in changes.tolerations],
            "identical_presets": changes.identical_presets,
        },
        "backports": backports_json(report.backports, finding_json),
        "advisory": report.advisory,
        "ignored": [{**finding_json(finding), "reason": reason} for finding, reason in report.ignored],
        "unchecked": [each._asdict() for each in report.unchecked],
    }
    return dumps(document, indent=2) + "\n"


def finding_json(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.id,
        "rule": finding.rule,
        "level": str(finding.level),
        "status": finding.status,
        "message": finding.message,
        "help": f"{finding.help}\n\n{finding.edit}" if finding.edit else finding.help,
        "presets": finding.presets,
        "path": finding.location and finding.location.path,
        "line": finding.location and finding.location.line,
        "waiver": finding.waiver and {"by": finding.waiver.by, "reason": finding.waiver.reason},
    }
