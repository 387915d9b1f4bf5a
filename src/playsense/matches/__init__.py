"""`Opponent` and `Matcher`, a match and its report, and what they ask of a game."""
