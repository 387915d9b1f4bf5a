import numpy as np
import pytest

import playsense
from playsense import Key, Opponent, Skill, spar
from playsense.bots.fairness import fairness
from playsense.games.arena.arena import Round
from playsense.games.arena.habits import corner_cost, learn, no_habits
from playsense.games.arena.moves import MOVE_NUMBERS, MOVES, keys_for


def gaps(game, bot, matches):
    played = spar(Opponent(game, skill=Skill(), seed=1), bot, matches, seed=1)
    return np.array([match.report(review=False).gap for match in played])


def real_characters(reference_data, p1, p2):
    folder = reference_data / "fightingice" / "characters"
    return playsense.game("arena", characters=folder, p1=p1, p2=p2)


@pytest.mark.parametrize("bot", ["newcomer", "timid", "turtle"])
def test_a_player_who_pauses_is_not_routed(bot):
    assert np.abs(gaps(playsense.game("arena"), bot, 3)).max() <= 40


def test_a_heavy_blow_does_not_rout_a_weak_player(reference_data):
    assert gaps(real_characters(reference_data, "LUD", "GARNET"), "newcomer", 4).max() <= 40


@pytest.mark.parametrize("keys", [0, Key.DOWN + Key.LEFT])
def test_a_player_who_never_attacks_loses_narrowly(keys):
    match = Opponent(playsense.game("arena"), target=0.7, seed=1).new_match()
    while not match.over:
        match.step(keys)
    assert match.report().result == 0 and match.report().gap <= 40


def corner_loop(frame):
    """ZEN's combo without end, by a player who sees the present frame."""
    own, other = frame.p1, frame.p2
    held = other.action.name.endswith("RECOV") or "GUARD" in other.action.name
    name = "DASH" if abs(own.centre - other.centre) > 130 else "THROW_A" if held else "STAND_B"
    keys = keys_for(MOVES[MOVE_NUMBERS[name]], 1 if own.centre < other.centre else -1)
    return keys if name == "DASH" else [*keys, 0]


def test_a_player_who_loops_in_the_corner_makes_corners_cost_more(reference_data):
    arena, habits, queue = real_characters(reference_data, "ZEN", "ZEN"), no_habits(), []
    played = Round(arena)
    while not played.over:
        before = played.frame
        queue = queue or (corner_loop(before) if played.control(0) else [0])
        learn(habits, arena.buffer, 0, before.buffer, played.step(queue.pop(0), 0).buffer)
    assert corner_cost(habits) > 2 * corner_cost(no_habits())


def test_it_keeps_out_of_the_corner_against_such_a_player(reference_data):
    opponent = Opponent(real_characters(reference_data, "ZEN", "ZEN"), skill=Skill(), seed=1)
    longest = []
    for _ in range(4):
        match, queue, helpless = opponent.new_match(), [], [0]
        while not match.over:
            before = match.round.frame
            queue = queue or (corner_loop(before) if match.round.control(0) else [0])
            after = match.step(queue.pop(0)).p2
            helpless.append(0 if after.control else helpless[-1] + before.p2.hp - after.hp)
        longest.append(max(helpless))
    assert np.mean(longest) <= 60  # 80 with no fear of corners


def test_the_fairness_report_sets_its_glaring_mistakes_beside_the_players():
    played = spar(Opponent(playsense.game("arena"), seed=1), "random", 3, seed=1)
    measures = fairness(played).measures
    assert 0 < measures["glaring"] <= 0.05 and measures["players_glaring"] > 0


def test_the_costliest_moments_name_each_move_once_and_say_which_way_the_player_faced():
    match = next(spar(Opponent(playsense.game("arena"), seed=1), "rush", 1, seed=1))
    mistakes = match.report().costliest
    named = [move for it in mistakes for move in (it.move, it.better)]
    assert len(set(named)) == len(named) > 4 and all(it.why and it.practice for it in mistakes)
    replay = Round(match.arena)
    frames = [replay.frame, *(replay.step(*keys) for keys in match.round.key_log)]
    assert [it.facing for it in mistakes] == [frames[it.turn].p1.facing for it in mistakes]
