"""The arena's simulated players."""

import functools
from collections.abc import Callable
from typing import Any

from playsense.bots.names import LEVELS, BotController
from playsense.compiled import Floats, Stream
from playsense.errors import InputError
from playsense.fighting.hands import HandsSeat
from playsense.fighting.key_logs import KeyLog
from playsense.fighting.match import ArenaMatch
from playsense.fighting.mixed import mixed_fighter
from playsense.fighting.people import PEOPLE
from playsense.fighting.scripts import SCRIPTS, ScriptSeat
from playsense.fighting.seats import ARENA_SIMULATIONS, MoveSeat, SearchSeat
from playsense.games.arena.arena import Arena, Round, Seat
from playsense.games.arena.habits import no_habits
from playsense.matches.game import Bot, Bots
from playsense.search.settings import Budget

_PERSON_SIMULATIONS = 100


class ArenaBots(Bots[ArenaMatch]):
    styles = (*SCRIPTS, *PEOPLE, "search:SIMULATIONS", "uct:SIMULATIONS", "mixed:NUMBER")
    games_for_a_scale = 3, 10, 2

    def __init__(self, arena: Arena) -> None:
        self._arena = arena

    def play_match(self, match: ArenaMatch, bot: Bot, stream: Stream) -> None:
        self.own_bot(match, self.seats(bot, match.player_side, stream))

    def own_bot(self, match: ArenaMatch, make: Any) -> None:
        while not match.over:
            current, seat = match.round, make()
            if not callable(getattr(seat, "keys", None)):
                raise InputError(f"{make!r} is not a seat: it has no keys(seen, control).")
            while not current.over:
                match.step(current.ask(seat, match.player_side))

    def play_game(self, first: Bot, second: Bot, stream: Stream) -> tuple[KeyLog, float]:
        seats = self.seats(first, 0, stream)(), self.seats(second, 1, stream)()
        played = Round(self._arena).play_out(*seats)
        return played.key_log, played.result

    def seats(self, bot: Bot, side: int, stream: Stream) -> Callable[[], Seat]:
        """Return what makes the bot's seat for each round of one match."""
        return functools.partial(self._new_seat, bot, side, stream, no_habits())

    def _new_seat(self, bot: Bot, side: int, stream: Stream, habits: Floats) -> Seat:
        if bot.style == "mixed":
            return mixed_fighter(self._arena, int(bot.number), side, stream)
        script, hands = PEOPLE.get(bot.style, (SCRIPTS.get(bot.style), None))
        mind: MoveSeat
        if script:
            mind = ScriptSeat(self._arena, side, script, slips=bot.slips, stream=stream)
        else:
            simulations = ARENA_SIMULATIONS if bot.style == "strength" else int(bot.number)
            mind = SearchSeat(
                self._arena,
                side,
                BotController(bot, stream),
                habits=habits,
                budget=Budget(_PERSON_SIMULATIONS if hands else simulations),
                stream=stream,
                published=bot.style == "uct",
            )
        return HandsSeat(mind, hands, stream) if hands else mind

    def ladder(self) -> list[str]:
        return [
            *("random", *LEVELS, "strength:-0.15", "strength:-0.5"),
            *("one-button", "rush", "zone", "guard", "jump", "grapple", "sweep", "counter"),
            *("idle", "newcomer", "masher", "tapper", "timid", "clumsy", "slow"),
            *("rush~0.4", "counter~0.3", "search:30", "search:60~0.5", "uct:30", "uct:40~0.4"),
        ]

    def study_players(self) -> list[str]:
        return [*SCRIPTS, *PEOPLE, *LEVELS, "search:60~0.3", "uct:100"]

    def held_out(self) -> tuple[list[str], list[str]]:
        """No calibration has seen the styles of the first fourteen."""
        return [
            *("poke", "fireball", "slide", "hit-and-run", "turtle", "air-raid", "bully", "mirror"),
            *("wanderer", "panicky", "shin-kicker", "hopper", "distracted", "rusty"),
            *("strength:0.05", "strength:0.19", "strength:0.3", "uct:50~0.55", "uct:50~0.75"),
            *("search:45~0.45", "search:45~0.6", "search:150~0.8"),
        ], ["random", "novice", "easy", "medium", "rush", "zone", "counter", "sweep"]
