"""A scale is fitted on the signals as the code made them then. These tests hold the two together.

If one fails, give each signal whose meaning has changed a new version in its name, as in
`own_pace/2`, so that stored matches are not misread. Remake each scale in its package's `scales/`
folder with `playsense calibrate GAME --effort N --seed 1 --out FILE`, and update `signals.json`.
N is 10 for Connect Four, 3 for `in-a-row:4,9,4` and 4 for the arena. Chess takes `--from` and
people's games in place of `--effort`.

Stored matches must keep about the same rating, so compare the new ladder with the old. The arena's
is linked to that of 0.1.0 by a line through the eleven scripts on both: before the scale is fitted,
each rating under 1500 is lowered by 21% of its distance from 1500, and by at most 180.
`calibrate` does not do that for you.
"""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest

import playsense
from playsense.bots.sparring import play_bots
from playsense.compiled import new_stream
from playsense.matches.calibrations import find_calibration

GAMES = ["arena", "connect-four", "in-a-row:4,9,4"]


def evidence_of_each_kind(game):
    matches = playsense.spar(playsense.Opponent(game, seed=1), "medium", 2, seed=1)
    first, live = (match.report(review=False).evidence for match in matches)
    recorded = game.review(play_bots(game, "medium", "easy", new_stream(1)))[0]
    every = first, live, recorded, *game.other_evidence(live)
    return {evidence.kind: find_calibration(game).graded(evidence) for evidence in every}


@pytest.mark.parametrize("name", GAMES)
def test_each_shipped_scale_reads_the_signals_that_the_code_makes(name):
    game = playsense.game(name)
    made = {kind: evidence.signals for kind, evidence in evidence_of_each_kind(game).items()}
    read = {kind: model.signals for kind, model in find_calibration(game).signal_models.items()}
    assert {kind: set(signals) for kind, signals in made.items()} == read
    pinned = json.loads(Path(__file__).with_name("signals.json").read_text())[name]
    assert made["recorded"] == pytest.approx(pinned, abs=1e-3)


def test_a_match_that_lacks_one_signal_is_rated_from_the_others(caplog):
    game = playsense.game("connect-four")
    scale = find_calibration(game)

    def elo(evidence, **changes):
        skill = playsense.Skill(scale)
        skill.record(dataclasses.replace(evidence, **changes))
        return skill.rating().elo

    lacking, blind = [], []
    for bot in "random", "easy", "strongest":
        for match in playsense.spar(playsense.Opponent(game, seed=2), bot, 2, seed=2):
            whole = scale.graded(match.report(review=False).evidence)
            blind.append(abs(elo(whole, signals={}) - elo(whole)))
            for name in whole.signals:
                rest = {other: value for other, value in whole.signals.items() if other != name}
                lacking.append(abs(elo(whole, signals=rest) - elo(whole)))
    assert np.mean(lacking) < 0.2 * np.mean(blind)
    assert "rated from the others" in caplog.text
