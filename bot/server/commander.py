"""The steps that carry out a comment's commands. Any of them may run again."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bot.errors import CozybotError
from bot.github.app import App
from bot.github.commands import Command, first_word
from bot.github.model import PullRequest
from bot.github.triggers import Commanded
from bot.reports.escape import code, printable
from bot.server import replies
from bot.server.judge import NEWEST_RELEASE, Judge
from bot.server.ledger import Entry, Ledger
from rules.report import Waiver

log = logging.getLogger(__name__)

LONGEST_REASON = 500
MOST_BACKPORTS = 8
# Comments in an hour and a repository. GitHub lets an App write 500, and the reviews need their share.
MOST_OF_ONE_PERSON = 10
MOST_OF_EVERYBODY = 60


class Answer(NamedTuple):
    reply: str = ""
    needs_check: bool = False


class _RefusedError(Exception):
    """The message is the reply, in Markdown."""


@dataclass(frozen=True)
class Commander:
    app: App
    ledger: Ledger
    judge: Judge

    def is_welcome(self, trigger: Commanded) -> bool:
        """Past the limits, only people with write access are heard."""
        earlier = self.ledger.commenters(trigger)
        if len(earlier) < MOST_OF_EVERYBODY and earlier.count(trigger.commenter) < MOST_OF_ONE_PERSON:
            self.ledger.count(trigger)
            return True
        with self.app.client(trigger.repository) as github:
            return github.can_write(trigger.commenter)

    def react(self, trigger: Commanded) -> None:
        try:
            with self.app.client(trigger.repository) as github:
                github.react(trigger.number, trigger.comment_id)
        except CozybotError as error:  # It is a courtesy, and not worth a delay.
            log.warning("no reaction: %s", error)

    def carry_out(self, trigger: Commanded) -> Answer:
        order = _Order(self.app, self.judge, self.ledger.of(trigger.repository, trigger.number), trigger)
        answers = [order.carry_out(command) for command in trigger.commands]
        return Answer(
            replies.joined(each.reply for each in answers), any(each.needs_check for each in answers)
        )

    def reply(self, trigger: Commanded, text: str) -> None:
        marker = f"<!-- cozybot:reply {trigger.comment_id} -->"
        with self.app.client(trigger.repository) as github:
            github.put_comment(trigger.number, text, create=True, marker=marker)


@dataclass
class _Order:
    """One comment. GitHub is asked only what its commands need to know, and only once."""

    app: App
    judge: Judge
    entry: Entry
    trigger: Commanded

    def carry_out(self, command: Command) -> Answer:
        actions: dict[str, Callable[[str], Answer]] = {
            "check": self._check,
            "backport": self._backport,
            "waive": self._waive,
            "explain": lambda argument: Answer(replies.explanation(first_word(argument)[0])),
            "help": lambda _: Answer(replies.HELP),
        }
        if command.name not in actions:
            return Answer(replies.unknown_command(command.name, list(actions)))
        try:
            return actions[command.name](command.argument)
        except _RefusedError as refusal:
            return Answer(str(refusal))

    def _check(self, _: str) -> Answer:
        self._admit("check", author_may=True)
        seen = self.entry.seen()
        # A commit that was pushed after the comment is not the one that its writer looked at.
        if self._pull.is_fork and seen and seen.head_seen_at <= self.trigger.written_at and self._is_writer:
            self.entry.approve(seen.head)
        return Answer(needs_check=True)

    def _backport(self, argument: str) -> Answer:
        self._admit("backport", author_may=True)
        branch = first_word(argument)[0] or NEWEST_RELEASE
        if branch and not self.judge.has_branch(self.trigger.repository, self._pull, branch):
            raise _RefusedError(f"There is no branch {replies.quoted(branch)} to try a backport on.")
        if len({branch, *self.entry.backports()}) > MOST_BACKPORTS:
            raise _RefusedError(f"A pull request can ask for {MOST_BACKPORTS} backports at most.")
        self.entry.add_backport(branch)
        return Answer(needs_check=True)

    def _waive(self, argument: str) -> Answer:
        self._admit("waive", author_may=False)
        name, reason = first_word(argument)
        seen = self.entry.seen()
        findings = seen.findings if seen else ()
        named = [each for each in findings if name.lower() in (each.id, each.rule)]
        if len(named) != 1:
            raise _RefusedError(replies.which_finding(name, named or findings))
        if not reason:
            raise _RefusedError(f"A waiver needs a reason: {code(f'/cozy waive {named[0].id} <reason>')}.")
        self.entry.waive(
            Waiver(named[0].fingerprint, self.trigger.commenter, printable(reason)[:LONGEST_REASON])
        )
        return Answer(needs_check=True)

    def _admit(self, name: str, *, author_may: bool) -> None:
        if not (author_may and self.trigger.commenter == self._pull.author) and not self._is_writer:
            who = "the pull request's author and people" if author_may else "people"
            raise _RefusedError(f"`/cozy {name}` is for {who} with write access.")
        if not self._pull.is_open:
            raise _RefusedError(f"`/cozy {name}` needs an open pull request.")

    @cached_property
    def _pull(self) -> PullRequest:
        with self.app.client(self.trigger.repository) as github:
            return github.pull(self.trigger.number)

    @cached_property
    def _is_writer(self) -> bool:
        with self.app.client(self.trigger.repository) as github:
            return github.can_write(self.trigger.commenter)
