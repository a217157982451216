"""Every dependency must exist and be able to finish."""
