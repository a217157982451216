"""What a cluster would do with one commit, as plain data."""
