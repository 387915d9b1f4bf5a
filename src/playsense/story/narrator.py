"""A story as plain text: what to print, in answer to each line that a person types."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterable

from playsense.story import prose
from playsense.story.experience import ExperienceManager
from playsense.story.interpreter import HELP, Effect, Interpreter
from playsense.story.managers import TasteManager
from playsense.story.session import Scene, Story

_BAR = 30
_NARROWEST = 40


class Narrator:
    def __init__(self, story: Story, *, width: int = 80) -> None:
        self.story = story
        self.finished = False
        self._interpreter = Interpreter(story)
        self._width = width

    def opening(self) -> str:
        file = self.story.world.file
        scene = self._scene(arrived=True)
        return self._page(file.title.upper(), file.intro, f"{prose.aim(file)} {HELP}", *scene)

    def answer(self, typed: str) -> str:
        room = self.story.room
        response = self._interpreter.answer(typed)
        self.finished = self.story.over or response.effect is Effect.QUIT
        if self.finished or response.effect is Effect.LEARNED:
            return self._page(response.text, learned(self.story.manager))
        if response.effect is Effect.NOTHING:
            return self._page(response.text)
        arrived = response.effect is Effect.ROOM or self.story.room != room
        return self._page(response.text, *self._scene(arrived=arrived))

    def _scene(self, *, arrived: bool) -> list[str]:
        scene = self.story.scene()
        facts = [prose.surroundings(scene)]
        if scene.carrying:
            facts.append(prose.carried(scene.carrying))
        if scene.goal:
            facts.append(f"Goal: {scene.goal}")
        heading = f"== {scene.room} ==\n{scene.text}" if arrived else ""
        return [heading, "\n".join(filter(None, facts)), self._menu(scene)]

    def _menu(self, scene: Scene) -> str:
        entries = [
            f"{number:3}. {command.text}" + (f" ({command.leads_to})" if command.leads_to else "")
            for number, command in enumerate(scene.commands, 1)
        ]
        column = max(map(len, entries)) + 2
        rows = math.ceil(len(entries) / (2 if 2 * column <= self._width else 1))
        return "\n".join(
            "".join(entry.ljust(column) for entry in entries[row::rows]).rstrip()
            for row in range(rows)
        )

    def _page(self, *paragraphs: str) -> str:
        return page(paragraphs, self._width)


def learned(manager: ExperienceManager) -> str:
    """Show the manager's model of the player as bars, with any shifts."""
    history = manager.history
    offered = Counter(kind for turn in history for kind in turn.offered)
    chosen = Counter(turn.chosen for turn in history)
    added = sum(len(turn.added) for turn in history)
    used = sum(turn.used_distraction for turn in history)
    widest = max(map(len, manager.kinds))
    lines = [f"What the manager thinks you like (turns played: {len(history)})"]
    for kind, share in sorted(manager.model().items(), key=lambda pair: -pair[1]):
        bar = "#" * round(share * _BAR)
        lines.append(
            f"  {kind:{widest}} {share:4.0%} {bar:{_BAR}} "
            f"chosen {chosen[kind]} of {offered[kind]} times on offer"
        )
    if isinstance(manager.plugin, TasteManager):
        lines += [
            f"Around turn {shift.turn + 1} your taste shifted: {shift.summary}."
            for shift in manager.plugin.taste.shifts
        ]
    return "\n".join([*lines, f"Distractions: {added} added, {used} used."])


def page(paragraphs: Iterable[str], width: int) -> str:
    """Wrap the paragraphs that are not empty, with a blank line between them."""
    lines = "\n\n".join(filter(None, paragraphs)).splitlines()
    return "\n".join(textwrap.fill(line, max(width, _NARROWEST)) for line in lines)
