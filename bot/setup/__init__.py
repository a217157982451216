"""Registers the GitHub App, and checks an installation."""
