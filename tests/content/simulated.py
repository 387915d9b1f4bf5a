"""Simulated games and players, none of which the Director's model contains.

The win curve is a normal one with flukes and a slope for each item, difficulties are skewed, and a
player takes the best of noisy utilities where the model assumes a logit.
"""

import random
from collections import Counter
from dataclasses import dataclass
from statistics import NormalDist, fmean

from playsense import Content, Director

KINDS = ["steady", "timid", "clumsy", "improving", "habitual", "easily bored", "inclined to quit"]
_NORMAL = NormalDist()


class Game:
    def __init__(self, seed, items=600, tags=8):
        dice = random.Random(seed)
        self.tags = [f"tag {number}" for number in range(tags)]
        names = [f"level {number}" for number in range(items)]
        self.items = {name: dice.sample(self.tags, dice.choice([1, 1, 2])) for name in names}
        self.difficulty = {name: dice.betavariate(2, 3) * 14 - 6 for name in names}
        self.slope = {name: dice.lognormvariate(0, 0.25) for name in names}
        self.appeal = {name: dice.gauss(0, 0.3) for name in names}
        self.guesses = {
            name: min(max(round(5 + 0.6 * self.difficulty[name] + dice.gauss(0, 0.8)), 1), 10)
            for name in names
        }

    def content(self, guessed=True):
        return Content(self.items, difficulties=self.guesses if guessed else None)


class Player:
    def __init__(self, game, kind, seed):
        self.game, self.kind, self.dice = game, kind, random.Random(f"{kind} {seed}")
        self.ability = self.dice.gauss(-0.5 if kind == "improving" else 0.5, 0.9)
        self.talent = {tag: self.dice.gauss(0, 0.5) for tag in game.tags}
        self.liking = {tag: self.dice.gauss(0, 0.4) for tag in game.tags}
        self.favourite, self.last = self.dice.choice(game.tags), []

    def chance(self, item):
        talent = fmean(self.talent[tag] for tag in self.game.items[item])
        lead = self.game.slope[item] * (self.ability + talent - self.game.difficulty[item])
        slip = 0.15 if self.kind == "clumsy" else 0.02
        return 0.02 + (0.98 - slip) * _NORMAL.cdf(lead / 1.7)

    def play(self, item):
        won = self.dice.random() < self.chance(item)
        self.ability += 0.04 * (self.kind == "improving")
        return int(won)

    def pick(self, offered):
        worth = {item: self._worth(item) + self.dice.gauss(0, 0.8) for item in offered}
        best = max(worth, key=worth.get)
        if self.kind == "inclined to quit" and (worth[best] < 1 or self.dice.random() < 0.2):
            return None
        self.last = self.game.items[best]
        return best

    def _worth(self, item):
        tags = self.game.items[item]
        worth = self.game.appeal[item] + fmean(self.liking[tag] for tag in tags)
        worth += 2.5 * (self.favourite in tags)
        again = bool(set(tags) & set(self.last))
        worth += again * {"habitual": 0.8, "easily bored": -1.2}.get(self.kind, 0.0)
        return worth + 4 * self.chance(item) * (self.kind == "timid")


@dataclass
class Session:
    offers: list
    picks: list
    attempts: list
    shifts: list

    def win_rate(self):
        return fmean(result for _, _, result in self.attempts)

    def share_with(self, game, tag):
        return fmean(any(tag in game.items[item] for item in offer) for offer in self.offers)

    def largest_tag_share(self, game):
        shown = [item for offer in self.offers for item in offer]
        return max(Counter(tag for item in shown for tag in game.items[item]).values()) / len(shown)


def play(director, player, turns, places=3, name="player"):
    session = Session([], [], [], [])
    for _ in range(turns):
        session.offers.append(offer := director.offer(places))
        chosen = player.pick(offer) if places > 1 else offer[0]
        if places > 1:
            session.picks.append((name, offer, chosen))
            session.shifts += filter(None, [director.observe(offer, chosen)])
        if chosen is not None:
            director.record(chosen, result := player.play(chosen))
            session.attempts.append((name, chosen, result))
    return session


def fitted(game, players=300, turns=50):
    """Fit a game's content to players whom its unfitted content directed."""
    content, attempts, picks = game.content(), [], []
    for seed in range(players):
        player = Player(game, KINDS[seed % len(KINDS)], f"fitted {seed}")
        session = play(Director(content, repeat=True, seed=seed), player, turns, name=seed)
        attempts += session.attempts
        picks += session.picks
    return content.fit(attempts=attempts, picks=picks)
