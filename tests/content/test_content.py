import math
import random
from statistics import fmean

import numpy as np
import pytest
from scipy.special import expit

from playsense import Content, Director, InputError
from playsense.fitting.content import attempts as attempt_fitting
from playsense.fitting.content import events
from playsense.fitting.content import picks as pick_fitting
from playsense.fitting.content.report import report
from tests.content.simulated import Game, Player, play

ITEMS = {"cave": ["combat", "dark"], "maze": ["puzzle"], "pit": ["combat"], "well": []}


def random_rows(players=12, turns=8):
    dice, attempts, picks = random.Random(1), [], []
    for player in [*range(players)] * turns:
        offer = dice.sample(list(ITEMS), 3)
        attempts.append((player, offer[0], dice.choice([0, 0.3, 1])))
        picks.append((player, offer, dice.choice([*offer, None, offer[:2]])))
    return attempts, picks


def test_one_row_of_each_is_enough_and_changes_little():
    content = Content(ITEMS).fit(
        attempts=[("p", "cave", 1)], picks=[("p", ["cave", "maze"], "maze")]
    )
    director = Director(content)
    assert director.chance("maze") < director.chance("cave") < 0.9
    assert 0.4 < director.predict(["cave", "maze"])["maze"] < 0.9


def test_a_fit_of_one_half_keeps_the_other_and_saving_loses_nothing(tmp_path):
    attempts, picks = random_rows()
    first = Content(ITEMS).fit(attempts=attempts)
    first.fit(picks=picks).without_items(["well"]).save(tmp_path / "content.json")
    both = Content.load(tmp_path / "content.json")
    assert Director(both).chance("cave") == Director(first).chance("cave")
    assert both.fingerprint == Content(ITEMS).fit(attempts=attempts, picks=picks).fingerprint
    assert list(both.items) == ["cave", "maze", "pit"]


def test_a_new_item_starts_from_its_tags():
    items = {f"{tag} {number}": [tag] for tag in ("boss", "stroll") for number in range(8)}
    dice, attempts, picks = random.Random(1), [], []
    for player in [*range(40)] * 10:
        boss, stroll = f"boss {dice.randrange(8)}", f"stroll {dice.randrange(8)}"
        attempts += [(player, boss, dice.random() < 0.2), (player, stroll, dice.random() < 0.9)]
        picks.append((player, [boss, stroll], boss if dice.random() < 0.8 else stroll))
    content = Content(items).fit(attempts=attempts, picks=picks)
    director = Director(content.with_items({"dragon": ["boss"], "park": ["stroll"], "x": ["new"]}))
    assert [director.chance("dragon"), director.chance("park")] == pytest.approx(
        [0.2, 0.9], abs=0.1
    )
    assert director.chance("dragon") < director.chance("x") < director.chance("park")
    assert director.predict(["dragon", "park"])["dragon"] == pytest.approx(0.8, abs=0.1)


def test_levels_that_were_handed_out_adaptively_are_not_stretched():
    random = np.random.default_rng(2027)
    truth = {f"level {number}": random.normal(0, 1.5) for number in range(60)}
    guesses = {level: difficulty + random.normal(0, 1) for level, difficulty in truth.items()}
    content, attempts = Content(list(truth), difficulties=guesses), []
    for player in range(700):
        director, ability = Director(content, repeat=True, seed=player), random.normal(0.8, 1)
        for _ in range(50):
            level = director.next()
            director.record(level, result := random.random() < expit(ability - truth[level]))
            attempts.append((player, level, result))
    rows = report(content.fit(attempts=attempts), attempts, []).items
    slope = np.polyfit(list(truth.values()), [row.difficulty for row in rows], 1)[0]
    assert slope == pytest.approx(1, abs=0.05)


def test_a_fit_finds_difficulties_that_the_designer_did_not_give():
    game, attempts = Game(seed=1, items=100), []
    bare = game.content(guessed=False)
    for seed in range(200):
        attempts += play(
            Director(bare, seed=seed), Player(game, "steady", seed), 30, 1, seed
        ).attempts
    content = bare.fit(attempts=attempts)
    rates = [
        play(
            Director(content, repeat=True, seed=seed), Player(game, "steady", seed), 60, 1
        ).win_rate()
        for seed in range(200, 240)
    ]
    assert fmean(rates) == pytest.approx(0.7, abs=0.03)


def tables_and_numbering():
    content = Content(ITEMS, difficulties={"cave": 3, "maze": 1})
    return content.weights.tables_for(content.catalogue), events.Numbering(content.catalogue)


def test_the_gradient_through_the_filter_of_results_is_exact():
    tables, numbering = tables_and_numbering()
    problem = attempt_fitting._Problem(tables, events.gather_attempts(random_rows()[0], numbering))
    values = problem.prior_means + np.random.default_rng(1).normal(0, 0.3, len(problem.prior_means))
    steps = 1e-6 * np.eye(len(values))
    slopes = [(problem.loss(values + by)[0] - problem.loss(values - by)[0]) / 2e-6 for by in steps]
    assert problem.loss(values)[1] == pytest.approx(slopes, abs=1e-5)


def test_the_gradient_through_the_filter_of_picks_is_exact():
    tables, numbering = tables_and_numbering()
    picks, random = events.gather_picks(random_rows()[1], numbering), np.random.default_rng(1)
    model = pick_fitting._Model(tables, picks, pick_fitting._Prior(2, 3, 1, 1, 1, 1, 1), random)
    runs = np.arange(12)
    for values in model.values:
        values += random.normal(0, 0.4, values.shape)
    for values, gradient in zip(model.values, model.gradient(runs)[1], strict=True):
        for place in np.ndindex(values.shape):
            values[place] += 1e-6
            above = model.loss(runs)
            values[place] -= 2e-6
            assert gradient[place] == pytest.approx((above - model.loss(runs)) / 2e-6, abs=1e-3)
            values[place] += 1e-6


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"attempts": [("p", "cave", 1), ("p", "attic", 1)]}, "Row 2 of the attempts.*'attic'"),
        ({"attempts": [("p", "cave", 7)]}, "Row 1 of the attempts.*from 0"),
        ({"attempts": [("p", "cave")]}, r"give \(player, item, result\)"),
        ({"picks": [("p", ["cave"], "maze")]}, "Row 1 of the picks.*'maze' was chosen"),
        ({"picks": [("p", "cave", None)]}, "as a list"),
    ],
)
def test_a_bad_row_is_named(rows, message):
    with pytest.raises(InputError, match=message):
        Content(ITEMS).fit(**rows)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"items": {"cave": "combat"}},
        {"items": {3: []}},
        {"items": ITEMS, "knobs": {"speed": (1, 2)}},
        {"items": ITEMS, "difficulties": {"attic": 1}},
        {"items": ITEMS, "difficulties": {"cave": math.nan}},
        {"knobs": {"speed": (1, 1)}},
        {"knobs": {"speed": (1, math.inf)}},
    ],
)
def test_bad_content_is_refused(options):
    with pytest.raises(InputError):
        Content(**options)
