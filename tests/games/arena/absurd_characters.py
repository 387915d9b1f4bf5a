"""Plays characters made of extreme values. Prints the most projectiles that were in flight."""

import random
import shutil
import tempfile
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

import playsense
from playsense.games.arena.characters import BUILT_IN

WORDS = {8: ["STAND", "CROUCH", "AIR", "DOWN"], **{at: ["TRUE", "FALSE"] for at in (27, 31, 32)}}
NUMBERS = [-9999, -2000, -200, -1, 0, 1, 2, 4, 200, 2000, 3600, 9999]
EVERY_ROW = -1
most_projectiles = 0


@st.composite
def changes(draw):
    column = draw(st.integers(1, 32))
    return draw(st.integers(-30, 56)), column, draw(st.sampled_from(WORDS.get(column, NUMBERS)))


MACHINE_GUN = [
    (EVERY_ROW, *cell)
    for cell in [(13, 1), (15, 1), (16, 3600), (31, "TRUE"), (11, -900), (12, -900)]
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(changes(), max_size=5), st.sampled_from(["4.5", "7.1"]), st.integers(0, 999))
@example(MACHINE_GUN, "4.5", 0)
def stays_in_bounds(edits, rules, seed):
    global most_projectiles
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copytree(BUILT_IN / "BASALT", Path(folder, "ODD")), "Motion.csv")
        rows = [line.split(",") for line in path.read_text().splitlines()]
        for row, column, value in edits:
            for cells in rows[1:] if row <= 0 else [rows[row]]:
                cells[column] = str(value)
        path.write_text("\n".join(map(",".join, rows)))
        try:
            arena = playsense.game("arena", characters=folder, seconds=4, rules=rules)
        except playsense.InputError:
            return
    match, dice = (
        playsense.Opponent(arena, simulations=30, seed=seed).new_match(),
        random.Random(seed),
    )
    while not match.over:
        most_projectiles = max(most_projectiles, len(match.step(dice.randrange(128)).projectiles))
    assert match.report().result in (0, 0.5, 1)


if __name__ == "__main__":
    stays_in_bounds()
    print(most_projectiles)
