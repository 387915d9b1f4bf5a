import pytest

import playsense


def players(tmp_path, header):
    path = tmp_path / "games.csv"
    path.write_text(f"{header},moves\nA,B,3 3 2 2 1 1 0\nC,D,0 3 0 3 1 3 1 3\n")
    return [game.players for game in playsense.game("connect-four").read_recordings([path])[1]]


@pytest.mark.parametrize(
    "header",
    [
        "first,second",
        "player1,player2",
        "Player 1,Player 2",
        "p1_name,p2_name",
        "X,O",
        "first_player,second_player",
        "player_a_id,player_b_id",
    ],
)
def test_players_are_found_under_their_usual_headings(tmp_path, header):
    assert players(tmp_path, header) == [("A", "B"), ("C", "D")]


@pytest.mark.parametrize("header", ["white,black", "winner,loser", "player,opponent", "red,yellow"])
def test_names_that_do_not_say_who_moved_first_are_not_pooled(tmp_path, header):
    with pytest.raises(playsense.InputError, match="does not say who moved first"):
        players(tmp_path, header)
