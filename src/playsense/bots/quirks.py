"""For players whose style is drawn at random."""

from random import Random


def sometimes(dice: Random, chance: float, most: float) -> float:
    """Draw how much of a quirk a player has. Most players lack any one quirk."""
    return most * dice.random() if dice.random() < chance else 0.0
