"""Where each game's calibration is kept: the user's own, or else one that ships with playsense."""

import functools
import logging
import os
import re
from pathlib import Path
from typing import Any

import platformdirs

from playsense.errors import InputError
from playsense.matches.game import Game
from playsense.skill.calibration import Calibration

_PACKAGE = Path(__file__).parents[1]  # a game's package ships its scales in a folder `scales`


def data_folder() -> Path:
    """Return where playsense keeps a user's files. PLAYSENSE_HOME moves it."""
    return Path(os.environ.get("PLAYSENSE_HOME") or platformdirs.user_data_dir("playsense", False))


def calibration_path(fingerprint: str) -> Path:
    """Return where `calibrate` keeps the scale of these rules."""
    return data_folder() / "calibrations" / (re.sub(r"[^\w.-]", "_", fingerprint) + ".json")


def all_calibrations() -> dict[str, Calibration]:
    """Return every calibration by its game's fingerprint."""
    own = (data_folder() / "calibrations").glob("[!.]*.json")
    loaded = (
        _load(path, path.stat().st_mtime_ns) for path in (*_shipped(), *own) if path.is_file()
    )
    return {calibration.game: calibration for calibration in loaded if calibration}


def find_calibration(game: Game[Any]) -> Calibration | None:
    """Return the calibration of exactly these rules, if there is one."""
    own = calibration_path(game.fingerprint)
    for path in own, *_shipped():
        if path.name == own.name and path.is_file():
            calibration = _load(path, path.stat().st_mtime_ns)
            if calibration and calibration.game != game.fingerprint:
                raise InputError(f"{path} is for {calibration.game}, not {game.fingerprint}.")
            if calibration:
                return calibration
    return None


@functools.cache
def _shipped() -> list[Path]:
    return sorted(_PACKAGE.glob("*/scales/[!.]*.json"))


@functools.lru_cache(maxsize=32)
def _load(path: Path, modified: int) -> Calibration | None:
    """A damaged file must not stop every game. Ratings come back when it is mended or remade."""
    try:
        return Calibration.load(path)
    except InputError as error:
        logging.getLogger("playsense").warning("A damaged calibration is ignored. %s", error)
        return None
