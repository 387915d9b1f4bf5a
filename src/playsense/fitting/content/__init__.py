"""Learns a game's content from all its players, by fitting the Director's own forecasts.

Each player's history is run through the same filter as in play, and the shared numbers are moved
to make each forecast better. Levels' win rates and two-sided Elo are both biased when levels are
handed out adaptively. This is not, since a forecast rests on all that the choice of level did.
"""
