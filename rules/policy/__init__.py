"""What a project asks of a pull request."""

from rules.policy import config, downstream, release_note

RULES = (config.rule, downstream.rule, release_note.rule)
