"""Charts must render, and Flux must accept what they render."""

from rules.render import duplicate_key, failed, limit

RULES = (
    failed.rule,
    limit.rule,
    duplicate_key.rule,
)
