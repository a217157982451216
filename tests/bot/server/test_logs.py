import json
import logging

import pytest

from bot.github.triggers import Survey
from bot.server import logs


@pytest.mark.parametrize("form", ["json", "text"])
def test_a_quoted_token_is_hidden_and_quoted_text_starts_no_line(form):
    record = logging.makeLogRecord({"levelname": "ERROR", "msg": f"ghs_42_{'a.b-c' * 30}\nforged \x1b[2J"})

    with logs.about("d1", Survey()):
        first, *rest = logs.Formatter(form).format(record).split("\n")

    assert ("d1" in first, "[token]" in first, "a.b-c" in first) == (True, True, False)
    assert [line for line in rest if not line.startswith(" ") or "\x1b" in line] == []
    assert form == "text" or json.loads(first)["level"] == "error"
