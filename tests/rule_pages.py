"""Writes `docs/rules/` from the rules' docstrings. Run it with `make rule-pages`."""

from pathlib import Path

from bot.reports.pages import rule_page
from rules.catalog import RULES

FOLDER = Path(__file__).parent.parent / "docs/rules"


def pages():
    return {FOLDER / "README.md": index(), **{FOLDER / f"{rule.id}.md": rule_page(rule) for rule in RULES}}


def index():
    summaries = (" ".join(rule.page.partition("\n\n")[0].split()) for rule in RULES)
    rows = (
        f"| [`{rule.id}`]({rule.id}.md) | {summary} |\n"
        for rule, summary in zip(RULES, summaries, strict=True)
    )
    return "# Rules\n\n| Rule | Finds |\n|---|---|\n" + "".join(rows)


if __name__ == "__main__":
    for stale in set(FOLDER.rglob("*.md")) - pages().keys():
        stale.unlink()
    for path, text in pages().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
