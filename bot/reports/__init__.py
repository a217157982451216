"""A report in each output format. Formatters know nothing of rules."""
