"""Everything that is said to GitHub or heard from it."""
