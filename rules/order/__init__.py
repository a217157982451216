"""What a release needs must be there before it."""

RULES = ()
