"""What a project asks of a pull request."""

RULES = ()
