"""The check inside a GitHub Actions job, which `deploy/action` runs. It needs no token and no server."""

import os
import sys
from pathlib import Path
from typing import Any

import msgspec

from bot import pipeline
from bot.errors import CozybotError
from bot.reports.annotations import annotation, annotations
from bot.reports.escape import code
from bot.reports.html import html
from bot.reports.json import json
from bot.reports.markdown import markdown
from bot.reports.sarif import sarif
from bot.reports.wording import headline
from rules.model.change import PullContext
from rules.rule import Level

FILES = {"html": html, "json": json, "sarif": sarif}


def main(folder: Path) -> int:
    """Writes the reports into the folder, and keeps renders there. Exit status as for `cozybot check`."""
    try:
        report = pipeline.check(_request(folder / "cache"))
    except CozybotError as error:
        print(annotation(Level.ERROR, str(error), title="cozybot could not check"))
        _append("GITHUB_STEP_SUMMARY", f"## ❌ Could not check\n\n{code(error)}")
        return 2
    _append("GITHUB_STEP_SUMMARY", markdown(report, commands=False))
    _append("GITHUB_OUTPUT", f"conclusion={report.conclusion}")
    for name, formatter in FILES.items():
        (path := folder / f"report.{name}").write_text(formatter(report), encoding="utf-8")
        _append("GITHUB_OUTPUT", f"{name}={path}")
    print(*annotations(report), headline(report), sep="\n")
    return int(report.conclusion == "failure")


def _request(cache_dir: Path) -> pipeline.CheckRequest:
    event = msgspec.json.decode(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes(), type=dict[str, Any])
    if pull := event.get("pull_request"):
        # The event's `base.sha` can be stale, and the checkout has the branch's tip.
        base, head = f"refs/remotes/origin/{pull['base']['ref']}", pull["head"]["sha"]
        labels = tuple(label["name"] for label in pull["labels"])
        context = PullContext(base_branch=pull["base"]["ref"], labels=labels, body=pull["body"] or "")
    elif group := event.get("merge_group"):
        base, head = group["base_sha"], group["head_sha"]
        context = PullContext(base_branch=group["base_ref"].removeprefix("refs/heads/"))
    else:
        raise CozybotError("This action runs on `pull_request` and `merge_group` events only.")
    return pipeline.CheckRequest(repo=Path(), base=base, head=head, pull=context, cache_dir=cache_dir)


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        print(text, file=file)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
