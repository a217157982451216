"""A rule's page, from its docstring."""

from rules.rule import Rule


def rule_page(rule: Rule) -> str:
    return f"# `{rule.id}`\n\n{rule.page.strip()}\n"
