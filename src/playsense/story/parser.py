"""Finds the command that a person means by what they typed."""

import re
from collections.abc import Iterable, Mapping, Sequence

from playsense.errors import InputError
from playsense.story.grounding import Command
from playsense.story.worldfile import Kind

MAX_LENGTH = 500

_FILLERS = {"a", "an", "the", "about", "at", "on", "to", "with"}
_SYNONYMS = {
    "go": "walk move",
    "take": "get pick grab",
    "offer": "give show hand",
    "try": "unlock open use",
    "wait": "z",
}
_DIRECTIONS = {
    **{name[0]: name for name in ("north", "south", "east", "west", "up", "down")},
    **{a[0] + b[0]: a + b for a in ("north", "south") for b in ("east", "west")},
}


class NotUnderstoodError(InputError):
    """What was typed fits no command, or several. The message is for the player."""


def understand(
    typed: str, commands: Sequence[Command], locked: Mapping[str, str], kinds: Mapping[str, Kind]
) -> Command:
    """Return the one command that has this number, or that fits every word typed."""
    if len(typed) > MAX_LENGTH:
        raise NotUnderstoodError(f"A command can have at most {MAX_LENGTH} characters.")
    if number := re.fullmatch(r"\s*(-?\d+)[.)]?\s*", typed):
        if not 1 <= int(number[1]) <= len(commands):
            raise NotUnderstoodError(f"Pick a number from 1 to {len(commands)}.")
        return commands[int(number[1]) - 1]
    if exact := [command for command in commands if command.text == typed]:
        return exact[0]

    words = _words(typed)
    if "pick" in words:
        words.discard("up")
    way = " ".join(words - _words(f"go {_SYNONYMS['go']}"))
    way = _DIRECTIONS.get(way, way)
    if way in _DIRECTIONS.values():
        words = {"go", way}
    if not words:
        raise NotUnderstoodError("Type a command or its number.")
    fitting = [command for command in commands if words <= _vocabulary(command, kinds)]
    # "read note" means that, even beside "read second note".
    whole = [command for command in fitting if _words(command.text) - {"go"} <= words]
    if len(candidates := whole or fitting) == 1:
        return candidates[0]
    if candidates:
        raise NotUnderstoodError(f"Which do you mean: {' or '.join(c.text for c in candidates)}?")
    for direction, door in locked.items():
        if words - {"go"} == _words(direction) or _words(door) <= words:
            raise NotUnderstoodError(f"The {door} is locked.")
    raise NotUnderstoodError("You cannot do that here. Type 'help' to see what you can.")


def names_like(typed: str, names: Iterable[str]) -> list[str]:
    """Return the name that was typed, or else all that have every word typed."""
    words = _words(typed)
    fitting = [name for name in dict.fromkeys(names) if words and words <= _words(name)]
    return [name for name in fitting if words == _words(name)] or fitting


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub("['’]", "", text.casefold()))) - _FILLERS


def _vocabulary(command: Command, kinds: Mapping[str, Kind]) -> set[str]:
    phrases = [command.text, _SYNONYMS.get(command.text.split()[0], ""), command.leads_to or ""]
    if command.kind is not None:
        phrases += [command.kind, kinds[command.kind].verb, *kinds[command.kind].synonyms]
    return _words(" ".join(phrases))
