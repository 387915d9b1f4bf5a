import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import playsense
from playsense.games.arena.characters import BUILT_IN


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(BUILT_IN / "KESTREL", tmp_path / "MINE")
    return tmp_path


def edit(path, change):
    rows = [line.split(",") for line in path.read_text().splitlines()]
    change(rows)
    path.write_text("\n".join(map(",".join, rows)))


def refusal(folder):
    with pytest.raises(playsense.InputError) as refused:
        playsense.game("arena", characters=folder)
    return str(refused.value)


@pytest.mark.parametrize(
    ("column", "name", "text"),
    [
        (1, "frameNumber", "soon"),
        (1, "frameNumber", "0"),
        (2, "speedX", "99999999999"),
        (5, "hitAreaRight", "-5"),
        (8, "state", "FLYING"),
        (17, "HitDamage", ""),
        (26, "AttackType", "7"),
        (31, "control", "maybe"),
    ],
)
def test_a_bad_cell_is_named_by_file_row_and_column(folder, column, name, text):
    edit(folder / "MINE/Motion.csv", lambda rows: rows[29].__setitem__(column, text))
    message = refusal(folder)
    assert "Motion.csv" in message and "row 30" in message and name in message


@pytest.mark.parametrize(("row", "missing"), [(5, "BACK_STEP"), (56, "STAND_D_DF_FC")])
def test_a_missing_row_is_named(folder, row, missing):
    edit(folder / "MINE/Motion.csv", lambda rows: rows.pop(row))
    assert missing in refusal(folder)


def test_a_bad_setting_is_named(folder):
    (folder / "MINE/gSetting.txt").write_text("420,320\n210,305,far,30\n")
    assert "gSetting.txt, row 2, column 3" in refusal(folder)


def test_a_file_saved_by_a_spreadsheet_gives_the_same_character(folder):
    clean = playsense.game("arena", characters=folder).fingerprint
    path = folder / "MINE/Motion.csv"
    resaved = "My fighter\n\n" + path.read_text().replace(",", ";").lower()
    path.write_text(resaved, encoding="utf-8-sig", newline="\r\n")
    assert playsense.game("arena", characters=folder, p1="mine").fingerprint == clean


def test_no_character_file_reaches_outside_an_array(tmp_path):
    """Bounds checks are fixed when Numba is imported, so the property runs in its own process."""
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    script = Path(__file__).with_name("absurd_characters.py")
    done = subprocess.run([sys.executable, script], env=checked, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split()[-1] == "32", "the projectile list never filled"
