"""One player's rating, difficulty and mastery, and a table of results."""
