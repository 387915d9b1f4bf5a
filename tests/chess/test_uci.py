import random
import sys

import chess
import chess.engine
import pytest

from playsense.bridges.uci import UciEngine, thinking_time
from playsense.profiles.store import Store

pytestmark = pytest.mark.usefixtures("stockfish")


def test_it_plays_under_python_chess_and_remembers_each_player(tmp_path):
    database, dice = tmp_path / "players.sqlite", random.Random(1)
    command = [sys.executable, "-m", "playsense", "uci", "--database", str(database), "--seed", "1"]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=300) as engine:
        engine.configure({"Player": "a beginner", "Target": 1})
        for colour in chess.COLORS:  # with no `ucinewgame` between the games
            board = chess.Board()
            while not board.is_game_over():
                if board.turn == colour:
                    board.push(dice.choice(list(board.legal_moves)))
                else:
                    board.push(engine.play(board, chess.engine.Limit(time=1)).move)
        engine.quit()
    with Store(database) as store:
        assert [(it.result, it.target) for it in store.curve("chess", "a beginner")] == [
            (0, 0.01)
        ] * 2
        assert store.profile("chess", "a beginner").skill.rating().elo < 1000
        assert not store.games("player")


@pytest.fixture
def talk(tmp_path):
    def run(*commands):
        said = []
        with Store(tmp_path / "players.sqlite") as store:
            UciEngine(store, said.append, player="p", seed=1).run(commands)
            return said, [point.result for point in store.curve("chess", "p")]

    return run


def asking(fen, *moves):
    """The commands of a game that asks for our reply after each of the player's moves."""
    asked = (" ".join(moves[:count]) for count in range(1, len(moves) + 1, 2))
    return [line for some in asked for line in (f"position fen {fen} moves {some}", "go")]


LADDER = asking("8/8/7k/R7/1R6/8/8/4K1R1 w - - 0 1", "b4b6", "h6h7", "a5a7")


def test_a_mate_that_the_program_never_sends_is_the_players_win(talk):
    assert talk(*LADDER, "ucinewgame")[1] == [1]


def test_a_move_that_is_taken_back_stays_in_one_game(talk):
    assert talk(*LADDER, *LADDER[2:], *LADDER[2:], "quit")[1] == [1]


def test_analysis_waits_for_stop_and_goes_on_no_record(talk):
    said, results = talk("position startpos", "go infinite", "isready", "stop", "go", "quit")
    assert [line.split()[0] for line in said] == ["readyok", "bestmove", "bestmove"]
    assert not results


def test_bad_commands_are_explained_and_it_goes_on(talk):
    bad = "position fen 8/8/8/8/8/8/8/8 w - - 0 1", "position startpos moves e2e5", "go"
    said, _ = talk("nonsense", "setoption name Target value 100", *bad, "position startpos", "go")
    for line, cause in zip(said, ("1 to 99", "cannot arise", "e2e5", "no position"), strict=False):
        assert line.startswith("info string Error") and cause in line
    assert said[4] == "bestmove 0000"
    assert chess.Move.from_uci(said[5].split()[1]) in chess.Board().legal_moves


@pytest.mark.parametrize("left", [10, 500, 60_000, -20])
def test_it_thinks_for_a_small_part_of_its_own_clock(left):
    go = f"wtime 900000 btime {left} winc 2000 binc 2000 movestogo 1"
    assert 0 < thinking_time(go, chess.BLACK) <= max(left / 4000, 0.001)
    assert thinking_time(f"movetime {left}", chess.WHITE) <= max(left / 1000, 0.001)
