"""A controller of the user's own."""

import numbers

from playsense.decision import Decision
from playsense.errors import InputError
from playsense.opponents.strength import Controller


class Checked:
    """Refuses a choice that is not one of the moves, before it can reach compiled code."""

    def __init__(self, controller: Controller) -> None:
        self._controller, self._name = controller, type(controller).__name__
        if not callable(getattr(controller, "choose", None)):
            raise InputError(f"{self._name} is not a controller: it has no choose(decision).")

    def choose(self, decision: Decision) -> int:
        index, last = self._controller.choose(decision), len(decision.moves) - 1
        if not (isinstance(index, numbers.Integral) and 0 <= index <= last):
            raise InputError(
                f"{self._name}.choose must return the index of a move, 0 to {last}, not {index!r}."
            )
        return int(index)
