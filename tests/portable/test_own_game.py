"""A user's rules are built anew each time, so everything is tried on one build."""

import dataclasses
import itertools
import random

import playsense
from playsense.matches.calibrations import find_calibration
from playsense.portable.libraries import make_libraries
from playsense.portable.platforms import NATIVE
from tests.portable.matches import opponent_of, play, whole_match
from tests.portable.native import Library, this_platform
from tests.portable.recording import Recording, check
from tests.portable.tossed_kalah import FAULTY, TOSS

GAME = "tests.portable.tossed_kalah:game"


def test_a_users_game_plays_as_in_python_and_a_fault_in_it_is_an_error(tmp_path):
    platform, cls = NATIVE[this_platform()], opponent_of(GAME)
    (folder,) = make_libraries([platform], [], GAME, tmp_path, print)
    library = Library(folder / platform.library)
    steps = _sound_matches(cls)
    check(steps, map(library.run, steps), {"weights": "<f4"})

    def call(method, **arguments):
        step = {"object": "faulty", "class": "Opponent", "method": method}
        return library.run(step | {"arguments": arguments})

    call("new", strength=0.5, seed=_seed(cls, [True]))
    call("new_match", first="opponent")
    before = call("board")
    assert before["answer"]["state"][TOSS] == FAULTY
    for method in "reply", "leave", "reply":
        assert "the game's rules" in call(method)["error"]
        assert call("board") == before
    assert call("turn") == {"answer": "opponent"}
    assert call("resign") == {"answer": None}
    assert call("result") == {"answer": 0}


def _seed(cls, faults):
    """Find one whose matches, if each of them counts, begin with these tosses."""
    for seed in itertools.count():
        opponent, tosses = cls(seed=seed), []
        for _ in faults:
            opponent.new_match()
            tosses.append(opponent.match.board.state[TOSS] == FAULTY)
            opponent.resign()
        if tosses == faults:
            return seed
    raise AssertionError


def _sound_matches(cls):
    recording, luck, seed = Recording(), random.Random(1), _seed(cls, [False] * 4)
    borrowed = find_calibration(playsense.game("connect-four"))
    for scale in None, dataclasses.replace(borrowed, game=cls.played.fingerprint):
        opponent = recording.new(cls, simulations=500, calibration=scale, seed=seed, stepwise=False)
        for first in "player", "opponent":
            assert whole_match(opponent, luck, first)["calibrated"] == bool(scale)
        opponent = recording.load(cls, opponent.to_json(), stepwise=False)
        whole_match(opponent, luck)
        opponent.new_match()
        opponent.play(6)
        play(opponent, luck, 20)
        opponent.to_json()
        opponent.leave()
        opponent.report()
    return recording.steps
