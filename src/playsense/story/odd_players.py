"""Simulated players with other ways than the paper's three, to test a manager on."""

from collections.abc import Mapping

import numpy as np

from playsense.story.grounding import Command
from playsense.story.players import GoalFocused, Player
from playsense.story.rules.parameters import OddPlayerParameters
from playsense.story.session import Story


class OddPlayer(GoalFocused):
    """Acts as the goal-focused player does, except where a subclass says otherwise."""

    QUIRKS = OddPlayerParameters()

    def __init__(self, kinds: tuple[str, ...], seed: int) -> None:
        super().__init__(kinds, seed)
        self.random = np.random.default_rng(seed)
        self.last: str | None = None
        """The kind of the last action that had one."""

    def choose(self, story: Story, preferences: Mapping[str, float]) -> Command:
        offered = list(dict.fromkeys(command.kind for command in story.commands if command.kind))
        command = self.decide(story, preferences, offered) or super().choose(story, preferences)
        self.last = command.kind or self.last
        return command

    def decide(
        self, story: Story, preferences: Mapping[str, float], offered: list[str]
    ) -> Command | None:
        """Return a command, or None to leave this turn to the goal-focused player."""
        return None

    def any_of(self, story: Story, kind: str | None) -> Command:
        """Return a command of this kind; for None, a move, or waiting if there is no exit."""
        fitting = [command for command in story.commands[:-1] if command.kind == kind]
        return fitting[self.random.integers(len(fitting))] if fitting else story.commands[-1]

    def fall_back(self, story: Story) -> Command:
        return (
            story.quest_step
            if self.random.random() < self.PARAMETERS.follow_quest
            else self.any_of(story, None)
        )


class Habitual(OddPlayer):
    """Repeats the last kind four times in ten, if it is on offer."""

    def decide(
        self, story: Story, preferences: Mapping[str, float], offered: list[str]
    ) -> Command | None:
        repeats = self.last in offered and self.random.random() < self.QUIRKS.repeat
        return self.any_of(story, self.last) if repeats else None


class Maximising(OddPlayer):
    """Takes the best offered kind, judged with noise of 0.25, unless it is worth under 0.2."""

    def decide(
        self, story: Story, preferences: Mapping[str, float], offered: list[str]
    ) -> Command | None:
        worths = [*(preferences.get(kind, 0.0) for kind in offered), self.QUIRKS.least_worth]
        best = int(np.argmax(worths + self.QUIRKS.noise * self.random.standard_normal(len(worths))))
        return self.any_of(story, offered[best]) if best < len(offered) else self.fall_back(story)


class Tiring(OddPlayer):
    """Tires of a kind: each use takes 30% off its appeal, which comes back over some turns."""

    def __init__(self, kinds: tuple[str, ...], seed: int) -> None:
        super().__init__(kinds, seed)
        self.appetite = dict.fromkeys(kinds, 1.0)

    def choose(self, story: Story, preferences: Mapping[str, float]) -> Command:
        appeal = {kind: share * self.appetite[kind] for kind, share in preferences.items()}
        command = super().choose(story, appeal)
        recovery, tiring = self.QUIRKS.recovery, self.QUIRKS.tiring
        self.appetite = {
            kind: (recovery + (1.0 - recovery) * left) * (tiring if kind == command.kind else 1.0)
            for kind, left in self.appetite.items()
        }
        return command


class Careless(OddPlayer):
    """Takes the first command on the list on one turn in seven."""

    def decide(
        self, story: Story, preferences: Mapping[str, float], offered: list[str]
    ) -> Command | None:
        return story.commands[0] if self.random.random() < self.QUIRKS.careless else None


class Moody(OddPlayer):
    """Has spells of about five turns, a fifth of the time, in which it only walks about."""

    restless = False

    def decide(
        self, story: Story, preferences: Mapping[str, float], offered: list[str]
    ) -> Command | None:
        chance = self.QUIRKS.spell_lasts if self.restless else self.QUIRKS.spell_starts
        self.restless = self.random.random() < chance
        return self.any_of(story, None) if self.restless else None


ODD_PLAYERS: dict[str, type[Player]] = {
    "habit": Habitual,
    "argmax": Maximising,
    "tiring": Tiring,
    "careless": Careless,
    "moody": Moody,
}
