"""The webhook server: verify, queue, answer; then review in the background."""
