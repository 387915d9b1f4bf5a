import json

import pytest

import playsense
from playsense import Decision, InputError, Opponent, spar
from playsense.studies.evenness import study_evenness
from playsense.studies.evenness_report import headline


class LikesTheMiddle:
    def decide(self, board):
        moves = board.legal_moves()
        return Decision.of_values(moves, [-abs(move - 3) / 4 for move in moves])


class First:
    def choose(self, decision):
        return 0


class Last:
    def move(self, board):
        return board.legal_moves()[-1]


def test_an_evaluator_of_your_own_plays_and_reviews():
    game = playsense.game("connect-four", evaluator=LikesTheMiddle())
    match = next(spar(Opponent(game, style="strongest", seed=1), Last, 1))
    assert match.board.moves == [6, 3, 6, 3, 6, 3, 6]
    report = match.report()
    assert {(it.move, it.better, it.cost) for it in report.costliest} == {(6, 3, 0.75)}
    assert not report.calibrated  # the shipped scale reads other values


def test_an_evaluator_that_leaves_out_a_move_is_refused():
    partial = type("Partial", (), {"decide": lambda self, board: Decision.of_values([0], [0])})
    match = Opponent(playsense.game("connect-four", evaluator=partial())).new_match("opponent")
    with pytest.raises(InputError, match="all the legal moves"):
        match.reply()


def test_a_controller_of_your_own_chooses_and_must_be_given_again_on_loading():
    game = playsense.game("connect-four")
    opponent = Opponent(game, style=First, simulations=50, seed=1)
    assert next(spar(opponent, Last, 1)).board.moves == [6, 0, 6, 0, 6, 0, 6]
    assert Opponent.from_json(opponent.to_json(), game, First).rating == opponent.rating
    with pytest.raises(InputError, match="Pass that class"):
        Opponent.from_json(opponent.to_json(), game)


@pytest.mark.parametrize("index", [2, -1, "a", None])
def test_a_choice_that_is_not_a_move_is_refused(index):
    matcher = playsense.Matcher(style=type("Wrong", (), {"choose": lambda self, decision: index}))
    with pytest.raises(InputError, match="index of a move, 0 to 1"):
        matcher.choose({"a": 0, "b": 0})


def test_the_command_takes_your_controller_and_your_seat(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Waits:\n    def choose(self, decision): return 0\n"
        "class Still:\n    def keys(self, seen, control): return 0\n"
    )
    arguments = "--opponent", "mine:Waits", "--player", "mine:Still", "--seconds", 2, "--json"
    played = json.loads(cli("spar", "arena", *arguments, cwd=tmp_path).stdout)
    assert played["fairness"]["idle"] == played["fairness"]["draws"] == 1


def test_the_study_runs_your_controller_beside_the_others():
    game = playsense.game("in-a-row:3,3,3", simulations=30)
    with playsense.workers(1):
        study = study_evenness(game, bots=["careful"], opponents=[First], targets=[0.5], matches=9)
    header, _, scores, *_ = headline(study)
    assert header[1:3] == ["ROSAS, as published", "ROSAS on our search"] and header[-1] == "Ours"
    assert header[3].endswith(":First") and len(scores) == 5
