"""Simulated players and their tournaments, for any game."""
