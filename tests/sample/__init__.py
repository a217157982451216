"""A small, sound platform in a real git repository, for tests to break."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = "packages/core/platform"
MIGRATIONS = f"{ROOT}/images/migrations/migrations"
_GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "Sample" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "sample@example.org" for role in ("AUTHOR", "COMMITTER")},
}


class Sample:
    """A work tree with the files in `platform/` committed on `main`."""

    def __init__(self, path):
        self.path = Path(path)
        shutil.copytree(Path(__file__).with_name("platform"), self.path, dirs_exist_ok=True)
        self.git("init", "--initial-branch=main")
        self.commit("Add the platform")

    def git(self, *args):
        environment = {**os.environ, **_GIT_ENVIRONMENT}
        done = subprocess.run(["git", *args], cwd=self.path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr or done.stdout
        return done.stdout.strip()

    def branch(self, name, start="main"):
        self.git("switch", "--create", name, start)

    def switch(self, name):
        self.git("switch", name)

    def commit(self, message="change"):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def read(self, path):
        return (self.path / path).read_text()

    def write(self, path, content):
        file = self.path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def append(self, path, text):
        self.write(path, self.read(path) + text)

    def replace(self, path, old, new):
        assert old in self.read(path), f"{path} has no {old!r}"
        self.write(path, self.read(path).replace(old, new))

    def remove(self, path):
        self.git("rm", "-r", "--force", "--", path)

    def link(self, path, target):
        (self.path / path).parent.mkdir(parents=True, exist_ok=True)
        (self.path / path).symlink_to(target)

    def line_of(self, path, text, occurrence=1):
        return [number for number, line in enumerate(self.read(path).splitlines(), 1) if text in line][
            occurrence - 1
        ]

    def depend(self, package, on):
        """Make `acme.<package>` wait for `acme.<on>`."""
        source = f"{ROOT}/sources/{package}.yaml"
        if "\n    dependsOn:\n" not in self.read(source):
            self.replace(source, "  - name: default\n", "  - name: default\n    dependsOn:\n")
        self.replace(source, "\n    dependsOn:\n", f"\n    dependsOn:\n    - acme.{on}\n")

    def template(self, package, name, text):
        """Add a template to the chart `system/<package>`, and give its path."""
        path = f"packages/system/{package}/templates/{name}"
        self.write(path, text)
        return path
