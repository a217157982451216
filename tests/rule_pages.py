"""Writes `docs/rules/` from the rules' docstrings. Run it with `make rule-pages`."""

from pathlib import Path

from bot.reports.pages import rule_page
from rules.catalog import RULES

FOLDER = Path(__file__).parent.parent / "docs/rules"


def pages():
    return {FOLDER / f"{rule.id}.md": rule_page(rule) for rule in RULES}


if __name__ == "__main__":
    for stale in set(FOLDER.rglob("*.md")) - pages().keys():
        stale.unlink()
    for path, text in pages().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
