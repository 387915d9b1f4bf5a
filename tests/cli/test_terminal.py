"""What is typed and what is printed, whatever the command."""

import io
import json
import os

import pytest

import playsense
from playsense.cli.terminal_play import human_matches

WINDOWS_PIPE = os.environ | {"PYTHONIOENCODING": "cp1252"}


@pytest.mark.parametrize(
    ("command", "content"),
    [
        (["rate", "results"], "winner,loser\nŁucja,Zoë"),
        (["taste", "--cores", 1], "player,offered,chosen\nŁucja,Zoë|b,Zoë"),
    ],
)
def test_a_letter_that_the_pipe_lacks_is_escaped(cli, tmp_path, command, content):
    (tmp_path / "t.csv").write_text(content, encoding="utf-8")
    options = {"env": WINDOWS_PIPE, "encoding": "cp1252"}
    printed = cli(*command, tmp_path / "t.csv", **options).stdout
    assert "\\u0141ucja" in printed and "Zoë" in printed
    assert "Łucja" in str(json.loads(cli(*command, tmp_path / "t.csv", "--json", **options).stdout))


@pytest.mark.parametrize(("typed", "move"), [("bxc3", 0), ("Bxc3", 1), ("BXC3\nnf3", 2)])
def test_case_tells_moves_apart_where_it_must(monkeypatch, typed, move):
    game, names = playsense.game("connect-four"), ["bxc3", "Bxc3", "Nf3", *"defg"]
    monkeypatch.setattr(type(game.rules), "move_name", lambda _game, _state, move: names[move])
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}\n" + "\n".join(names * 20)))
    (match,) = human_matches(playsense.Opponent(game, simulations=20, seed=1), 1)
    assert match.board.moves[0] == move
