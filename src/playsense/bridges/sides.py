"""Any of our opponents or bots, as one side of matches that are run elsewhere."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from playsense.bots.names import fixed_strength, parse_bot
from playsense.errors import InputError
from playsense.fighting.game import FightingGame
from playsense.fighting.match import ArenaSide
from playsense.fighting.review import review_rounds
from playsense.fighting.seats import SearchSeat
from playsense.fighting.signals import evidence_of_rounds
from playsense.games.arena.arena import Round, Seat, result_of
from playsense.games.arena.habits import no_habits
from playsense.matches.calibrations import find_calibration
from playsense.matches.opponent import Opponent
from playsense.matches.report import Report
from playsense.matches.session import STYLES, PlayerSession
from playsense.opponents.challenge import Challenge
from playsense.skill.evidence import Evidence
from playsense.skill.skill import Skill


class BotSide:
    """Does for a bot what `ArenaSide` does for an opponent."""

    def __init__(self, arena: FightingGame, name: str, session: PlayerSession, side: int) -> None:
        self.side, self._name, self._session = side, name, session
        self._make_seat = arena.bots.seats(parse_bot(arena, name), side, session.stream())
        self._seats: list[Seat] = []
        self._gaps: list[int] = []

    def new_seat(self) -> Seat:
        self._seats.append(self._make_seat())
        return self._seats[-1]

    def end_round(self, health: tuple[int, int], frames: int) -> None:
        self._gaps.append(health[self.side] - health[1 - self.side])

    def finish(self, rounds: Sequence[Round] = ()) -> Report:
        """A scripted bot values no moves as it plays, so its HVA comes from reviewing `rounds`."""
        evidence = Evidence(1 - result_of(self._gaps))
        if rounds and self._session.skill.wants_signals:
            evidence = evidence_of_rounds(rounds)[1 - self.side]
        searched = [seat.choices for seat in self._seats if isinstance(seat, SearchSeat)]
        valued = searched or [review_rounds(rounds, self.side, no_habits())]
        evidence = dataclasses.replace(evidence, strength=fixed_strength(self._name))
        report = self._session.record(evidence, [choice for some in valued for choice in some])
        return dataclasses.replace(report, gap=float(np.mean(self._gaps)))


Side = ArenaSide | BotSide


def contender(
    arena: FightingGame, name: str, seed: int | None, **options: Any
) -> Callable[[int], Side]:
    """Return what starts each match on side 0 or 1. All of them are against one player.

    `options` are an `Opponent`'s. Those that are None keep their defaults.
    """
    name = name.strip().lower()
    given = {option: value for option, value in options.items() if value is not None}
    if name in STYLES:
        opponent = Opponent(arena, style=name, seed=seed, **given)
        return functools.partial(ArenaSide, arena, opponent, opponent.budget, opponent.habits)
    if given:
        raise InputError(f"A bot such as {name!r} takes no {' or '.join(given)}.")
    try:
        parse_bot(arena, name)
    except InputError as error:
        raise InputError(f"{error} The opponents are {', '.join(STYLES)}.") from error
    session = PlayerSession("even", Challenge(), Skill(find_calibration(arena)), seed)
    return functools.partial(BotSide, arena, name, session)
