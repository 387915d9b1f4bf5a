import json
import sys

import chess
import pytest

import playsense
from playsense.bots.sparring import play_bots
from playsense.chess import engine
from playsense.chess.evaluators import ELO_AT
from playsense.compiled import new_stream
from playsense.matches.calibrations import find_calibration

pytestmark = pytest.mark.usefixtures("stockfish")


def opponent(fen=chess.STARTING_FEN, **terms):
    return playsense.Opponent(playsense.game("chess", fen=fen), seed=1, **terms)


def test_moves_are_taken_in_any_usual_form_and_a_bad_one_changes_nothing():
    match = opponent().new_match()
    for move in "Nf3", "b1c3", chess.Move.from_uci("a2a3"):
        match.play(move)
        reply = match.reply()
        assert match.position.peek().uci() == str(reply)
    for move in "Ke4", "--", "", 0, None:
        with pytest.raises(playsense.InputError, match=r"not a legal move.*Rb1"):
            match.play(move)
    match.play(match.legal_moves()[0])
    assert len(match.position.move_stack) == 7


def test_a_seed_repeats_a_match_and_a_saved_opponent_remembers_it():
    rivals = opponent(), opponent()
    first, second = (next(playsense.spar(rival, "hard", 1, seed=2)) for rival in rivals)
    assert first.board.moves == second.board.moves
    report = first.report()
    assert report.calibrated and report.rating == second.report().rating
    saved = json.dumps(rivals[0].to_json())
    assert playsense.Opponent.from_json(json.loads(saved), "chess").rating == report.rating


def test_even_when_it_moves_at_random_it_takes_a_mate_and_the_report_names_the_mistake():
    fen = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2"
    match = opponent(fen, strength=0).new_match()
    match.play("g4")
    assert (str(match.reply()), match.result) == ("d8h4", 0)
    assert [(str(it.move), it.why) for it in match.report().costliest] == [
        ("g2g4", "allowed a mate")
    ]


def test_leaving_a_lost_game_is_a_loss_and_leaving_a_level_one_is_nothing():
    results = []
    for fen in chess.STARTING_FEN, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/4K3 w kq - 0 1":
        match = opponent(fen).new_match()
        match.play("e3")
        match.reply()
        match.leave()
        results.append(match.result)
    assert results == [None, 0]
    assert match.report().evidence.strength is None  # a game at odds is no test of strength
    match = opponent().new_match()
    match.resign()
    assert match.result == 0


def test_a_higher_strength_wins_and_reads_as_stronger():
    game = playsense.game("chess")
    scale, skills = find_calibration(game), []
    games = [play_bots(game, "strength:0.8", "novice", new_stream(seed)) for seed in range(4)]
    assert sum(played.result for played in games) >= 3
    for side in zip(*map(game.review, games), strict=True):
        skills.append(playsense.Skill(scale))
        for evidence in side:
            skills[-1].record(evidence)
            assert set(scale.graded(evidence).signals) == scale.signal_models["recorded"].signals
    assert skills[0].rating().elo > skills[1].rating().elo + 600


def test_the_shipped_scale_knows_whom_the_opponent_imitates():
    scale = find_calibration(playsense.game("chess"))
    assert [scale.elo_at(strength) for strength in ELO_AT.xs] == pytest.approx(ELO_AT.ys, abs=50)


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        (None, "no chess engine"),
        ("pass", "stopped before"),
        ("import time; time.sleep(60)", "does not answer"),
        ("input(); print('uciok')", "lacks MultiPV"),
        (
            "input(); print('option name MultiPV type spin max 9\\nuciok', flush=True); input()",
            "stopped before",
        ),
    ],
)
def test_a_missing_or_failing_engine_gets_a_clear_error(script, complaint, tmp_path, monkeypatch):
    path = tmp_path / "engine"
    if script:
        path.write_text(f"#!{sys.executable}\n{script}\n")
        path.chmod(0o755)
    if complaint == "does not answer":
        monkeypatch.setattr(engine, "_PATIENCE", 0.1)
    with pytest.raises(engine.EngineError, match=complaint):
        playsense.Opponent(playsense.game("chess", engine=path)).new_match()


def test_a_person_can_play_in_the_terminal(cli):
    shown = cli("spar", "chess", "--player", "human", "--seed", 1, input="e5\ne4\nNf3\nquit\n")
    assert "'e5' is not a legal move" in shown.stderr
    assert shown.stderr.count("The opponent plays") == 2
