"""A change must also work on the release branches."""

RULES = ()
