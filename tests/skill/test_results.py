import json
from pathlib import Path

import numpy as np
import pytest

from playsense.errors import InputError
from playsense.skill.bradley_terry import fit_bradley_terry
from playsense.skill.rating import win_chance
from playsense.skill.results import read_results
from playsense.tables import MissingColumnsError

CASES = Path(__file__).parents[1] / "cases"
WON_DRAWN_LOST = [("Ann", "Bob", 1), ("Bob", "Cy", 0.5), ("Cy", "Ann", 0)]


def table(header, *outcomes):
    rows = map("{},{}".format, ["Ann,Bob", "Bob,Cy", "Cy,Ann"], outcomes)
    return "\n".join(["Club ladder", header, *rows]).encode()


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (table("Home Team,Away Team,Home Score,Away Score", "10,9", "1,1", "0,3"), {}),
        (table("HomeTeam,AwayTeam,FTHG,FTAG", "2,1", "1,1", "0,3"), {}),
        (table("player 1,player 2,score 1,score 2", "2,1", "1,1", "0,3"), {}),
        (table("team,opponent,goals for,goals against", "2,1", "1,1", "0,3"), {}),
        (table("white,black,result", "1-0", "1/2-1/2", "0-1"), {}),
        (table("player,opponent,outcome", "Win", "Draw", "Loss"), {}),
        (table("first,second,result", "1.0", "0.5", "0"), {}),
        (table("p1,p2,winner", "Ann", "draw", "Ann"), {}),
        (table("model_a,model_b,winner", "model_a", "tie", "model_b"), {}),
        (table("x,y,tx,ty", "2,1", "1,1", "0,3"), {"names": ("x", "y"), "scores": ("tx", "ty")}),
        (table("x,y,z", "W", "D", "L"), {"names": ("x", "y"), "result": "z"}),
        (
            table("away,home,home_score,away_score", "1,2", "1,1", "3,0"),
            {"names": ("away", "home")},
        ),
    ],
)
def test_each_layout_gives_the_same_results(content, columns):
    assert read_results(content, **columns) == WON_DRAWN_LOST


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        *(
            ("white,black,result", cells)
            for cells in [
                "1.00;0.50;0.00", '"1,0";"0,50";"0,0"', "1 – 0;½ – ½;0 – 1", "1:0;0.5:0.5;0:1",
                "1;=;0", "1;X;2", "1;0;-1", "W;T;L", "W 3-1;T 2-2;L 0-1", "2½-1½;2-2;0.5-3.5",
                "White wins;Draw by repetition;Black won", "ann;Tied;ANN",
            ]
        ),
        ("home,away,score", "10-9;0-0;1-2 (aet)"),
        ("HomeTeam,AwayTeam,FTR", "H;D;A"),
        ("white,black,white_score,black_score", "1,0;½,½;0,1"),
        ("model_a,model_b,winner", "model_a;tie (bothbad);model_b"),
        ("white_id,black_id,winner,status", "white,mate;,stalemate;black,resign"),
        ("p1,p2,result,winner", "KO,Ann;points,Draw;KO,Ann"),
        ("white,black,result,termination", "1-0,Time forfeit;1/2-1/2,Normal;0-1,Retired"),
    ],
)  # fmt: skip
def test_each_spelling_gives_the_same_results(header, rows):
    assert read_results(table(header, *rows.split(";"))) == WON_DRAWN_LOST


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("winner,loser,result", "0-1;1/2-1/2;1-0"),
        ("winner,loser,outcome", "win;Draw;win"),
        ("winner,loser,score", "2-1;0-0;6-6 7-5"),
        ("winner,loser,winner_score,loser_score", "2,1;1,1;,"),
        ("Winner/tie,Loser/tie,PtsW,PtsL", "21,7;10,10;3,0"),
        ("white,black,winner,loser", "Ann,Bob;draw,;Cy,Ann"),
        ("white,black,winner,loser,result", "Ann,Bob,1-0;,,½-½;Cy,Ann,1-0"),
    ],
)
def test_a_draw_is_no_win_for_whoever_stands_as_winner(header, rows):
    expected = [("Ann", "Bob", 1), ("Bob", "Cy", 0.5), ("Cy", "Ann", 1)]
    assert read_results(table(header, *rows.split(";"))) == expected


@pytest.mark.parametrize(
    ("header", "won", "row"),
    [
        *(
            ("white,black,result", "1-0", f"Cy,Dee,{result}")
            for result in [
                "*", "", "0-0", "+ - -", "-:+", "+/-", "--+", "1F-0F", "0-1F", "1-0 ff", "w/o",
                "1-0 (forfeit)", "Postponed", "P-P", "Half-point bye",
            ]
        ),
        *(("p1,p2,result", "W", f"Cy,{name},1") for name in ["BYE", "(bye)", "?", "", "TBD"]),
        ("p1,p2,result", "W", "?,?,1"),
        ("winner,loser,score", "6-1 6-2 RET", "Cy,Dee,W/O"),
        ("Winner,Loser,Comment", "Completed", "Cy,Dee,Walkover"),
        ("winner,loser,forfeit", "false", "Cy,Dee,TRUE"),
        ("winner,loser,round", "1", "Cy,Bye,1"),
        ("home,away,home_score,away_score", "1,0", "Cy,Dee,0,DQ"),
        ("home,away,home_score,away_score", "1,0", "Cy,Dee,+,-"),
        ("home,away,home_score,away_score", "1,0", "Cy,BYE,1,"),
        ("home,away,home_score,away_score,status", "1,0,FINISHED", "Cy,Dee,0,0,SCHEDULED"),
        ("home,away,home_score,away_score,status", "1,0,FT", "Cy,Dee,3,0,AWARDED"),
        ("p1,p2,winner,state", "Ann,complete", "Cy,Dee,,pending"),
    ],
)  # fmt: skip
def test_what_was_not_played_is_left_out_and_told(header, won, row, caplog):
    assert read_results(f"{header}\nAnn,Bob,{won}\n{row}".encode()) == [("Ann", "Bob", 1)]
    assert "left out 1 row" in caplog.text and "(row 3)" in caplog.text


@pytest.mark.parametrize("header", ["p1,p2,result", "p1,p2,score1,score2", "winner,loser,draw"])
def test_a_header_alone_has_no_results(header):
    assert read_results(header.encode()) == []


@pytest.mark.parametrize("again", ["Ann", "ANN", "Ann.", "Ａｎｎ"])
def test_names_that_are_nearly_alike_stay_apart_and_are_told(again, caplog):
    results = read_results(f"winner,loser\nAnn,Bob\nCy,{again}".encode())
    assert results == [("Ann", "Bob", 1), ("Cy", again, 1)]
    assert (f"'Ann' and '{again}'" in caplog.text) == (again != "Ann")


def test_names_that_look_like_results_are_names():
    expected = [("Drew", "Tie", 1), ("Tie", "NA", 1), ("Byers", "Drew", 1)]
    assert read_results(b"winner,loser\nDrew,Tie\nTie,NA\nByers,Drew") == expected


def test_the_files_that_were_misread(cli):
    def rate(name):
        done = cli("rate", "results", CASES / name, "--json")
        return {row["player"]: row for row in json.loads(done.stdout)}, done.stderr

    assert [match[2] for match in read_results(CASES / "decimal-results.csv")] == [1, 0.5, 0]
    assert [match[2] for match in read_results(CASES / "drawn-winner.csv")] == [1, 1] + [0.5] * 18
    rows, notes = rate("unplayed.csv")
    assert {name: row["games"] for name, row in rows.items()} == {"A": 1, "B": 2, "C": 1}
    assert "left out 2 rows" in notes
    rows, notes = rate("both-sides.csv")
    assert rows["A"]["games"] == 4 and "listed twice" in notes


def from_both_sides(matches):
    return [*matches, *((second, first, 1 - result) for first, second, result in matches)]


def listing(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode()


def test_a_match_in_both_players_records_counts_once():
    matches, header = WON_DRAWN_LOST * 3, "team,opponent,result"
    rows, guest = from_both_sides(matches), ("Ann", "Guest", 1)
    assert read_results(listing(header, [*rows, guest, guest])) == [*matches, guest, guest]
    own = [listing(header, [row for row in rows if row[0] == who]) for who in ("Ann", "Bob", "Cy")]
    assert len(read_results(*own)) == 9
    numbered = [(number % 9, *row) for number, row in enumerate(rows)]
    assert read_results(listing("game_id,p1,p2,result", numbered)) == matches


def test_a_return_match_is_not_taken_for_a_repeat():
    rows = from_both_sides(WON_DRAWN_LOST * 3)
    assert read_results(listing("home,away,result", rows)) == rows
    dated = [(f"2026-01-{day + 1}", *row) for day, row in enumerate(rows)]
    assert read_results(listing("date,player,opponent,result", dated)) == rows
    random = np.random.default_rng(1)
    rows = [(*random.permutation(["a", "b", "c", "d"])[:2], random.integers(2)) for _ in range(999)]
    assert read_results(listing("player,opponent,result", rows)) == rows


@pytest.mark.parametrize(("header", "lost"), [("p1,p2,result", 0), ("player,opponent,result", 1)])
def test_a_table_that_may_list_matches_twice_is_asked_about(header, lost):
    content = listing(header, from_both_sides(WON_DRAWN_LOST * 3)[lost:])
    with pytest.raises(InputError, match="seems to be listed twice"):
        read_results(content)
    assert len(read_results(content, listed="twice")) == 9
    assert len(read_results(content, listed="once")) == 18 - lost


def test_winners_and_losers_with_and_without_draws():
    assert read_results(b"Loser,Winner\nBob,Ann") == [("Ann", "Bob", 1)]
    usual = read_results(table("winner,loser,draw", "", "TRUE", "no"))
    named = read_results(table("w,l,level", "0", "1", "0"), winner="w", loser="l", draw="level")
    assert usual == named == [("Ann", "Bob", 1), ("Bob", "Cy", 0.5), ("Cy", "Ann", 1)]


def test_fixtures_without_a_score_are_left_out():
    content = table("home,away,home_goals,away_goals", ",", "1,0", "NA,NA")
    assert read_results(content) == [("Bob", "Cy", 1)]


@pytest.mark.parametrize("header", ["first,second,moves", "home,away,points", "x,y,z"])
def test_a_table_without_results_is_not_guessed_at(header):
    with pytest.raises(MissingColumnsError, match="Name the winner's"):
        read_results(table(header, "3"))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (table("p1,p2,score1,score2", "1,0", "1,"), "row 4, column 'score2'"),
        (table("p1,p2,result", "1", "2"), "row 4, column 'result'"),
        (table("p1,p2,winner", "Ann", "Dee"), "row 4, column 'winner'.*Dee"),
        (table("p1,p2,winner", "1", "0"), "row 3, column 'winner'"),
        (table("p1,p2,winner", "Ann", ""), "row 4, column 'winner'.*'draw', or 'unplayed'"),
        (table("winner,loser,draw", "maybe"), "row 3, column 'draw'"),
        (b"winner,loser\nAnn,", "row 2, column 'loser': expected a name"),
        (b"winner,loser\nAnn,Ann", "row 2.*both sides"),
    ],
)
def test_a_bad_cell_is_named(content, complaint):
    with pytest.raises(InputError, match=complaint):
        read_results(content)


def test_real_football_results_predict_later_matches(reference_data):
    results = read_results(reference_data / "football-results.csv")
    ratings = fit_bradley_terry(results[:-1500]).ratings
    later = [match for match in results[-1500:] if {*match[:2]} <= ratings.keys()]
    chances = win_chance([ratings[home].elo - ratings[away].elo for home, away, _ in later])
    scores = np.array([score for _, _, score in later])
    assert -np.mean(scores * np.log(chances) + (1 - scores) * np.log(1 - chances)) < 0.6


@pytest.mark.parametrize("first", ["player", "team", "name"])
def test_a_dash_is_no_result_whatever_the_first_column_is_called(first):
    table = f"{first},opponent,result\nA,B,1\nA,C,-\nB,C,0\n".encode()
    assert list(read_results(table)) == [("A", "B", 1.0), ("B", "C", 0.0)]
