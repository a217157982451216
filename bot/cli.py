"""The command line. Exit status: 0 passes, 1 has blocking findings, 2 could not check."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_cache_path

from bot import pipeline
from bot.errors import CozybotError
from bot.reports.escape import printable
from bot.reports.rendered import rendered_json, rendered_yaml
from bot.setup.commands import app as setup_commands
from bot.tuning import tune_for_checks
from rules.model.change import PullContext
from rules.model.release import Role
from rules.report import Report
from rules.unchecked import unchecked

app = typer.Typer(
    help="Says before the merge whether a change would hang an install or break an upgrade.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    SARIF = "sarif"
    HTML = "html"


class ReplayFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


class RenderFormat(StrEnum):
    YAML = "yaml"
    JSON = "json"


DEFAULT_CACHE = user_cache_path("cozybot") / "results"

Repo = Annotated[
    Path, typer.Option(metavar="DIR", help="A work tree or a bare repository. It is never modified.")
]
Revision = Annotated[
    str | None, typer.Option(metavar="REV", help="Without it, the work tree with its uncommitted edits.")
]
CacheDir = Annotated[Path, typer.Option(metavar="DIR", help="Where renders are kept. Safe to delete.")]
Offline = Annotated[bool, typer.Option("--offline", help="Download nothing, not even Helm.")]
Format = Annotated[ReportFormat, typer.Option("--format", help="How to print the report.")]


@app.command()
def check(
    base: Annotated[str, typer.Option(metavar="REV", help="The branch or commit to merge into.")],
    head: Revision = None,
    repo: Repo = Path(),
    base_branch: Annotated[
        str | None, typer.Option(metavar="NAME", help="The branch, when --base is a commit id.")
    ] = None,
    backport: Annotated[
        list[str] | None, typer.Option(metavar="REV", help="Also try the change on this branch. Repeatable.")
    ] = None,
    label: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A label of the pull request. Repeatable.")
    ] = None,
    body_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The description of the pull request.")
    ] = None,
    output: Format = ReportFormat.TEXT,
    cache_dir: CacheDir = DEFAULT_CACHE,
    offline: Offline = False,
) -> None:
    """Report what merging the head into the base would break."""
    body = body_file.read_text(encoding="utf-8-sig", errors="replace") if body_file else None
    with _progress() as progress:
        report = pipeline.check(
            pipeline.CheckRequest(
                repo=repo,
                base=base,
                head=head,
                pull=PullContext(base_branch=base_branch, labels=tuple(label or ()), body=body),
                backports=tuple(backport or ()),
                cache_dir=cache_dir,
                offline=offline,
                progress=progress,
            )
        )
    _finish(report, output)


@app.command()
def audit(
    rev: Revision = None,
    repo: Repo = Path(),
    output: Format = ReportFormat.TEXT,
    cache_dir: CacheDir = DEFAULT_CACHE,
    offline: Offline = False,
) -> None:
    """List every finding at one commit."""
    with _progress() as progress:
        report = pipeline.audit(
            pipeline.Request(repo=repo, head=rev, cache_dir=cache_dir, offline=offline, progress=progress)
        )
    _finish(report, output)


@app.command()
def render(
    rev: Revision = None,
    repo: Repo = Path(),
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="Only this preset.")] = None,
    output: Annotated[
        RenderFormat, typer.Option("--format", help="How to print the objects.")
    ] = RenderFormat.YAML,
    cache_dir: CacheDir = DEFAULT_CACHE,
    offline: Offline = False,
) -> None:
    """Print the objects that a cluster would run. Secret values are hidden."""
    with _progress() as progress:
        request = pipeline.Request(
            repo=repo, head=rev, cache_dir=cache_dir, offline=offline, progress=progress
        )
        platform = pipeline.render(request, preset)
    sys.stdout.writelines(
        rendered_yaml(platform) if output is RenderFormat.YAML else [rendered_json(platform)]
    )
    for what, why in unchecked(platform):
        typer.echo(printable(f"cozybot: {what}: {why}"), err=True)
    releases = (release for each in platform.presets.values() for release in each.releases.values())
    raise typer.Exit(any(each.failure and each.role in (Role.ROOT, Role.INSTALLED) for each in releases))


@app.command()
def replay(
    revisions: Annotated[
        str, typer.Argument(metavar="RANGE", help="The merges to review, such as v1.4.0..main.")
    ],
    repo: Repo = Path(),
    output: Annotated[
        ReplayFormat, typer.Option("--format", help="How to print the summary.")
    ] = ReplayFormat.TEXT,
    cache_dir: CacheDir = DEFAULT_CACHE,
    offline: Offline = False,
) -> None:
    """Review past merges, and sum up what a required check would have blocked."""
    from rich.console import Console
    from rich.progress import track

    from bot import replay as past
    from bot.reports.replay import replay_json, replay_text

    history = past.merges(repo, revisions)
    reviews = past.replay(pipeline.Request(repo=repo, cache_dir=cache_dir, offline=offline), history)
    console = Console(stderr=True)
    replayed = list(
        track(reviews, "Reviewing", len(history), console=console, disable=not sys.stderr.isatty())
    )
    typer.echo((replay_json if output is ReplayFormat.JSON else replay_text)(replayed), nl=False)
    raise typer.Exit(2 if any(each.error for each in replayed) else 0)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Run the GitHub App. Its settings come from COZYBOT_* variables."""
    from bot.server import main as server

    server.serve(host, port)


app.add_typer(setup_commands)


def main() -> None:
    tune_for_checks()
    # Git sets these for its hooks, where they would override --repo.
    for name in "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR":
        os.environ.pop(name, None)
    try:
        app()
    except (CozybotError, OSError) as error:
        typer.echo(printable(f"cozybot: {error}"), err=True)
        sys.exit(2)
    except Exception:  # Python's own status for a crash is 1, which would read as a verdict
        traceback.print_exc()
        sys.exit(2)


def _finish(report: Report, output: ReportFormat) -> None:
    # Each format is a module with a function of its name. Importing only one keeps the start quick.
    formatter = getattr(import_module(f"bot.reports.{output}"), output)
    typer.echo(formatter(report), nl=False)
    raise typer.Exit(report.conclusion == "failure")


@contextmanager
def _progress() -> Iterator[pipeline.Progress]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Reading the repository") as status:
        yield lambda message: status.update(Text(printable(message)))
