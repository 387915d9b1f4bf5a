import random

import pytest


class Chooser:
    """A simulated player with no world around it."""

    def __init__(self, likes, style, seed):
        self.likes, self.style, self.random = likes, style, random.Random(seed)
        self.last = None
        self.announced = []  # every shift that `observe` returned, even if it was withdrawn later

    def choose(self, offered):
        weights = [self.likes[kind] for kind in offered]
        total = sum(self.likes.values())
        nothing = {"settles": sum(weights) / 9, "picky": total / len(self.likes)}.get(
            self.style, total - sum(weights)
        )
        if self.style == "habit" and self.last in offered and self.random.random() < 0.4:
            return self.last
        chosen = self.random.choices([*offered, None], [*weights, max(nothing, 1e-9)])[0]
        self.last = chosen or self.last
        return chosen

    def play(self, taste, turns, *, among=None, size=2, probing=True):
        """Meet random offers of `size` kinds, and return each turn's probe."""
        probes = []
        for _ in range(turns):
            offered = self.random.sample(among or list(self.likes), size)
            probes.append(taste.probe(offered) if probing else None)
            offered += filter(None, probes[-1:])
            self.announced += filter(None, [taste.observe(offered, self.choose(offered))])
        return probes


@pytest.fixture(scope="session")
def chooser():
    return Chooser
