"""From decisions and results to ratings, difficulty and mastery."""
