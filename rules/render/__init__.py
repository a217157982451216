"""Charts must render, and Flux must accept what they render."""
