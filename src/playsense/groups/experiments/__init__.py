"""Experiments with people: their design, who is in which arm, and what came of it."""
