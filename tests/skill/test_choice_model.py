import dataclasses
import json

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import spearmanr

from playsense.errors import InputError
from playsense.fitting.choice_model import fit_choice_model
from playsense.skill.choice_model import ChoiceModel
from playsense.skill.evidence import ReviewedTurn
from playsense.skill.traits import pack_traits, unpack_traits


def game_of(elo, dice):
    """A simulated player, who heeds the values more and slips less the stronger they are."""
    turns = []
    for _ in range(15):
        values = dice.uniform(-1, 1, dice.integers(2, 9))
        slip = 0.3 * np.exp(-(elo - 1000) / 300)
        chances = (1 - slip) * softmax(values * (elo - 900) / 150) + slip / len(values)
        chosen = int(dice.choice(len(values), p=chances))
        turns.append(ReviewedTurn(chosen, values.tolist(), [0.0] * len(values), [0] * len(values)))
    return turns


def test_it_orders_players_whom_it_was_not_fitted_on():
    dice = np.random.default_rng(1)
    model = fit_choice_model([(elo, game_of(elo, dice)) for elo in dice.uniform(1000, 2000, 200)])
    fresh = dice.uniform(1000, 2000, 100)
    assert spearmanr(fresh, [model.level(game_of(elo, dice)) for elo in fresh]).statistic > 0.7


def test_a_missed_win_in_one_counts_for_more_than_a_missed_win_in_five():
    def turn(chosen, moves_to_win):
        return ReviewedTurn(chosen, [0.9, 0.0, 0.0], [0.9, 0.0, 0.0], [moves_to_win, 0, 0])

    dice, matches = np.random.default_rng(2), []
    for skill in dice.random(600):
        sees = {1: 0.5 + 0.5 * skill**0.2, 5: 0.33 + 0.2 * skill}
        turns = [turn(int(dice.random() > sees[depth]), depth) for depth in (1, 5) * 5]
        matches.append((1000 * skill, turns))
    model = fit_choice_model(matches)
    assert model.level([turn(1, 1)]) < model.level([turn(1, 5)]) < model.level([turn(0, 5)])


def game_with_traits(elo, dice):
    """The values say nothing. The strong like a move with just one of two traits, the weak not."""
    turns = []
    for _ in range(15):
        traits = dice.integers(0, 2, (5, 2))
        chances = softmax((traits.sum(1) == 1) * (elo - 1500) / 150)
        chosen, level = int(dice.choice(5, p=chances)), [0.0] * 5
        turns.append(ReviewedTurn(chosen, level, level, [0] * 5, pack_traits(traits, 5)))
    return turns


@pytest.fixture(scope="module")
def layered():
    dice = np.random.default_rng(3)
    matches = [(elo, game_with_traits(elo, dice)) for elo in dice.uniform(1000, 2000, 150)]
    return fit_choice_model(matches, hidden=(12, 8))


def test_a_hidden_layer_finds_what_traits_show_together(layered):
    dice = np.random.default_rng(4)
    fresh = dice.uniform(1000, 2000, 60)
    levels = [layered.signals(game_with_traits(elo, dice))["level_by_traits"] for elo in fresh]
    assert spearmanr(fresh, levels).statistic > 0.8


def test_it_gives_each_moves_chance_at_a_level_also_once_saved(layered):
    model = ChoiceModel.from_json(json.loads(json.dumps(dataclasses.asdict(layered))))
    turn = ReviewedTurn(0, [0.0] * 2, [0.0] * 2, [0] * 2, pack_traits([[0, 1], [1, 1]], 2))
    for elo in 1200, 1500, 1800:
        wanted = softmax([(elo - 1500) / 150, 0])
        assert model.chances(turn, model.level_of(elo)) == pytest.approx(wanted, abs=0.08)


def test_turns_with_no_traits_or_with_others_are_read_by_their_values():
    dice = np.random.default_rng(5)

    def with_traits(turns, count):
        tables = (dice.random((len(turn.values), count)) for turn in turns)
        return [
            dataclasses.replace(turn, traits=pack_traits(table, len(table)))
            for turn, table in zip(turns, tables, strict=True)
        ]

    games = [(elo, game_of(elo, dice)) for elo in dice.uniform(1000, 2000, 60)]
    plain = fit_choice_model(games)
    model = fit_choice_model([(elo, with_traits(turns, 2)) for elo, turns in games])
    bare = game_of(1800, dice)
    assert model.signals(bare) == model.signals(with_traits(bare, 3)) == plain.signals(bare)
    assert plain.signals(with_traits(bare, 2)) == plain.signals(bare)
    assert set(model.signals(with_traits(bare, 2))) == {"level", "level_by_traits"}


@pytest.mark.parametrize("packed", ["", "traits", pack_traits(np.ones((2, 2)), 2)])
def test_damaged_traits_are_refused(packed):
    with pytest.raises(InputError, match="traits"):
        unpack_traits(packed, 3)
