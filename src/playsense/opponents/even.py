"""The even controller. Each match has one strength, set from what is known of the player."""

from playsense.decision import Decision
from playsense.opponents.fallible import Fallible
from playsense.opponents.steering import Steering


class Even:
    """Steers a running score if the game has one, and otherwise errs as the player does."""

    def __init__(self, steering: Steering, fallible: Fallible) -> None:
        self._steering, self.fallible = steering, fallible
        self.keeps_score = False

    def choose(self, decision: Decision) -> int:
        self.keeps_score |= decision.keeps_score
        if decision.winning is not None:
            return decision.winning
        return (self._steering if decision.keeps_score else self.fallible).choose(decision)
