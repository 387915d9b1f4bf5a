"""Every file in examples/ runs, and does what it is there to show."""

import ast
import importlib
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import playsense

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    return importlib.import_module


def run(name, typed, folder):
    command = [sys.executable, EXAMPLES / name]
    lines = "\n".join(typed) + "\n"
    done = subprocess.run(
        command, input=lines, cwd=folder, capture_output=True, text=True, timeout=300
    )
    complaints = [line for line in done.stderr.splitlines() if not line.startswith("Compiling ")]
    assert (done.returncode, complaints) == (0, [])
    return done.stdout


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_an_example_is_short_and_uses_only_public_names(path):
    source = path.read_text()
    assert len(source.splitlines()) < 80
    assert "from playsense" not in source
    used = {
        node.attr
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "playsense"
    }
    assert used and used <= set(playsense.__all__)


@pytest.mark.parametrize("name", ["kalah:Kalah", "kalah_compiled:game"])
def test_kalah_passes_the_checker(cli, name):
    assert "hold in" in cli("check", name, cwd=EXAMPLES).stdout


@pytest.mark.parametrize("name", ["kalah.py", "kalah_compiled.py"])
def test_kalah_can_be_played_to_the_end(name, tmp_path):
    shown = run(name, ["pit", "9", *"012345" * 25], tmp_path)
    assert "Choose from [0, 1, 2, 3, 4, 5]" in shown and "Rated" in shown


def test_both_kalahs_have_the_same_rules(example):
    compiled, dice = example("kalah_compiled"), random.Random(1)
    for _ in range(200):
        plain, state, out = example("kalah").Kalah(), np.array(compiled.start), np.zeros(6, int)
        while plain.player() is not None:
            assert out[: compiled.legal(state, out)].tolist() == plain.moves()
            plain.play(move := dice.choice(plain.moves()))
            assert compiled.apply(state, move) == {None: -1, 0: 0, 1: 1}[plain.player()]
            assert state[:14].tolist() == plain.pits and sum(plain.pits) == 48
        assert compiled.score(state) == plain.score()


def play_orchard(game, liked, reaction):
    """A simulated player, who needs about `reaction` frames for each step of the basket."""
    dice, wins, caught = random.Random(1), [], Counter()
    while len(wins) < 120:
        row, rounds = game.row, game.rounds.attempts
        safe = [lane for lane, thing in enumerate(row) if thing != "rock"]
        goal = row.index(liked) if liked in row else min(safe, key=lambda n: abs(n - game.basket))
        caught[liked in row] += 1
        while game.row is row:
            game.step(
                (goal > game.basket) - (goal < game.basket) if dice.random() * reaction < 1 else 0
            )
        if game.rounds.attempts > rounds:
            wins.append("won" in game.news)
    return sum(wins[20:]) / 100, caught[True] / caught.total()


def test_the_orchard_fits_its_speed_and_its_fruit_to_the_player(example):
    speeds = []
    for liked, reaction in [("fig", 25), ("lemon", 10)]:
        game = example("orchard").Orchard(seed=1)
        win_rate, rows_with_liked = play_orchard(game, liked, reaction)
        assert 0.55 < win_rate < 0.85 and rows_with_liked > 0.9
        assert next(iter(game.fruit.likes())) == liked
        speeds.append(game.round["speed"])
    assert speeds[1] > 1.5 * speeds[0]


def test_the_orchard_answers_to_keys_and_closes(example, monkeypatch, capsys):
    orchard, pygame = example("orchard"), example("pygame")
    baskets = []

    class Hands:
        def tick(self, rate):
            screen = pygame.display.get_surface()
            lanes = [screen.get_at((120 * lane + 60, 462)) for lane in range(5)]
            baskets.append(lanes.index(pygame.Color("sienna")))
            key = pygame.K_LEFT if len(baskets) < 5 else pygame.K_RIGHT
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
            if len(baskets) == 300:
                pygame.event.post(pygame.event.Event(pygame.QUIT))

    monkeypatch.setattr(pygame.time, "Clock", Hands)
    orchard.main()
    assert baskets[:10] == [2, 1, 0, 0, 0, 1, 2, 3, 4, 4] and len(baskets) == 301
    assert "You seem to like" in capsys.readouterr().out
