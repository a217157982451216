"""Whatever a pull request writes, no format turns it into markup, a link, a mention or an escape sequence."""

import json
import re
import unicodedata
from html.parser import HTMLParser

from cmarkgfm import github_flavored_markdown_to_html
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.reports.annotations import annotations
from bot.reports.html import html
from bot.reports.inline import inline_comment
from bot.reports.markdown import markdown
from bot.reports.mermaid import picture
from bot.reports.sarif import sarif
from bot.reports.text import text
from tests.bot.reports.examples import everything

PIECES = [
    *(
        "`",
        "``",
        "```",
        "~~~",
        "\n",
        "\n\n",
        "\r",
        " ",
        "    ",
        "\t",
        "|",
        "\\",
        "*",
        "_",
        "# ",
        "- ",
        "1. ",
        "> ",
        "---",
    ),
    *(
        "@ada",
        "#12",
        "GH-1",
        ":tada:",
        "http://a.invalid",
        "www.a.invalid",
        "a@b.invalid",
        "&#64;ada",
        "$x$",
        "[^1]",
    ),
    *(
        "[a](b)",
        "![a](b)",
        "<img src=x>",
        "<script>",
        "</script>",
        "</details>",
        "</code>",
        "<!--",
        '"',
        "'",
        '"]',
        "%%",
    ),
    *(
        "\x1b[2J",
        "\x9b",
        "\x07",
        "\x00",
        "\x85",
        "\u2028",
        "\u202e",
        "\u200b",
        "::error::",
        "%0A",
        ",",
        "{{ 1 }}",
        "é",
    ),
]
hostile = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), min_size=1, max_size=6).map("".join)
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
LIVE = re.compile(r"@\w|#\d|GH-\d|:\w+:|://|www\.")


class Page(HTMLParser):
    """Its elements, and the text that GitHub would search for mentions and references."""

    def __init__(self, source):
        super().__init__()
        self.shape, self.exposed, self._in_code = [], "", 0
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self._in_code += tag == "code"
        self.exposed += " "
        # A quote, and the part of a line that differs, come and go with the text.
        if attributes or tag not in ("code", "em"):
            self.shape.append((tag, [name for name, _ in attributes]))
        elif tag == "em":
            self.exposed += "<em>"

    def handle_endtag(self, tag):
        self._in_code -= tag == "code"
        if tag not in ("code", "em"):
            self.shape.append(f"/{tag}")

    def handle_comment(self, _):
        self.shape.append("comment")

    def handle_data(self, data):
        self.exposed += "" if self._in_code else data


def on_github(source):
    return Page(github_flavored_markdown_to_html(source, Options.CMARK_OPT_UNSAFE))


def controls(output):
    return [each for each in output if unicodedata.category(each)[0] == "C" and each not in "\n\t"]


@seeded
@given(hostile)
def test_markdown_keeps_its_shape_and_notifies_nobody(written):
    for show in markdown, lambda report: inline_comment(report.findings[0]):
        source = show(everything(written))
        page = on_github(source)
        assert page.shape == on_github(show(everything("plain"))).shape
        assert not LIVE.search(page.exposed)
        assert "<em>" not in page.exposed
        assert not controls(source)


@seeded
@given(hostile)
def test_a_mermaid_label_is_letters_and_entities(written):
    lines = picture(everything(written).changes).split("\n")
    assert re.fullmatch(r'  n0\["([A-Za-z0-9./ -]|#\d+;)+"\]', lines[1])
    assert all(line.strip().startswith(("n", "linkStyle")) for line in lines[1:])


@seeded
@given(hostile)
def test_html_has_only_its_own_elements_and_attributes(written):
    source = html(everything(written))
    assert {*map(str, Page(source).shape)} <= {*map(str, Page(html(everything("plain"))).shape)}
    assert source.count("<script") == source.count("</script") == 1
    assert not controls(source)


@seeded
@given(hostile)
def test_the_terminal_gets_only_our_own_colours(written):
    colour = re.compile(r"\x1b\[\d+m")
    output = text(everything(written))
    assert colour.findall(output) == colour.findall(text(everything("plain")))
    assert not controls(colour.sub("", output))


@seeded
@given(hostile)
def test_an_annotation_is_one_command(written):
    (line,) = annotations(everything(written))
    assert re.fullmatch(r"::error title=graph/cycle,file=[^:,\r\n]*,line=1::[^\r\n]*", line)
    assert not controls(line)


@seeded
@given(hostile)
def test_a_sarif_message_has_no_link(written):
    message = json.loads(sarif(everything(written)))["runs"][0]["results"][0]["message"]
    assert "[" not in re.sub(r"\\.", "", message["text"])
    assert on_github(message["markdown"]).shape == [("p", []), "/p"]
