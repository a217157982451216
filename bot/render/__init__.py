"""Turns a chart in a git tree into objects, with the real Helm, confined and cached."""
