"""When a suspected shift is announced."""

import math

import numpy as np

from playsense.taste.beliefs import Bank
from playsense.taste.results import Shift
from playsense.taste.shares import mean_shares

# Hellinger distances between the old taste and the new:
_PLAIN = 0.4  # from here up even odds will do; half of it needs odds of 16 to 1
_SLIGHTEST = 0.12  # below this the taste is the same
# Chances of a shift:
_LEAST, _CERTAIN = 0.5, 0.99


def notice(bank: Bank, suspicion: float, turn: int, kinds: list[str]) -> Shift | None:
    """If the rivals have won, make them holders, and return the shift unless it is too slight.

    The old holders stay while they have weight, so a false alarm loses nothing.
    """
    if suspicion < _LEAST:
        return None
    rivals = bank.labels["weight"] * bank.labels["rival"]
    holders = bank.labels["weight"] - rivals
    new = mean_shares(bank, rivals)
    old = mean_shares(bank, holders) if holders.any() else new
    distance = math.sqrt(max(1.0 - np.sqrt(old * new).sum(), 0.0))
    if suspicion < _CERTAIN and suspicion * (distance / _PLAIN) ** 4 < 1.0 - suspicion:
        return None
    bank.labels["rival"] = 0
    if distance < _SLIGHTEST:
        return None
    began = round(rivals @ bank.labels["since"] / suspicion)
    return Shift(min(began, turn), turn, kinds[old.argmax()], kinds[new.argmax()])
