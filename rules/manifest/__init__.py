"""The API server must accept each object, and what an object names must exist."""

RULES = ()
