"""The rating scale of each game that has one, by the name that its profiles go under."""

import functools
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from playsense.games.arena.arena import Arena
from playsense.games.turns import TurnGame
from playsense.matches.calibrations import calibration_path
from playsense.skill.calibration import Calibration


@dataclass(frozen=True)
class Scale:
    calibration: Calibration | None = None

    @functools.cached_property
    def version(self) -> str | None:
        return self.calibration.version if self.calibration else None


def data_folder() -> Path:
    return calibration_path(Arena()).parents[1]


def record_name(game: Arena | TurnGame) -> str:
    """Other rules are another game, so only the default arena goes under "arena"."""
    return _name(game.fingerprint)


def known_scales() -> dict[str, Scale]:
    """Read every calibration now, so that no request's text is ever used to find a file."""
    folders = Path(str(files("playsense.matches")), "shipped"), data_folder() / "calibrations"
    found = [Calibration.load(path) for folder in folders for path in folder.glob("[!.]*.json")]
    return {_name(calibration.game): Scale(calibration) for calibration in found}


def _name(fingerprint: str) -> str:
    return Arena.name if fingerprint == _default_arena() else fingerprint


@functools.cache
def _default_arena() -> str:
    return Arena().fingerprint
