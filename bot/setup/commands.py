"""`cozybot setup` and `cozybot doctor`. Every command imports this module, so the work is imported late."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer
from platformdirs import user_config_path

from bot.reports.escape import printable

app = typer.Typer()

DEFAULT_FOLDER = user_config_path("cozybot")


def _web_address(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise typer.BadParameter("Give an address such as https://host.example.com, with no query.")
    return url.rstrip("/")


@app.command()
def setup(
    url: Annotated[str, typer.Option(callback=_web_address, help="Where GitHub will reach `cozybot serve`.")],
    org: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The organisation that owns the App. Without it, you do."),
    ] = None,
    github_url: Annotated[
        str,
        typer.Option(
            envvar="COZYBOT_GITHUB_URL", callback=_web_address, help="Your Enterprise Server, if any."
        ),
    ] = "https://github.com",
    ca_file: Annotated[
        Path | None,
        typer.Option(
            envvar="COZYBOT_CA_FILE",
            exists=True,
            dir_okay=False,
            resolve_path=True,
            help="That server's certificate authority, as PEM.",
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to write the credentials.")
    ] = DEFAULT_FOLDER,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The loopback port for the browser. 0 picks a free one.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, besides printing its address.")] = True,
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
        typer.echo(f"Open {registration.start_url} and confirm the App on GitHub.")
        if browser:
            webbrowser.open(registration.start_url)
        install_url = registration.wait()
    typer.echo(
        printable(
            f"Wrote {files.key} and {files.settings}.\n"
            f"Install the App at {install_url}, then run:\n\n"
            f"    export COZYBOT_ENV_FILE={shlex.quote(str(files.settings))}\n"
            "    cozybot doctor\n"
            "    cozybot serve"
        )
    )


@app.command()
def doctor() -> None:
    """Check the server's settings, credentials and permissions, and git and Helm."""
    from bot.setup.doctor import State, examine

    failed = False
    for state, subject, detail in examine():
        failed |= state is State.FAILED
        typer.echo(printable(f"{state:<8}{subject}: {detail}"))
    raise typer.Exit(failed)
