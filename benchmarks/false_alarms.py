"""How often two identical arms seem to differ, for simulated players of very mixed skill."""

import numpy as np

from playsense.groups.experiments.intervals import difference

EXPERIMENTS = 4000
draw = np.random.default_rng(1)


def win_rates(skill):
    matches = draw.geometric(1 / 6, len(skill))
    return draw.binomial(matches, skill) / matches


MEASURES = {
    "Win rate": win_rates,
    "Matches played": lambda skill: draw.geometric(0.4 - 0.35 * skill),
    "Came back": lambda skill: draw.random(len(skill)) < 0.6 * skill,
    "An answer from 1 to 5": lambda skill: 1 + draw.binomial(4, skill),
}


def differ(measure, players, paired):
    skills = draw.beta(2, 2, (2, players))
    arms = [dict(enumerate(map(float, measure(skills[0 if paired else it])))) for it in (0, 1)]
    return difference(*arms, paired=paired).verdict in ("higher", "lower")


for paired in False, True:
    print("Within players" if paired else "Between players", "with 5, 20 and 100 in each arm")
    for name, measure in MEASURES.items():
        shares = [
            np.mean([differ(measure, players, paired) for _ in range(EXPERIMENTS)])
            for players in (5, 20, 100)
        ]
        print(f"| {name} | " + " | ".join(f"{it:.1%}" for it in shares) + " |")
