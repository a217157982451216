"""Script N takes a cluster from version N to N+1."""
