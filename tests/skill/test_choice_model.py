import numpy as np
from scipy.special import softmax
from scipy.stats import spearmanr

from playsense.fitting.choice_model import fit_choice_model
from playsense.skill.evidence import ReviewedTurn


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
