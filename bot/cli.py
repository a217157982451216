"""The command line. Exit status: 0 passes, 1 has blocking findings, 2 could not check."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import click
from platformdirs import user_cache_path

from bot import pipeline
from bot.errors import CozybotError
from bot.reports.escape import printable
from bot.setup.commands import doctor, setup
from rules.model.change import PullContext
from rules.model.release import Role
from rules.report import Report
from rules.unchecked import unchecked

DEFAULT_CACHE = user_cache_path("cozybot") / "results"
Command = TypeVar("Command", bound=Callable[..., None])


@click.group(commands=[setup, doctor], context_settings={"show_default": True, "max_content_width": 110})
def app() -> None:
    """Says before the merge whether a change would hang an install or break an upgrade."""


def _reads_a_repository(*formats: str) -> Callable[[Command], Command]:
    """The options that all these commands have. The first format is the default."""
    path = click.Path(path_type=Path, readable=False)
    options = (
        click.option(
            "--repo",
            metavar="DIR",
            type=path,
            default=".",
            help="A work tree or a bare repository. It is never modified.",
        ),
        click.option(
            "--format", "output", type=click.Choice(formats), default=formats[0], help="How to print."
        ),
        click.option(
            "--cache-dir",
            metavar="DIR",
            type=path,
            default=DEFAULT_CACHE,
            help="Where renders are kept. Safe to delete.",
        ),
        click.option("--offline", is_flag=True, help="Download nothing, not even Helm."),
    )
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


_REPORTS = ("text", "json", "markdown", "sarif", "html")
_WORK_TREE = "Without it, the work tree with its uncommitted edits."


@app.command()
@click.option("--base", metavar="REV", required=True, help="The branch or commit to merge into.")
@click.option("--head", metavar="REV", help=_WORK_TREE)
@click.option("--base-branch", metavar="NAME", help="The branch, when --base is a commit id.")
@click.option(
    "--backport", metavar="REV", multiple=True, help="Also try the change on this branch. Repeatable."
)
@click.option("--label", metavar="NAME", multiple=True, help="A label of the pull request. Repeatable.")
@click.option(
    "--body-file",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="The description of the pull request.",
)
@_reads_a_repository(*_REPORTS)
def check(
    base: str,
    head: str | None,
    base_branch: str | None,
    backport: tuple[str, ...],
    label: tuple[str, ...],
    body_file: Path | None,
    output: str,
    **where: Any,
) -> None:
    """Report what merging the head into the base would break."""
    body = body_file.read_text(encoding="utf-8-sig", errors="replace") if body_file else None
    pull = PullContext(base_branch=base_branch, labels=label, body=body)
    with _progress() as progress:
        report = pipeline.check(
            pipeline.CheckRequest(
                base=base, head=head, pull=pull, backports=backport, progress=progress, **where
            )
        )
    _finish(report, output)


@app.command()
@click.option("--rev", metavar="REV", help=_WORK_TREE)
@_reads_a_repository(*_REPORTS)
def audit(rev: str | None, output: str, **where: Any) -> None:
    """List every finding at one commit."""
    with _progress() as progress:
        report = pipeline.audit(pipeline.Request(head=rev, progress=progress, **where))
    _finish(report, output)


@app.command()
@click.option("--rev", metavar="REV", help=_WORK_TREE)
@click.option("--preset", metavar="NAME", help="Only this preset.")
@_reads_a_repository("yaml", "json")
def render(rev: str | None, preset: str | None, output: str, **where: Any) -> None:
    """Print the objects that a cluster would run. Secret values are hidden."""
    from bot.reports.rendered import rendered_json, rendered_yaml

    with _progress() as progress:
        platform = pipeline.render(pipeline.Request(head=rev, progress=progress, **where), preset)
    sys.stdout.writelines(rendered_yaml(platform) if output == "yaml" else [rendered_json(platform)])
    for what, why in unchecked(platform):
        click.echo(printable(f"cozybot: {what}: {why}"), err=True)
    releases = (release for each in platform.presets.values() for release in each.releases.values())
    sys.exit(any(each.failure and each.role in (Role.ROOT, Role.INSTALLED) for each in releases))


@app.command()
@click.argument("revisions", metavar="RANGE")
@_reads_a_repository("text", "json")
def replay(revisions: str, output: str, **where: Any) -> None:
    """Review past merges, and sum up what a required check would have blocked.

    RANGE is such as v1.4.0..main.
    """
    from rich.console import Console
    from rich.progress import track

    from bot import replay as past
    from bot.reports.replay import replay_json, replay_text

    history = past.merges(where["repo"], revisions)
    reviews = past.replay(pipeline.Request(**where), history)
    console = Console(stderr=True)
    replayed = list(
        track(reviews, "Reviewing", len(history), console=console, disable=not sys.stderr.isatty())
    )
    click.echo((replay_json if output == "json" else replay_text)(replayed), nl=False)
    sys.exit(2 if any(each.error for each in replayed) else 0)


@app.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="The port to listen on.")
def serve(host: str, port: int) -> None:
    """Run the GitHub App. Its settings come from COZYBOT_* variables."""
    from bot.server import main as server

    server.serve(host, port)


def run() -> None:
    # Git sets these for its hooks, where they would override --repo.
    for name in "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR":
        os.environ.pop(name, None)
    try:
        app(prog_name="cozybot", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except click.Abort:  # Click's own status for Ctrl-C is 1, which would read as a verdict
        sys.exit(130)
    except (CozybotError, OSError) as error:
        click.echo(printable(f"cozybot: {error}"), err=True)
        sys.exit(2)
    except Exception:  # Python's own status for a crash is 1, which would read as a verdict
        traceback.print_exc()
        sys.exit(2)


def _finish(report: Report, output: str) -> None:
    # Each format is a module with a function of its name. Importing only one keeps the start quick.
    formatter = getattr(import_module(f"bot.reports.{output}"), output)
    click.echo(formatter(report), nl=False)
    sys.exit(report.conclusion == "failure")


@contextmanager
def _progress() -> Iterator[pipeline.Progress]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Reading the repository") as status:
        yield lambda message: status.update(Text(printable(message)))
