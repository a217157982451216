"""On generated histories, a pick without a work tree ends as `git cherry-pick` does."""

import os
import re
import subprocess
from collections import Counter
from random import Random

from bot.backports.attempt import attempt
from bot.backports.branches import Branch
from bot.backports.series import series
from bot.git.repository import Repository
from rules.model.backport import Outcome

HISTORIES = int(os.environ.get("COZYBOT_TEST_HISTORIES", "120"))
NAMES = ["a", "b", "sub/c", "sub/d", "with space", "ünï", "sub/deep/e", "other/f"]


class History:
    """`main`, `target` and `pull`, each with random commits of its own."""

    def __init__(self, path, seed):
        self.path, self.random, self.clock = path, Random(seed), 1_700_000_000
        path.mkdir()
        self.git("init", "--initial-branch=main")
        for name in NAMES[:5]:
            self.write(name, self.text())
        self.write("image", self.binary())
        if self.random.random() < 0.15:
            self.write(".gitattributes", b"a merge=union\nb -merge\n")
        self.commit()
        self.git("switch", "--create", "target")
        self.commits(0, 2)
        self.git("switch", "main")
        self.commits(0, 2)
        self.git("switch", "--create", "pull")
        self.commits(1, 2)
        if self.random.random() < 0.3:
            self.merge_main()
        if self.random.random() < 0.25:
            self.pick_one_early()

    def merge_main(self):
        self.git("switch", "main")
        self.commits(1, 1)
        self.git("switch", "pull")
        self.git("merge", "--no-commit", "main", check=False)
        self.commit()
        self.commits(0, 1)

    def pick_one_early(self):
        self.git("switch", "target")
        self.git("cherry-pick", "--no-commit", self.random.choice(self.picks()), check=False)
        self.commit()

    def picks(self):
        return self.git("rev-list", "--reverse", "--no-merges", "main..pull").split()

    def commits(self, fewest, most):
        edits = [self.edit] * 5 + [
            self.add,
            self.delete,
            self.rename,
            self.move_folder,
            self.chmod,
            self.swap,
        ]
        for _ in range(self.random.randint(fewest, most)):
            for _ in range(self.random.choice([0, *[1, 2, 3] * 8])):
                if files := self.files():
                    self.random.choice(edits)(self.random.choice(files))
            self.commit()

    def edit(self, file):
        lines = file.read_bytes().splitlines(keepends=True)
        start = self.random.randrange(len(lines) or 1)
        lines[start : start + self.random.randint(0, 4)] = [self.line()] * self.random.randint(0, 2)
        file.write_bytes(self.binary() if b"\0" in file.read_bytes() else b"".join(lines))

    def add(self, _):
        if name := self.free_name():
            self.write(name, self.text())

    def delete(self, file):
        file.unlink()

    def rename(self, file):
        if name := self.free_name():
            self.write(name, file.read_bytes())
            file.unlink()

    def move_folder(self, _):
        new = self.path / self.random.choice(["moved", "elsewhere"])
        if (self.path / "sub").is_dir() and not new.exists():
            (self.path / "sub").rename(new)

    def chmod(self, file):
        file.chmod(file.stat().st_mode ^ 0o111)

    def swap(self, file):
        """A link or a folder takes the file's place."""
        file.unlink()
        if self.random.random() < 0.5:
            file.symlink_to("nowhere")
        else:
            self.write(file / "inner", self.text())

    def free_name(self):
        path = self.path / self.random.choice(NAMES)
        return None if os.path.lexists(path) else path

    def files(self):
        found = (each for each in sorted(self.path.rglob("*")) if each.is_file())
        return [each for each in found if not each.relative_to(self.path).parts[0].startswith(".git")]

    def line(self):
        return b"line %d\n" % self.random.getrandbits(32)

    def text(self):
        return b"".join(self.line() for _ in range(10))

    def binary(self):
        return b"\0" + self.random.randbytes(20)

    def write(self, name, data):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(data)

    def commit(self):
        for moved_aside_by_a_conflict in list(self.path.rglob("*~*")):
            moved_aside_by_a_conflict.unlink()
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "change")

    def git(self, *args, check=True):
        self.clock += 1
        who = {"NAME": "Sample", "EMAIL": "sample@example.org", "DATE": f"{self.clock} +0000"}
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_NOSYSTEM": "1",
            **{f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()},
        }
        command = ["git", "-c", "maintenance.auto=false", *args]
        done = subprocess.run(command, cwd=self.path, env=environment, capture_output=True, check=check)
        return done.stdout.decode().strip()

    def cherry_pick(self):
        """The outcome, the commit that stopped it, the unmerged files and the tree."""
        self.git("switch", "--detach", "target")
        said = self.git("cherry-pick", *self.picks(), check=False)
        left = self.picks()[int(self.git("rev-list", "--count", "target..HEAD")) :]
        if not left:
            return Outcome.CLEAN, None, set(), self.git("rev-parse", "HEAD^{tree}")
        unmerged = self.git("diff", "--name-only", "--diff-filter=U", "-z").split("\0")[:-1]
        files = {re.sub(r"~(HEAD|\w+ \(change\))$", "", path) for path in unmerged}
        return Outcome.EMPTY if "nothing to commit" in said else Outcome.CONFLICT, left[0], files, None

    def has_everything(self):
        """Whether the pull request, squashed, changes nothing on the target."""
        self.start_again()
        squashed = self.git(
            "commit-tree", "-m", "all", "-p", self.git("merge-base", "main", "pull"), "pull^{tree}"
        )
        self.git("cherry-pick", "--no-commit", squashed, check=False)
        return not self.git("status", "--porcelain")

    def start_again(self):
        self.git("cherry-pick", "--quit")
        self.git("reset", "--hard", "target")
        self.git("clean", "--force", "-d")

    def follow(self, commands):
        self.start_again()
        for command in commands:
            self.git(*command.split()[1:])


def test_every_pick_ends_as_gits_own_does(tmp_path):
    seen = Counter()
    for seed in range(HISTORIES):
        history = History(tmp_path / str(seed), seed)
        with Repository.open(history.path / ".git") as repository:
            main, pull, target = map(repository.commit, ("main", "pull", "target"))
            backport, tree = attempt(repository, Branch("target", target), series(repository, main, pull))
        outcome, stopped_at, files, real_tree = history.cherry_pick()
        seen.update([backport.outcome, *(kind for _, kind in backport.conflicts)])
        if backport.outcome is Outcome.ALREADY_APPLIED:
            assert outcome is not Outcome.CLEAN, seed
            assert history.has_everything(), seed
            continue
        assert (backport.outcome, tree) == (outcome, real_tree), seed
        assert (backport.stopped_at and backport.stopped_at.id) == stopped_at, seed
        # Git leaves no file unmerged where only a folder's rename is in doubt, or it cannot index the result.
        assert {path for path, _ in backport.conflicts} == files or (
            outcome is Outcome.CONFLICT and not files
        ), seed
        if backport.proven:
            history.follow(backport.commands)
            seen["proven"] += 1
    assert {*Outcome, "proven", "content", "modify/delete", "binary"} <= seen.keys(), seen
