import subprocess
import sys

import pytest

import playsense

LONG_GAME = """
import random, playsense
from playsense.taste.model import calls

def loaded():
    return sum(len(getattr(it, "signatures", ())) for it in vars(calls).values())

playsense.warm_up("taste")
before, dice, kinds = loaded(), random.Random(1), list("abcdef")
taste = playsense.Taste(kinds, seed=1)
for turn in range(600):
    offer = dice.sample(kinds, 3)
    offer += filter(None, [taste.probe(offer)])
    taste.observe(offer, min(offer) if turn < 300 else max(offer))
taste.estimate(), taste.predict(kinds), taste.recommend(), taste.shares(), taste.suspicion
assert taste.shifts and loaded() == before > 0
"""


def test_nothing_is_left_to_compile_in_the_middle_of_a_game():
    subprocess.run([sys.executable, "-c", LONG_GAME], check=True)


def test_an_unknown_part_is_refused():
    with pytest.raises(playsense.InputError, match="no part 'chess'"):
        playsense.warm_up("taste", "chess")
