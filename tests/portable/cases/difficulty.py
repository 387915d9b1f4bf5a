import random

from playsense import Difficulty

PACKED = {}
NAMES = ["easy", "normal", "hård", '"brutal"\n', "😀"]


def record(recording):
    luck = random.Random(1)
    for seed, levels in (0, NAMES), (7, (1, 20)), (2**40 + 1, (2.5, 0.25)), (3, [5, 10, 40]):
        difficulty = recording.new(Difficulty, levels, target=0.7, seed=seed)
        difficulty.away(3)
        for _ in range(6):
            level = difficulty.next()
            difficulty.record(level, luck.choice([0, 0.5, 1, 1]))
        difficulty.away(30)
        difficulty.chance(level)
        difficulty.rating()
        for others in ["Easy ", "fair", "normal", "hård"], (10, 30), [1, 7, 10, 40], NAMES[::-1]:
            moved = _with_levels(recording, difficulty, others)
            _with_levels(recording, moved, (4, 12)).rating()
    assert (difficulty.matches, difficulty.target, difficulty.levels) == (6, 0.7, (5, 10, 40))
    difficulty.do("set_target", lambda target: setattr(difficulty.model, "target", target), 0.4)

    for result in 0, 1:
        difficulty = recording.new(Difficulty, (1, 3), seed=1, stepwise=False)
        for _ in range(40):
            difficulty.record(difficulty.next(), result)
        assert difficulty.out_of_reach()
        difficulty.rating()

    _refusals(recording)


def _with_levels(recording, old, levels):
    def moved(difficulty, levels):
        return difficulty.with_levels(levels)

    return recording.construct(Difficulty, "with_levels", moved, (old, levels), {})


def _refusals(recording):
    for levels in ["a"], ["a", "a"], [1, 1e16]:
        recording.new(Difficulty, levels, seed=1)
    recording.new(Difficulty, NAMES, target=1, seed=1)
    difficulty = recording.new(Difficulty, NAMES, seed=1)
    difficulty.record("hard", 1)
    difficulty.record("easy", 1.5)
    difficulty.away(-1)
    saved = difficulty.model.to_json()
    for damage in {"version": 9}, {"format": "playsense.taste"}, {"phase": 2}, {"ability": []}:
        recording.load(Difficulty, saved | damage)
    recording.load(Difficulty, {key: saved[key] for key in saved if key != "bias"})
