"""How often Taste names an early shift rightly, and finds a late favourite, for simulated players.

The seeds start at 7,000, and played no part in choosing the parameters.
"""

import itertools
import random
from collections import Counter

from playsense import Taste
from playsense.story import PLAYERS, Story, load_world, new_player

FIRST_SEED = 7000
STYLES = ("seeks", "settles", "picky")
STATION = load_world("station")


def choose(dice, style, likes, offered):
    weights, total = [likes[kind] for kind in offered], sum(likes.values())
    nothing = {
        "settles": sum(weights) / 9,
        "picky": total / len(likes),
        "seeks": total - sum(weights),
    }[style]
    return dice.choices([*offered, None], [*weights, max(nothing, 1e-9)])[0]


def early_shift(player, seed):
    """The favourite changes on turn 40. What do the shifts say after turn 100?"""
    pairs = list(itertools.permutations(STATION.kinds, 2))
    old, new = pairs[seed % len(pairs)]
    schedule = [dict.fromkeys(STATION.kinds, 1) | {kind: 11} for kind in [old] * 40 + [new] * 60]
    if player in STYLES:
        dice, taste = random.Random(seed), Taste(STATION.kinds, seed=seed)
        for likes in schedule:
            offered = dice.sample(STATION.kinds, 3)
            taste.observe(offered, choose(dice, player, likes, offered))
    else:
        story, simulated = Story(STATION, seed=seed), new_player(player, STATION.kinds, seed=seed)
        for likes in schedule:
            story.play(simulated.choose(story, likes))
            if story.over:
                story.play_again()
        taste = story.manager.plugin.taste
    told = [(shift.before, shift.after) for shift in taste.shifts]
    return "right" if told == [(old, new)] else "wrong" if told else "none"


def late_favourite(style, count, liking, seed):
    """A kind is added after 150 turns and is the new favourite. With even seeds it is offered."""
    dice, kinds = random.Random(seed), [f"k{number}" for number in range(count - 1)]
    taste, even = Taste(kinds, seed=seed), dict.fromkeys(kinds, 1.0)

    def play(turns, likes, among):
        for _ in range(turns):
            offered = dice.sample(among, 3)
            offered += filter(None, [taste.probe(offered)])
            taste.observe(offered, choose(dice, style, likes, offered))

    play(150, even | {"k0": liking}, kinds)
    taste.add(["late"])
    play(100, even | {"late": liking}, kinds if seed % 2 else [*kinds, "late"])
    late = taste.estimate()["late"]
    covered = late.low <= liking / (liking + count - 1) <= late.high
    return Counter(found=taste.recommend() == "late", covered=covered)


if __name__ == "__main__":
    for player in (*STYLES, *PLAYERS):
        print(player, dict(Counter(early_shift(player, FIRST_SEED + n) for n in range(100))))
    for count in (7, 12, 30, 100):
        for liking in (2.75 * (count - 1), 11):
            runs = itertools.product(STYLES, range(FIRST_SEED, FIRST_SEED + 20))
            scores = (late_favourite(style, count, liking, seed) for style, seed in runs)
            print(f"{count} kinds, liking {liking:g}, of 60:", dict(sum(scores, Counter())))
