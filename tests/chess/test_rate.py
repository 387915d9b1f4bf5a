import gzip
import json
import os
import re

import chess
import chess.pgn
import numpy as np
import pytest

import playsense
from playsense.bots.sparring import play_bots
from playsense.chess.rules import Move
from playsense.compiled import new_stream
from playsense.matches.calibrations import find_calibration
from playsense.matches.recordings import rate_recordings
from playsense.parallel import workers

pytestmark = pytest.mark.usefixtures("stockfish")

BLUNDERS = """[White "Ann"]
[Black "Bob"]
[Result "1-0"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "Bob"]
[Black "Ann"]
[FEN "r3k3/ppp5/8/8/8/5n2/PPP5/1K1Q4 w - - 0 30"]

30. Qd4 Nxd4 *
"""


@pytest.fixture(scope="module")
def pgn():
    """Four games of a strong simulated player against a weak one."""
    texts = []
    for seed in range(4):
        played, board = (
            play_bots(playsense.game("chess"), "strength:0.7", "novice", new_stream(seed)),
            chess.Board(),
        )
        for move in played.moves:
            board.push(Move(move).in_chess)
        game = chess.pgn.Game.from_board(board)
        game.headers.update(White="strong", Black="weak", WhiteElo="2000", BlackElo="1100")
        texts.append(str(game))
    return "\n\n".join(texts)


@pytest.fixture
def rate(tmp_path):
    def ratings(text, **options):
        (tmp_path / "games.pgn").write_text(text)
        game, recordings = playsense.game("chess").read_recordings([tmp_path / "games.pgn"])
        rated = rate_recordings(game, recordings, find_calibration(game), **options)
        return {row.player: row.rating for row in rated}

    return ratings


def test_by_default_neither_ratings_nor_other_games_count(pgn, rate):
    plain = rate(pgn)
    assert plain["strong"].elo > plain["weak"].high
    other = rate(re.sub(r'Elo "\d+"', 'Elo "900"', pgn) + "\n\n" + BLUNDERS)
    assert {player: other[player] for player in plain} == plain


def test_with_ratings_the_opponents_count_and_the_players_own_does_not(pgn, rate):
    given, raised = (rate(it, use_ratings=True) for it in (pgn, pgn.replace('"2000"', '"2400"')))
    assert raised["strong"].elo == pytest.approx(given["strong"].elo)
    assert raised["weak"].elo > given["weak"].elo + 50
    with pytest.raises(playsense.InputError, match="no ratings"):
        rate(BLUNDERS, use_ratings=True)


def test_the_command_gives_ratings_and_a_players_mistakes(cli, tmp_path):
    (tmp_path / "games.pgn").write_text(BLUNDERS)
    command = "rate", "chess", tmp_path / "games.pgn", "--cores", 1
    done = cli(*command, "--json", "--mistakes", "bob")
    rows = {row["player"]: row for row in json.loads(done.stdout)}
    assert "Lichess" in done.stderr
    assert all(it["low"] < it["elo"] < it["high"] and it["games"] == 2 for it in rows.values())
    assert {(it["game"], it["move"], it["why"]) for it in rows["Bob"]["costliest"]} == {
        (1, "3...Nf6", "allowed a mate"),
        (2, "30.Qd4", "put a piece where it could be taken"),
    }
    assert "no chess engine 'nothing'" in cli(*command, "--engine", "nothing", code=1).stderr


def test_a_table_of_chess_results_needs_no_engine(cli, tmp_path):
    (tmp_path / "club.csv").write_text("winner,loser\nAnn,Bob\nAnn,Bob\nBob,Ann\n")
    environment = os.environ | {"PLAYSENSE_ENGINE": "nothing"}
    done = cli("rate", "chess", tmp_path / "club.csv", "--json", env=environment)
    assert [row["player"] for row in json.loads(done.stdout)] == ["Ann", "Bob"]


def test_ratings_follow_those_of_real_people(reference_data, tmp_path):
    """These players were in no fit. The first games of the file are read, to keep it quick."""
    with gzip.open(reference_data / "chess/january-2013.pgn.gz", "rt") as file:
        (tmp_path / "games.pgn").write_text(file.read(40_000).rpartition("[Event")[0])
    game, recordings = playsense.game("chess").read_recordings([tmp_path / "games.pgn"])
    truth = {who: elo for it in recordings for who, elo in zip(it.players, it.ratings, strict=True)}
    with workers(1):
        rated = rate_recordings(game, recordings, find_calibration(game))
    pairs = [(row.rating.elo, truth[row.player]) for row in rated if truth[row.player]]
    assert len(pairs) > 30 and np.corrcoef(pairs, rowvar=False)[0, 1] > 0.25
