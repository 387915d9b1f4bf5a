"""The rating scale of each game that has one, by the name that its profiles go under."""

import functools
from dataclasses import dataclass
from typing import Any

from playsense.games.arena.arena import Arena
from playsense.matches.calibrations import all_calibrations
from playsense.matches.game import Game
from playsense.skill.calibration import Calibration


@dataclass(frozen=True)
class Scale:
    calibration: Calibration | None = None

    @functools.cached_property
    def version(self) -> str | None:
        return self.calibration.version if self.calibration else None


class Scales(dict[str, Scale]):
    def __missing__(self, game: str) -> Scale:
        return Scale()


def record_name(game: Game[Any]) -> str:
    """Other rules are another game, so only the default arena goes under "arena"."""
    return _name(game.fingerprint)


def known_scales() -> Scales:
    """Read every calibration now, so that no request's text is ever used to find a file."""
    return Scales({_name(game): Scale(found) for game, found in all_calibrations().items()})


def _name(fingerprint: str) -> str:
    return Arena.name if fingerprint == _default_arena() else fingerprint


@functools.cache
def _default_arena() -> str:
    return Arena().fingerprint
