"""The shape of a world file, and reading one. `grounding.py` checks how its parts fit together."""

import difflib
import json
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from playsense.errors import InputError

MAX_BYTES = 4_000_000
MAX_KINDS = 50
MAX_STAGES = 200
MAX_ROOMS = 5_000
MAX_KEY_PARTS = 8
MAX_WORD = 200
MAX_NESTINGS = 200_000

_STRING_OR_COMMENT = re.compile(
    r"""
      "{3} (?: [^"\\] | \\. | "(?!"") )*+ "{0,5}
    | '{3} (?: [^'] | '(?!'') )*+ '{0,5}
    | " (?: [^"\\\n] | \\. )*+ "?
    | ' [^'\n]*+ '?
    | \# [^\n]*+
    """,
    re.VERBOSE | re.DOTALL,
)
_OVERSIZED = {
    rf"\.(?:[\w \t-]*+\.){{{MAX_KEY_PARTS - 1}}}": f"a key can have at most {MAX_KEY_PARTS} parts",
    rf"\b\w{{{MAX_WORD + 1}}}": f"a number or a key can have at most {MAX_WORD} characters",
}


def _printable(text: str) -> str:
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text):
        raise ValueError("text cannot hold control characters")
    return text.strip()


def _typeable(name: str) -> str:
    if not re.fullmatch(r"\w([\w '’.,&-]{0,78}[\w'’.])?", name):
        raise ValueError("a name is up to 80 letters, digits, spaces and the marks ' . , & -")
    return name


Text = Annotated[str, AfterValidator(_printable)]
Replies = Annotated[
    list[Text], BeforeValidator(lambda it: [it] if isinstance(it, str) else it), Field(min_length=1)
]
"""One text, or several that are told in turn."""
Name = Annotated[str, AfterValidator(_typeable)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Outcome(_Section):
    """When something can be done, what the player reads, and what changes."""

    text: Replies
    needs: list[Name] = []
    unless: list[Name] = []
    sets: list[Name] = []
    gives: list[Name] = []
    takes: list[Name] = []
    reveals: dict[Name, Name] = {}


class Kind(_Section):
    verb: Name
    synonyms: list[Name] = []
    distractions: dict[Name, Replies] = Field(min_length=1)


class Room(_Section):
    text: Text
    exits: dict[Name, Name] = {}


class Door(_Section):
    between: tuple[Name, Name]
    key: Name
    text: Text


class Person(_Section):
    room: Name
    description: Text = ""
    text: Replies = ["They have nothing to say just now."]
    topics: dict[Name, Outcome] = {}
    offers: dict[Name, Outcome] = {}


class Thing(Outcome):
    room: Name
    kind: Name
    description: Text = ""


class Item(_Section):
    room: Name | None = None
    description: Text = ""
    text: Text = "Taken."


class Stage(_Section):
    goal: Text
    do: Text
    room: Name | None = None
    until: Name | None = None


class WorldFile(_Section):
    version: int = Field(1, ge=1, le=1)
    title: Text
    intro: Text = ""
    ending: Text = "You have won."
    start: Name
    talking: Name | None = None
    handling: Name | None = None
    kinds: dict[Name, Kind] = Field(min_length=2, max_length=MAX_KINDS)
    rooms: dict[Name, Room] = Field(min_length=1, max_length=MAX_ROOMS)
    doors: dict[Name, Door] = {}
    people: dict[Name, Person] = {}
    things: dict[Name, Thing] = {}
    items: dict[Name, Item] = {}
    quest: list[Stage] = Field([], max_length=MAX_STAGES)


Place = tuple[str | int, ...]

_PLAINER = {"missing": "this is required", "extra_forbidden": "there is no such setting"}


def read_world_file(path: Path) -> WorldFile:
    """Parse the file and check its shape."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"a world file can have at most {MAX_BYTES:,} bytes")
        text = content.decode("utf-8-sig")
        _check_sizes(text)
        return WorldFile.model_validate(tomllib.loads(text))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"save the file as UTF-8 ({error})") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from error
    except ValidationError as error:
        faults = (
            f"{spell(fault['loc'])}: "
            + _PLAINER.get(fault["type"], fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()[:5]
        )
        raise InputError("; ".join(faults)) from error


def _check_sizes(text: str) -> None:
    """tomllib takes a kilobyte a table, memory as the square of a key's parts, and no long int."""
    syntax = _STRING_OR_COMMENT.sub(lambda found: " " + "\n" * found[0].count("\n"), text)
    for pattern, complaint in _OVERSIZED.items():
        if found := re.search(pattern, syntax):
            line = syntax.count("\n", 0, found.start()) + 1
            raise InputError(f"line {line}: {complaint}")
    if sum(map(syntax.count, ".[{")) > MAX_NESTINGS:
        raise InputError(f"a world file can have at most {MAX_NESTINGS:,} tables and lists")


def spell(place: Place) -> str:
    """Write a place as a TOML key, counting the entries of a list from 1."""
    spelled = ""
    for part in place:
        if isinstance(part, int):
            spelled += f"[{part + 1}]"
        elif part != "[key]":
            bare = re.fullmatch(r"[\w-]+", part)
            spelled += "." + (part if bare else json.dumps(part, ensure_ascii=False))
    return spelled.removeprefix(".")


def no_such(what: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is unknown, and suggest the nearest or list the choices."""
    choices = list(known)
    complaint = f"there is no {what} {name!r}"
    if nearest := difflib.get_close_matches(str(name), choices, n=1):
        return f"{complaint}; did you mean {nearest[0]!r}?"
    if 0 < len(choices) <= 20:
        return f"{complaint}; choose from {', '.join(choices)}"
    return complaint
