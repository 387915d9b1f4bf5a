"""Where each game's calibration is kept: the user's own, or else one that ships with playsense."""

import functools
import logging
import os
import re
from pathlib import Path

import platformdirs

from playsense.errors import InputError
from playsense.games.arena.arena import Arena
from playsense.games.turns import TurnGame
from playsense.skill.calibration import Calibration

_SHIPPED = Path(__file__).with_name("shipped")


def data_folder() -> Path:
    """Return where playsense keeps a user's files. PLAYSENSE_HOME moves it."""
    return Path(os.environ.get("PLAYSENSE_HOME") or platformdirs.user_data_dir("playsense", False))


def calibration_path(game: Arena | TurnGame) -> Path:
    """Return where `calibrate` keeps this game's."""
    return data_folder() / "calibrations" / (re.sub(r"[^\w.-]", "_", game.fingerprint) + ".json")


def all_calibrations() -> dict[str, Calibration]:
    """Return every calibration by its game's fingerprint."""
    paths = [*_SHIPPED.glob("[!.]*.json"), *(data_folder() / "calibrations").glob("[!.]*.json")]
    return {found.game: found for found in (_load(path, path.stat().st_mtime_ns) for path in paths)}


def find_calibration(game: Arena | TurnGame) -> Calibration | None:
    """Return the calibration of exactly these rules, if there is one."""
    own = calibration_path(game)
    for path in own, _SHIPPED / own.name:
        if path.is_file():
            calibration = _load(path, path.stat().st_mtime_ns)
            if calibration.game != game.fingerprint:
                raise InputError(f"{path} is for {calibration.game}, not {game.fingerprint}.")
            return calibration
    return None


def calibration_for(game: Arena | TurnGame) -> Calibration:
    """Return the game's calibration, which is made and kept the first time that it is needed."""
    calibration = find_calibration(game)
    if calibration is None:
        from playsense.matches.calibrating import calibrate  # which is slow to import

        logging.getLogger("playsense").warning(
            "%s has no rating scale yet. Making one, which is kept for next time.", game.name
        )
        calibration = calibrate(game)
        calibration.save(calibration_path(game))
    return calibration


@functools.lru_cache(maxsize=32)
def _load(path: Path, modified: int) -> Calibration:
    return Calibration.load(path)
