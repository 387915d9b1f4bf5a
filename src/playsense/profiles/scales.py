"""The rating scale of each game that has one, by the name that its profiles go under."""

import functools
from dataclasses import dataclass

from playsense.matches.calibrations import all_calibrations
from playsense.matches.catalogue import record_names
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


def known_scales() -> Scales:
    """Read every calibration now, so that no request's text is ever used to find a file."""
    names = record_names()
    return Scales({names.get(game, game): Scale(it) for game, it in all_calibrations().items()})
