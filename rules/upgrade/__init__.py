"""An upgrade from the base must go through, and lose nothing."""

RULES = ()
