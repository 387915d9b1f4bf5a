"""Rosters, classes and the tokens of learners."""
