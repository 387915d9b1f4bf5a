"""Seats for the arena's bots, which all play by moves that they turn into keys."""

from abc import ABC, abstractmethod
from collections import deque

from playsense.compiled import Floats, Stream
from playsense.decision import Choice, Decision
from playsense.games.arena.arena import Arena
from playsense.games.arena.frame import Frame
from playsense.games.arena.moves import MOVE_NUMBERS, MOVES, keys_for
from playsense.games.arena.playouts import RULES
from playsense.games.arena.sight import Sight
from playsense.opponents.strength import Controller
from playsense.search.search import Search
from playsense.search.settings import Budget, Settings

ARENA_SIMULATIONS = 800

EVEN_SHARES = Settings(even_share=1.0, max_depth=1, minimax=False, fresh_guesses=True)
SAMPLE_BOT = Settings(
    exploration=3 * 2**0.5, even_share=0.0, max_depth=2, expand_after=10, minimax=False
)


class MoveSeat(ABC):
    """Decides whenever its fighter is free and its last move has been keyed in."""

    def __init__(self) -> None:
        self._queue: deque[int] = deque()

    def keys(self, seen: Frame, control: bool) -> int:
        self.see(seen, control)
        if control and not self._queue:
            self._queue.extend(self.next_keys(seen))
        keys = self._queue.popleft() if self._queue else 0
        self.pressed(keys)
        return keys

    def see(self, seen: Frame, control: bool) -> None:  # noqa: B027
        """Take note of a frame, before any decision on it."""

    def pressed(self, keys: int) -> None:  # noqa: B027
        """Take note of the keys that really went in."""

    @abstractmethod
    def next_keys(self, seen: Frame) -> list[int]:
        """Choose a move, and return the keys of each of its frames."""


class ArenaEvaluator:
    """A search bound to what one side of a round can see."""

    def __init__(self, sight: Sight, budget: Budget, stream: Stream) -> None:
        self.sight, self._budget, self._stream = sight, budget, stream
        self._search = Search(RULES, SAMPLE_BOT if sight.published else EVEN_SHARES, budget, stream)

    def __reduce__(self) -> tuple[object, ...]:
        """A search binds machine code and keeps nothing between moves, so a copy makes its own."""
        return ArenaEvaluator, (self.sight, self._budget, self._stream)

    def decide(self) -> Decision:
        position = self.sight.prepare()
        return self.sight.describe(self._search.decide(position, position, 0))


class SearchSeat(MoveSeat):
    """Searches, lets a controller choose, and keeps every decision in `choices`."""

    def __init__(
        self,
        arena: Arena,
        side: int,
        controller: Controller,
        *,
        habits: Floats,
        budget: Budget,
        stream: Stream,
        published: bool = False,
        choices: list[Choice] | None = None,
    ) -> None:
        super().__init__()
        self.choices = [] if choices is None else choices
        self._controller = controller
        self._sight = Sight(arena, side, habits, stream, published=published)
        self._search = ArenaEvaluator(self._sight, budget, stream)

    def see(self, seen: Frame, control: bool) -> None:
        self._sight.see(seen, control)

    def pressed(self, keys: int) -> None:
        self._sight.pressed(keys)

    def next_keys(self, seen: Frame) -> list[int]:
        sight, decision = self._sight, self._search.decide()
        choice = Choice(decision, self._controller.choose(decision), sight.frame)
        self.choices.append(choice)
        move = MOVES[MOVE_NUMBERS[choice.move]]
        return keys_for(move, sight.facing, held=not sight.published)
