"""Reads commits, and merges them, without writing to the repository."""
