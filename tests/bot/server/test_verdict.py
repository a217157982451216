from markdown_it import MarkdownIt

from bot.errors import CozybotError
from bot.server.verdict import from_error


def test_a_reason_stays_text_and_fits():
    reason = "`` @everyone\n\n# <img src=x> [link](target) " + "é" * 100_000

    verdict = from_error(CozybotError(reason), "a" * 40)

    inline = [child for block in MarkdownIt().parse(verdict.text) for child in block.children or []]
    assert [child.type for child in inline if "@everyone" in child.content or "<img" in child.content] == [
        "code_inline"
    ]
    assert len(verdict.text.encode()) < 60_000
