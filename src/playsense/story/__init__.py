"""Text worlds, their simulated players and the experience manager."""
