import numpy as np
import pytest

import playsense
from playsense.bots.sparring import play_bots
from playsense.compiled import new_stream


@pytest.mark.parametrize(("name", "rival"), [("arena", "sweep"), ("connect-four", "uct:30")])
def test_mixed_players_range_from_weak_to_strong(name, rival):
    game = playsense.game(name)
    scores = [
        np.mean([play_bots(game, f"mixed:{n}", rival, new_stream(n, k)).result for k in range(6)])
        for n in range(1, 21)
    ]
    assert sum(score < 0.35 for score in scores) >= 3 and sum(score > 0.8 for score in scores) >= 3


def test_a_mixed_player_repeats_from_its_number_and_a_seed():
    game = playsense.game("arena", seconds=10)
    first, again, other = (
        play_bots(game, bot, "rush", new_stream(1)).moves
        for bot in ("mixed:5", "mixed:5", "mixed:6")
    )
    assert first == again != other


def test_mixed_players_cope_with_chance():
    game = playsense.game("openspiel:pig(winscore=10)", simulations=30)
    assert all(
        play_bots(game, f"mixed:{n}", "random", new_stream(n)).result is not None
        for n in range(1, 11)
    )


def test_slips_cannot_be_added_to_a_mixed_player():
    with pytest.raises(playsense.InputError, match="slips of its own"):
        play_bots(playsense.game("arena"), "mixed:3~0.2", "rush", new_stream(1))
