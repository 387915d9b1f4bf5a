"""What a fair bot knows of a round: delayed frames, its own keys and its own control flag."""

import dataclasses
from collections import deque

import numpy as np

from playsense.compiled import Floats, Ints, Stream, random_bits
from playsense.decision import Decision
from playsense.games.arena.actions import Action
from playsense.games.arena.arena import Arena
from playsense.games.arena.frame import Frame
from playsense.games.arena.habits import AIMLESS, chances_from, corner_cost, learn
from playsense.games.arena.keypad import HISTORY_FRAMES
from playsense.games.arena.moves import FIRST_AIR_MOVE, MOVE_ACTIONS, MOVES
from playsense.games.arena.playouts import LEARNED, PLAN, UNIFORM, survey
from playsense.games.arena.records import SIGHT_DELAY, buffer_for

_SURVEY_GUESSES = 16
_FIRST_ATTACK = Action.THROW_A.value
_LIVELY_LOSS = 0.78  # the share of its health that each fighter loses in a lively round


class Sight:
    """Follows one side of a round, and sets up the position that the search starts from.

    `habits` are the other fighter's, and are added to in place. With `published`, the search is
    that of FightingICE's sample bot: no guesses, no habits, no held keys and no waiting.
    """

    def __init__(
        self, arena: Arena, side: int, habits: Floats, stream: Stream, *, published: bool = False
    ) -> None:
        self._position = buffer_for(PLAN)
        self.facing = 1 - 2 * side
        self._arena, self._side, self._habits, self._stream = arena, side, habits, stream
        self.published = published
        plan = self._position.view(PLAN)[0]
        plan["setup"], plan["habits"][UNIFORM] = arena.setup, AIMLESS
        plan["side"], plan["published"] = side, published
        motions = arena.setup["characters"][side]["motions"][MOVE_ACTIONS]
        self._costs, self._damage = -motions["start_energy"], motions["hit_damage"].astype(float)
        remembered = HISTORY_FRAMES + SIGHT_DELAY
        self._keys = deque([0] * remembered, maxlen=remembered)
        self._control = deque([False] * SIGHT_DELAY, maxlen=SIGHT_DELAY)
        self._seen: Frame | None = None
        self._unseen, self._attacked = 0, False
        self._lead = self._health = 0.0

    @property
    def frame(self) -> int:
        """The number of the frame that is about to be played."""
        return self._unseen + (self._seen.number + 1 if self._seen else 0)

    def see(self, seen: Frame, control: bool) -> None:
        if self._seen is not None:
            before, other = self._seen.buffer, 1 - self._side
            action = learn(self._habits, self._arena.buffer, other, before, seen.buffer)
            self._attacked |= action >= _FIRST_ATTACK
        self._seen = seen
        self._control.append(control)

    def pressed(self, keys: int) -> None:
        self._keys.append(keys)
        self._unseen = min(self._unseen + 1, SIGHT_DELAY)

    def prepare(self) -> Ints:
        """Return the position to search from, and bring `facing` up to date."""
        assert self._seen is not None
        plan = self._position.view(PLAN)[0]
        plan["seen"]["scene"] = self._seen.scene
        plan["own_keys"], plan["own_control"] = self._keys, self._control
        plan["unseen"], plan["seed"] = self._unseen, random_bits(self._stream)
        if not self.published:
            plan["habits"][LEARNED] = chances_from(self._habits)
            plan["corner_cost"] = corner_cost(self._habits)
        guesses = 1 if self.published else _SURVEY_GUESSES
        self._lead, self._health, airborne, facing, energy = survey(self._position, guesses)
        self.facing = 1 if facing > 0 else -1
        first, end = (FIRST_AIR_MOVE, len(MOVES)) if airborne > 0.5 else (0, FIRST_AIR_MOVE)
        affordable = self._costs[first:end] <= energy
        affordable[0] = not (self.published and affordable[1:].any())  # the first is the wait
        moves = first + np.flatnonzero(affordable)
        plan["moves"][: len(moves)], plan["move_count"] = moves, len(moves)
        plan["facing_right"] = self.facing > 0
        return self._position

    def describe(self, decision: Decision) -> Decision:
        """Name the moves that the search valued, and add the state of the round."""
        hp, elapsed = self._arena.hp, min(self.frame / self._arena.frames, 1.0)
        lower_health = self._health - abs(self._lead) / 2
        return dataclasses.replace(
            decision,
            moves=[MOVES[number].name for number in decision.moves],
            most_gain=self._damage[list(decision.moves)],
            lead=self._lead,
            progress=max(elapsed, 1 - lower_health / hp),
            scale=float(hp),
            lull=self._health - hp * (1 - _LIVELY_LOSS * elapsed),
            contested=self._attacked,
        )
