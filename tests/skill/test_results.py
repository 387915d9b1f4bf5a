import numpy as np
import pytest

from playsense.errors import InputError
from playsense.skill.bradley_terry import fit_bradley_terry
from playsense.skill.rating import win_chance
from playsense.skill.results import read_results
from playsense.tables import MissingColumnsError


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
    expected = [("Ann", "Bob", 1), ("Bob", "Cy", 0.5), ("Cy", "Ann", 0)]
    assert read_results(content, **columns) == expected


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
