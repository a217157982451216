"""Measurements on a real clone. Run each as `python -m benchmarks.<name> CLONE`."""
