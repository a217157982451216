"""Opens a faulty pull request on a loopback GitHub, and prints what the real server posts there."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.github.client import COMMENT_MARKER
from tests.loopback.github import LoopbackGitHub
from tests.loopback.server import Server
from tests.sample import Sample, faults

# The first review also installs Helm.
PATIENCE_SECONDS = 900


def main(folder: Path) -> None:
    sample = Sample(folder / "platform")
    sample.branch("needs-backup")
    faults.depend_on_optional(sample)
    head = sample.commit("Depend on the backup package")

    print("Starting a loopback GitHub and `cozybot serve`. The first run downloads their tools.", flush=True)
    with LoopbackGitHub(folder / "github") as github, Server(github, folder / "server") as server:
        pull = github.add_repository("acme/platform", sample.path).open_pull(head)
        print(f"Opened acme/platform#{pull.number}, which depends on an optional package:\n")
        print(sample.git("diff", "main", head).rstrip(), flush=True)
        server.wait_until_idle(PATIENCE_SECONDS)
        if not pull.reviews:
            sys.exit(f"No review was posted. The server's log:\n{server.log}")

    check, review = pull.checks[-1], pull.reviews[0]
    print(f"\nCheck `{check.name}`: {check.conclusion}. {check.title}")
    print(f"\nComment by {review.author}:\n{review.body.removeprefix(COMMENT_MARKER)}")
    for comment in pull.line_comments:
        _, _, text = comment.body.partition("\n")
        print(f"\nComment on {comment.path}, line {comment.line}:\n\n{text}")


if __name__ == "__main__":
    with TemporaryDirectory(prefix="cozybot-demo-") as temporary:
        main(Path(temporary))
