"""Says whether a change will apply to a release branch, and work there."""
