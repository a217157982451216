import pytest

from bot.github.commands import MOST_COMMANDS, Command, commands


@pytest.mark.parametrize(
    "comment",
    [
        "/cozy check",
        "/Cozy CHECK",
        "\ufeff/cozy check.",
        "  /cozy \t check  ",
        "/cozy check once more, please",
        "Rebased.\r\n/cozy check\r\nThanks!",
        "> It fails.\n\n/cozy check",
        "```\nlog\n```\n/cozy check",
        "- rebased\n/cozy check",
    ],
)
def test_a_command_starts_a_line(comment):
    assert [command.name for command in commands(comment)] == ["check"]


@pytest.mark.parametrize(
    "comment",
    [
        "",
        "/cozycheck",
        "Try /cozy check",
        "Try\u2028/cozy check",
        "`/cozy check`",
        "> /cozy check",
        "> She wrote:\n/cozy check",
        "    /cozy check",
        "```\n/cozy check\n```",
        "~~~sh\r\n/cozy check\r\n~~~",
        "````\n```\n/cozy check\n```\n````",
        "```\n/cozy check",
        "- step\n  ```\n  /cozy check\n  ```",
        "<!--\n/cozy check\n-->",
        "<pre>\n/cozy check\n</pre>",
    ],
)
def test_a_mention_is_no_command(comment):
    assert commands(comment) == ()


def test_commands_keep_their_whole_names_and_order():
    assert commands("/cozy checkout\n/cozy\n/cozy WAIVE  abc It is Fine. \r\n/cozy help") == (
        Command("checkout"),
        Command("help"),
        Command("waive", "abc It is Fine."),
    )


def test_a_comment_gives_only_so_many_commands():
    assert len(commands("".join(f"/cozy explain {n}\n" for n in range(500)))) == MOST_COMMANDS
