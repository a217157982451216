"""What the bot answers to commands, in Markdown."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from bot.reports.escape import code
from bot.reports.pages import rule_page
from bot.server.verdict import Waivable
from rules.catalog import RULES

LONGEST_QUOTE = 100
LONGEST_REPLY = 60_000
MOST_CHOICES = 20
HELP = """\
| Command | What it does | Who may |
|---|---|---|
| `/cozy check` | Checks the newest commit again. | The author, or write access |
| `/cozy backport [branch]` | Tries a pick onto it, or the newest release. | The author, or write access |
| `/cozy explain <rule>` | Shows a rule's page. | Anyone |
| `/cozy waive <finding> <reason>` | Lets a finding pass until it changes. Name it by its id. | Write access |
| `/cozy help` | Shows this table. | Anyone |"""


def quoted(word: str) -> str:
    return code(word[:LONGEST_QUOTE])


def joined(replies: Iterable[str]) -> str:
    """As many whole replies as fit one comment."""
    text = ""
    for reply in dict.fromkeys(filter(None, replies)):
        if len(text) + len(reply) > LONGEST_REPLY:
            return f"{text}The other answers did not fit. Ask for them in another comment."
        text += f"{reply.strip()}\n\n"
    return text


def unknown_command(name: str, known: Sequence[str]) -> str:
    problem = f"There is no command {quoted(f'/cozy {name}')}."
    for nearest in get_close_matches(name[:LONGEST_QUOTE], known, n=1, cutoff=0.5):
        return f"{problem} Did you mean `/cozy {nearest}`?"
    return f"{problem}\n\n{HELP}"


def explanation(name: str) -> str:
    """A rule goes by its id, or by the part after its family."""
    wanted = name[:LONGEST_QUOTE].lower()
    if named := [rule for rule in RULES if wanted in (rule.id, rule.id.partition("/")[2])]:
        return "\n".join(map(rule_page, named))
    problem = f"There is no rule {quoted(name)}." if name else "Name a rule: `/cozy explain <rule>`."
    ids = [rule.id for rule in RULES]
    for nearest in get_close_matches(wanted, ids, n=1):
        return f"{problem} Did you mean `/cozy explain {nearest}`?"
    return f"{problem} The rules are {', '.join(map(code, ids))}."


def which_finding(name: str, choices: Sequence[Waivable]) -> str:
    if not choices:
        return "The last review has no new finding to waive."
    problem = f"{quoted(name)} does not name one finding of the last review." if name else "Name a finding."
    lines = [f"- {code(each.id)}: {code(each.rule)}" for each in choices[:MOST_CHOICES]]
    return "\n".join([f"{problem} Write `/cozy waive <finding> <reason>` with one of these ids:\n", *lines])
