"""`cozybot setup` and `cozybot doctor`. Every command imports this module, so the work is imported late."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

import click
from platformdirs import user_config_path

from bot.reports.escape import printable

DEFAULT_FOLDER = user_config_path("cozybot")


def _web_address(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise click.BadParameter("Give an address such as https://host.example.com, with no query.")
    return url.rstrip("/")


@click.command()
@click.option(
    "--url", metavar="URL", type=_web_address, required=True, help="Where GitHub will reach `cozybot serve`."
)
@click.option("--org", metavar="NAME", help="The organisation that owns the App. Without it, you do.")
@click.option(
    "--github-url",
    metavar="URL",
    type=_web_address,
    envvar="COZYBOT_GITHUB_URL",
    show_envvar=True,
    default="https://github.com",
    help="Your Enterprise Server, if any.",
)
@click.option(
    "--ca-file",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    envvar="COZYBOT_CA_FILE",
    show_envvar=True,
    help="That server's certificate authority, as PEM.",
)
@click.option(
    "--output",
    metavar="DIR",
    type=click.Path(path_type=Path),
    default=DEFAULT_FOLDER,
    help="Where to write the credentials.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The loopback port for the browser. 0 picks a free one.",
)
@click.option("--browser/--no-browser", default=True, help="Open the page, besides printing its address.")
def setup(
    url: str, org: str | None, github_url: str, ca_file: Path | None, output: Path, port: int, browser: bool
) -> None:
    """Register the GitHub App, and write its credentials."""
    import shlex
    import webbrowser

    from bot.github.host import Host
    from bot.setup.credentials import CredentialFiles
    from bot.setup.registration import Registration

    files = CredentialFiles(output.absolute())
    files.prepare()
    with Registration(Host.at(github_url, ca_file), url, org, files, port) as registration:
        click.echo(f"Open {registration.start_url} and confirm the App on GitHub.")
        if browser:
            webbrowser.open(registration.start_url)
        install_url = registration.wait()
    click.echo(
        printable(
            f"Wrote {files.key} and {files.settings}.\n"
            f"Install the App at {install_url}, then run:\n\n"
            f"    export COZYBOT_ENV_FILE={shlex.quote(str(files.settings))}\n"
            "    cozybot doctor\n"
            "    cozybot serve"
        )
    )


@click.command()
def doctor() -> None:
    """Check the server's settings, credentials and permissions, and git and Helm."""
    from bot.setup.doctor import State, examine

    failed = False
    for state, subject, detail in examine():
        failed |= state is State.FAILED
        click.echo(printable(f"{state:<8}{subject}: {detail}"))
    sys.exit(failed)
