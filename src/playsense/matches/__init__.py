"""Puts game, search, opponent and skill together."""
