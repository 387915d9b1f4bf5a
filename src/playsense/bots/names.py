"""Bots by name: `style`, or `style:number`. A name may end in `~P`, for a bot that slips."""

import re
from typing import Any

from playsense.compiled import Stream, random_below, random_uniform
from playsense.decision import Decision
from playsense.errors import InputError
from playsense.matches.game import Bot, Game
from playsense.opponents.strength import FixedStrength, check_strength

LEVELS = {"novice": 0.12, "easy": 0.26, "medium": 0.4, "hard": 0.53, "strongest": 1.0}


def bot_names(game: Game[Any]) -> list[str]:
    return list(dict.fromkeys(["random", *LEVELS, "strength:S", *game.bots.styles]))


def parse_bot(game: Game[Any], name: str) -> Bot:
    styles = {known.partition(":")[0]: ":" in known for known in bot_names(game)}
    parts = re.fullmatch(r"([a-z-]+)(?::(-?\d*\.?\d+))?(?:~(0?\.\d+|[01]))?", name.strip().lower())
    if not parts or styles.get(parts[1]) != (parts[2] is not None):
        raise InputError(f"{game.name} has no bot {name!r}. Choose {', '.join(bot_names(game))}.")
    style, number, slips = parts[1], float(parts[2] or 0), float(parts[3] or 0)
    if style in LEVELS or (style == "random" and style not in game.bots.styles):
        style, number = "strength", LEVELS.get(style, 0.0)
    if style == "strength":
        check_strength(name, number)
    elif styles[style] and number < 1:
        raise InputError(f"The number in {name} must be 1 or more.")
    if style == "mixed" and slips:
        raise InputError(f"A mixed bot has slips of its own, so leave the ~ out of {name}.")
    return Bot(style, number, slips)


def fixed_strength(name: str) -> float | None:
    """Return the strength of a bot that is our opponent frozen, and None for any other."""
    style, _, number = name.partition(":")
    return float(number) if style == "strength" and "~" not in number else LEVELS.get(name)


def family(name: str) -> str:
    """Bots of one family play in the same way, only better or worse."""
    style = name.partition("~")[0].partition(":")[0]
    if style == "mixed":
        return name
    return "strength" if style in LEVELS else style


class BotController(FixedStrength):
    """Plays at a `strength` bot's strength, and any other bot's best move, unless it slips."""

    def __init__(self, bot: Bot, stream: Stream) -> None:
        super().__init__(bot.number if bot.style == "strength" else 1.0, stream)
        self._slips = bot.slips

    def choose(self, decision: Decision) -> int:
        if random_uniform(self._stream) < self._slips:
            return random_below(self._stream, len(decision.moves))
        return super().choose(decision)
