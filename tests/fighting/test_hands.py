import itertools

import numpy as np

import playsense
from playsense import Key
from playsense.bots.sparring import play_bots
from playsense.compiled import new_stream
from playsense.fighting.hands import Hands, HandsSeat
from playsense.fighting.scripts import ScriptSeat
from playsense.games.arena.actions import Action
from playsense.games.arena.arena import Arena, Round


def keys_of(bot):
    return [
        keys for keys, _ in play_bots(playsense.game("arena"), bot, "idle", new_stream(1)).moves
    ]


def specials_made(hands):
    arena, stream = Arena(seconds=30, hp=10_000), new_stream(1)
    mind = ScriptSeat(arena, 0, lambda view: ["STAND_F_D_DFA"], slips=0.0, stream=stream)
    seat, played, actions = HandsSeat(mind, hands, stream), Round(arena), []
    while not played.over:
        played.step(played.ask(seat, 0), 0)
        actions.append(played.action(0))
    return sum(action == Action.STAND_F_D_DFA for action, _ in itertools.groupby(actions))


def test_a_newcomer_rests_for_seconds_at_a_time():
    rests = [
        len(list(run)) / 60 for keys, run in itertools.groupby(keys_of("newcomer")) if not keys
    ]
    assert 5 < max(rests) < 9.5


def test_a_tapper_presses_b_on_every_other_frame():
    keys = np.array(keys_of("tapper"))
    assert (keys[::2] == Key.B).all() and not keys[1::2].any()


def test_slow_and_fumbling_hands_make_fewer_specials():
    sure = specials_made(Hands())
    assert 0 < specials_made(Hands(reaction=30, stroke=3)) < 0.7 * sure
    assert specials_made(Hands(fumbling=0.8)) < 0.7 * sure


def test_the_study_plays_every_named_bot():
    bots = playsense.game("arena").bots
    assert {name for name in bots.styles if ":" not in name} <= set(bots.study_players())


def test_no_scale_is_fitted_on_the_bots_that_judge_it():
    bots = playsense.game("arena").bots
    assert not set(bots.held_out()[0]) & set(bots.ladder())
