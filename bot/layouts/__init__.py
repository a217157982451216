"""How a repository's files become releases."""
