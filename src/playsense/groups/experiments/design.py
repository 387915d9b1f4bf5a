"""An experiment's file: its arms, its consent page and its questions."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, ValidationError, model_validator

from playsense.errors import InputError
from playsense.games.arena.arena import MAX_HP, MAX_ROUNDS
from playsense.matches.session import STYLES
from playsense.profiles.fields import Name, Signed, Strict, Target, Text, describe_errors
from playsense.saving import FilePath
from playsense.story import WORLDS
from playsense.story.managers import DEFAULT_MANAGER, MANAGERS, Strategy

DESIGNS = {it.stem: it for it in sorted(Path(__file__).with_name("designs").glob("*.toml"))}
LONGEST_ANSWER = 2000

Kind: TypeAlias = Literal["arena", "board", "story", "own"]
_Prose: TypeAlias = Annotated[str, Field(max_length=20_000)]

_MOST_BYTES = 100_000
_TERMS: dict[Kind, tuple[str, ...]] = {
    "arena": ("opponent", "target", "strength", "hp", "seconds", "rounds"),
    "board": ("opponent", "target", "strength"),
    "story": ("manager",),
    "own": ("target", "strength", "level"),
}
_MANAGERS = [DEFAULT_MANAGER, *(name for name, it in MANAGERS.items() if isinstance(it, Strategy))]


class Arm(Strict):
    opponent: Text = "even"
    target: Target | None = None
    strength: Signed | None = None
    hp: int = Field(default=400, ge=1, le=MAX_HP)
    seconds: int = Field(default=60, ge=1, le=180)
    rounds: int = Field(default=1, ge=1, le=MAX_ROUNDS)
    manager: Text = DEFAULT_MANAGER
    level: Text | int | float | None = None

    @property
    def adapts(self) -> bool:
        """Whether it aims at a win rate."""
        return self.opponent == "even" and self.strength is None and self.level is None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.opponent not in STYLES and not re.fullmatch(r"[\w.]+:[^\W\d]\w*", self.opponent):
            raise InputError(
                f"The opponent is {', '.join(STYLES)} or module:Class, not {self.opponent!r}."
            )
        if self.manager not in _MANAGERS:
            raise InputError(f"The manager is one of {', '.join(_MANAGERS)}, not {self.manager!r}.")
        if self.target is not None and not self.adapts:
            raise InputError("Only the even opponent aims at a target, with no strength or level.")
        if self.strength is not None and self.opponent != "even":
            raise InputError(f"Only the even opponent takes a strength, not {self.opponent}.")
        return self


class Question(Strict):
    text: Annotated[_Prose, Field(min_length=1)]
    scale: int | None = Field(default=None, ge=2, le=11, description="With none, it is free text.")
    low: _Prose = ""
    high: _Prose = ""


class Design(Strict):
    name: Name
    game: Name
    title: _Prose = "A study"
    consent: _Prose = ""
    thanks: _Prose = "That was the last one. Thank you for taking part."
    join: Literal["link", "play"] | None = None
    design: Literal["between", "within"] = "between"
    matches: int | None = Field(default=None, ge=1, description="For each player, in each arm.")
    turns: int = Field(default=20, ge=1, description="In a story, so many count as one match.")
    most_players: int = Field(default=10_000, ge=1, le=30_000)
    arms: dict[Name, Arm] = Field(min_length=1, max_length=12)
    questions: dict[Name, Question] = Field(default={}, max_length=30)

    @property
    def kind(self) -> Kind:
        if self.game == "connect-four" or self.game.startswith("in-a-row:"):
            return "board"
        return "arena" if self.game == "arena" else "story" if self.game in WORLDS else "own"

    @property
    def has_page(self) -> bool:
        return self.game in ("arena", "connect-four", *WORLDS)

    @property
    def by_link(self) -> bool:
        return self.join == "link" if self.join else self.has_page

    @property
    def trials_a_match(self) -> int:
        return self.turns if self.kind == "story" else 1

    def orders(self) -> list[list[str]]:
        """Return the orders of arms that players are dealt.

        Within players they form a Williams square: each arm comes equally often in each place, and
        straight after each other arm.
        """
        names, count = list(self.arms), len(self.arms)
        if self.design == "between":
            return [[name] for name in names]
        steps = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
        square = [[names[(first + step) % count] for step in steps] for first in range(count)]
        return square + [order[::-1] for order in square] if count % 2 else square

    def differences_from(self, other: "Design") -> list[str]:
        """Name the changes after which old and new players could not be counted together."""
        parts = "game", "design", "matches", "turns", "arms", "questions"
        return [part for part in parts if vars(self)[part] != vars(other)[part]]

    @model_validator(mode="after")
    def _check(self) -> Self:
        allowed = _TERMS[self.kind]
        for name, arm in self.arms.items():
            if foreign := sorted(arm.model_fields_set - {*allowed}):
                whose = ", which is not a built-in game," if self.kind == "own" else ""
                raise InputError(
                    f"arms.{name}: An arm in {self.game}{whose} takes {', '.join(allowed)}; "
                    f"not {foreign[0]}."
                )
        if "turns" in self.model_fields_set and self.kind != "story":
            raise InputError("Only a story has turns.")
        if self.design == "within" and self.matches is None:
            raise InputError("A design within players needs matches, the number in each arm.")
        if self.by_link and not self.has_page:
            raise InputError(f'{self.game} has no page for a link to lead to. Set join = "play".')
        if self.consent and not self.by_link:
            why = "" if self.has_page else f"{self.game!r} is not a built-in game with a page. "
            raise InputError(
                f"{why}Those who join by playing see no consent page. Ask in your game."
            )
        return self


def game_of(record_name: str) -> str:
    """An arena with other rules keeps its records apart, but belongs to the same experiment."""
    return "arena" if re.fullmatch(r"arena-[0-9a-f]{12}", record_name) else record_name


def read_design(file: FilePath) -> Design:
    """Read a TOML file, or one of `DESIGNS` by name. This imports none of the code it names."""
    path = DESIGNS.get(str(file), Path(file))
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path}: An experiment's file has at most {_MOST_BYTES:,} bytes.")
        fields = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        shipped = ", ".join(DESIGNS)
        raise InputError(f"Cannot read {path}: {error.strerror}. Built in: {shipped}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: Save the file as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    try:
        return Design.model_validate({"name": path.stem} | fields)
    except ValidationError as error:
        reason = describe_errors(error.errors()).removeprefix("input: ")
        raise InputError(f"{path}: {reason}") from error
