import gzip

import pytest

import playsense

GAME = """[Event "Rated Blitz game"]
[White "Zoë"]
[Black "b"]
[Result "1-0"]
[WhiteElo "1500"]
[BlackElo "?"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""
MOVES = "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7"


@pytest.fixture
def read(tmp_path):
    def games(content):
        path = tmp_path / "games.pgn"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return playsense.game("chess").read_recordings([path])[1]

    return games


@pytest.mark.parametrize(
    "content",
    [
        GAME + "\n" + GAME,
        GAME + GAME,
        2 * GAME.replace("\n", "\n\n").replace("2. Bc4", "\n\n2. Bc4"),
        "My games\n\n" + 2 * GAME.replace("\n", "\r\n"),
        (2 * GAME).encode("windows-1252"),
        (2 * GAME).encode("utf-16"),
        2 * GAME.encode("utf-8-sig"),
        gzip.compress(2 * GAME.encode()),
        2 * GAME.replace("e4 e5", "e4 { [%eval 0.2]\n[%clk 0:03:00] Sf3! } 1... e5?! $6"),
        2 * GAME.replace("Nf6", "Nf6 (3... g6 4. Qf3 (4. Qd1) Nf6) ; or Qe7\n"),
        2 * GAME.replace("Bc4", "♗c4").replace('[Result "1-0"]', '[Variant "Standard"]'),
    ],
    ids=range(11),
)
def test_games_are_read_however_they_were_saved(read, content):
    games = read(content)
    assert [" ".join(map(str, game.moves.moves)) for game in games] == [MOVES] * 2
    assert {(it.players, it.result, it.ratings) for it in games} == {
        (("Zoë", "b"), 1.0, (1500.0, None))
    }


def test_other_variants_and_illegal_games_are_named_and_skipped(read, caplog):
    bad = [
        GAME.replace("[Result", '[Variant "Atomic"]\n[Result'),
        GAME.replace("Qh5", "Qh6"),
        GAME.replace("Nc6", "Sc6"),
        GAME.replace("Nc6", "--"),
        GAME.replace("[Result", '[FEN "8/8/8/8/8/8/8/K7 w - - 0 1"]\n[Result'),
    ]
    assert len(read("\n".join([*bad, GAME]))) == 1
    causes = "Atomic", "3.Qh6 is not", "Sc6 does not", "2...-- is not", "cannot arise"
    for number, (message, cause) in enumerate(zip(caplog.messages, causes, strict=True), 1):
        assert f"game {number} ('Zoë - b')" in message and cause in message
    with pytest.raises(playsense.InputError, match=r"No game can be rated.*Atomic"):
        read(bad[0])


def test_unnamed_sides_are_not_pooled_and_an_unfinished_game_has_no_result(read):
    games = read("1. e4 e5 *\n1. d4 d5 1/2-1/2\n")
    assert [game.result for game in games] == [None, 0.5]
    assert len({player for game in games for player in game.players}) == 4


def test_dated_games_are_put_in_time_order(read):
    dated = [f'[Date "2020.{month}.01"]\n[White "{month}"]\n1. e4 *\n' for month in ("10", "09")]
    assert [game.players[0] for game in read("".join(dated))] == ["09", "10"]
