"""A GitHub on loopback, and the real server as a process to go with it."""
