"""Write saved.json.gz. Run it with the release whose files are to keep opening.

Each entry holds a state as `to_json` gave it, and what that release said of it once loaded.
"""

import dataclasses
import gzip
import json
import random
from pathlib import Path

import playsense
from playsense.skill.belief import Belief
from playsense.taste import bandits

dice = random.Random(1)
saved = {}


def keep(name, thing, **facts):
    saved[name] = {"state": thing.to_json(), "facts": facts}


def of_skill(skill):
    return {
        "rating": dataclasses.asdict(skill.rating()),
        "matches": skill.matches,
        "strength": skill.strength_for(0.5),
        "bots": skill.calibration and skill.calibration.bots,
    }


def keep_paired(name, paired, **facts):
    keep(name, paired, **of_skill(paired.skill), challenge=vars(paired.challenge), **facts)


def keep_calibration(name, scale):
    accuracy = [dataclasses.asdict(row) for row in scale.accuracy]
    keep(name, scale, game=scale.game, bots=scale.bots, accuracy=accuracy, elo=scale.elo_at(0.3))


def play_moves(matcher, elo, moves):
    """A simulated player who takes back more of the AI's lead the stronger they are."""
    lead = 0.0
    for move in range(moves):
        scores = {name: max(-1, min(1, lead + dice.uniform(-0.1, 0.1))) for name in "abcde"}
        lead = scores[matcher.choose(scores, lead=lead, progress=move / 20)]
        lead = max(-1, min(1, lead - dice.gauss((elo - 1400) / 8000, 0.02)))
    return lead


def play_matches(matcher, elo, matches):
    return [matcher.finish(int(play_moves(matcher, elo, 20) < 0)) for _ in range(matches)]


def matchers():
    ratings = {f"bot{elo}": elo for elo in range(1100, 1900, 100)}
    log = [
        (name, report.evidence)
        for name, elo in ratings.items()
        for report in play_matches(playsense.Matcher(seed=elo), elo, 6)
    ]
    scale = playsense.calibrate_from_log(log, ratings)
    keep_calibration("calibration/from-log", scale)
    for name, options in {
        "plain": {"target": 0.6, "floor": -0.5},
        "calibrated": {"calibration": scale},
        "frozen": {"strength": 0.2},
        "rosas": {"style": "rosas"},
    }.items():
        matcher = playsense.Matcher(seed=2, **options)
        play_matches(matcher, 1650, 12)
        keep_paired(f"matcher/{name}", matcher, decisions=0)
        if name in ("plain", "calibrated"):
            keep(f"skill/{name}", matcher.skill, **of_skill(matcher.skill))
        play_moves(matcher, 1650, 7)
        keep_paired(f"matcher/{name}-mid-match", matcher, decisions=7)


def opponents():
    for name, game, bot, matches, options in [
        ("connect-four", "connect-four", "uct:100", 8, {"target": 0.6}),
        ("connect-four-rosas", "connect-four", "easy", 3, {"style": "rosas", "simulations": 200}),
        ("uncalibrated", "in-a-row:5,5,4", "easy", 6, {"ceiling": 0.9, "simulations": 200}),
        ("arena", "arena", "easy", 2, {}),
    ]:
        opponent = playsense.Opponent(playsense.game(game), seed=3, **options)
        list(playsense.spar(opponent, bot, matches, seed=4))
        keep_paired(f"opponent/{name}", opponent, game=game)
        if name in ("connect-four", "arena"):
            keep_calibration(f"calibration/{name}", opponent.skill.calibration)
            keep(f"skill/{name}", opponent.skill, **of_skill(opponent.skill))
    game = playsense.game("in-a-row:4,4,3")
    with playsense.workers(1):
        scale = playsense.calibrate(game)
    keep_calibration("calibration/own-game", scale)
    opponent = playsense.Opponent(game, skill=playsense.Skill(scale), seed=5)
    list(playsense.spar(opponent, "easy", 5, seed=6))
    keep_paired("opponent/own-scale", opponent, game="in-a-row:4,4,3")


def difficulties():
    for name, levels, even in [
        ("listed", ["easy", "normal", "hard", "Łódź"], None),
        ("numbers", [100, 200, 800], 250),
        ("whole", (1, 20), 13),
        ("real", (0.0, 1.0), 0.35),
        ("falling", (2.0, 0.2), 0.8),
    ]:
        difficulty = playsense.Difficulty(levels, target=0.7, seed=7)
        for _ in range(40):
            level = difficulty.next()
            easy = levels.index(level) < 2 if even is None else (level < even) ^ (name == "falling")
            difficulty.record(level, int(dice.random() < (0.85 if easy else 0.25)))
        level, rating = difficulty.next(), dataclasses.asdict(difficulty.rating())
        chance = difficulty.chance(level)
        keep(f"difficulty/{name}", difficulty, rating=rating, next=level, chance=chance)
    belief = Belief(100.0, 300.0, slope_doubt=3)
    for _ in range(30):
        belief.record(dice.uniform(0, 600), dice.choice([0, 0.5, 1, 1]))
    keep("belief/slopes", belief, rating=dataclasses.asdict(belief.rating()))


def tastes():
    for name, count, turns, options in [
        ("shifted", 4, 300, {}),
        ("many-kinds", 14, 200, {"budget": 30, "cooldown": 1}),
        ("new", 3, 5, {"allowed": ["kind2"]}),
    ]:
        kinds = [f"kind{number}" for number in range(count)]
        taste = playsense.Taste(kinds, seed=8, **options)
        for turn in range(turns):
            offered = dice.sample(kinds[:-1], max(2, count // 2))
            offered += filter(None, [taste.probe(offered)])
            favourite = kinds[0 if turn < 150 else -1]
            wanted = favourite if dice.random() < 0.7 else dice.choice(kinds)
            taste.observe(offered, wanted if wanted in offered else None)
        keep(
            f"taste/{name}",
            taste,
            estimate={kind: dataclasses.asdict(it) for kind, it in taste.estimate().items()},
            shifts=[dataclasses.asdict(shift) for shift in taste.shifts],
            favourite=taste.recommend(),
            turns=turns,
        )
    arms = {"cave": 0.2, "forest": 0.7, "sea": 0.5}
    for name, bandit in {
        "greedy": bandits.EpsilonGreedy(arms, epsilon=0.3, seed=9),
        "optimistic": bandits.EpsilonGreedy(arms, optimistic=True, seed=9),
        "decreasing": bandits.EpsilonDecreasing(arms, scale=3, seed=9),
        "ucb1": bandits.UCB1(arms, seed=9),
        "tuned": bandits.UCB1Tuned(arms, seed=9),
        "authors": bandits.UCB1Tuned(arms, authors=True, seed=9),
        "thompson": bandits.Thompson(arms, seed=9),
    }.items():
        for arm in [*arms, *(None for _ in range(60))]:
            pulled = arm or bandit.choose()
            bandit.update(pulled, dice.random() * arms[pulled])
        twin = type(bandit).from_json(bandit.to_json())
        keep(
            f"bandit/{name}",
            bandit,
            kind=type(bandit).__name__,
            arms={arm: [it.pulls, it.mean] for arm, it in bandit.arms.items()},
            next=[twin.choose() for _ in range(20)],
        )


if __name__ == "__main__":
    matchers(), difficulties(), tastes(), opponents()
    packed = gzip.compress(json.dumps(saved, allow_nan=False).encode(), mtime=0)
    Path(__file__).with_name("saved.json.gz").write_bytes(packed)
