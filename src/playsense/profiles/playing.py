"""Matches and stories that start from a player's profile, and end up on their record."""

import dataclasses
from collections.abc import Iterable
from typing import Any, cast

import sqlalchemy as sa

from playsense.matches.game import Game
from playsense.matches.opponent import Opponent, habits_from_json, habits_to_json
from playsense.matches.report import Mistake, Report
from playsense.profiles.answers import MatchAnswer
from playsense.profiles.events import Event
from playsense.profiles.store import Store, new_event
from playsense.profiles.writing import Entry
from playsense.saving import Json
from playsense.taste.catalogue import checked_turn
from playsense.taste.results import Shift
from playsense.taste.taste import Taste


def opponent_for(
    store: Store, game: Game[Any], player: str, *, as_given: bool = False, **terms: Any
) -> Opponent[Any]:
    """Return an `Opponent` that knows the player. Their class's target wins, unless `as_given`."""
    profile = store.profile(game.record_name, player)
    takes_target = not as_given and terms.get("style", "even") == "even"
    if takes_target and (target := store.target(profile.player)):
        terms["target"] = target
    opponent: Opponent[Any] = Opponent(game, skill=profile.skill, **terms)
    habits = {str(at): count for at, count in profile.habits.items() if at < opponent.habits.size}
    habits_from_json(habits, opponent.habits)
    return opponent


def keep_match(store: Store, player: str, opponent: Opponent[Any], report: Report) -> MatchAnswer:
    """Put the opponent's latest match on the player's record."""
    event = match_event(opponent, report)
    return cast(MatchAnswer, store.record(opponent.game.record_name, player, event)[0])


def match_event(opponent: Opponent[Any], report: Report, **event_id: str) -> Event:
    return new_event(
        "match",
        evidence=report.evidence,
        target=opponent.challenge.target,
        gap=report.gap,
        decisions=[(it.turn, it.move, round(it.trade, 3)) for it in report.decisions],
        habits=habits_to_json(opponent.habits),
        costliest=[*map(_spelt_out, report.costliest)] if report.reviewed else None,
        course=report.course,
        **event_id,
    )


def _spelt_out(mistake: Mistake) -> Mistake:
    """A move that prints as more than a number, such as e2e4, is kept as it prints."""
    move, better = (it if str(it).isdigit() else str(it) for it in (mistake.move, mistake.better))
    return dataclasses.replace(mistake, move=move, better=better)


class StoredTaste(Taste):
    """A player's taste that notes all it is told, for `keep` to put on their record."""

    _owner: tuple[Store, str, str, int]
    _unsaved: list[Event]

    @classmethod
    def of(
        cls, store: Store, game: str, player: str, profile_id: int | None = None
    ) -> "StoredTaste":
        """Give the `profile_id` if the profile has been reserved already."""
        profile_id = profile_id or store.reserve(game, player)
        taste = cls.from_json(store.profile(game, player).taste.to_json())
        taste._owner, taste._unsaved = (store, game, player, profile_id), []
        return taste

    def keep(self, within: sa.Connection | None = None, trial: Json | None = None) -> None:
        """Write what is new, in a transaction of its own or `within` the caller's.

        There, `trial` counts the last event for an experiment.
        """
        store, game, player, profile_id = self._owner
        if within is not None:
            batch = [Entry(game, player, it, profile_id=profile_id) for it in self._unsaved]
            if trial:
                batch[-1] = batch[-1]._replace(trial=trial)
            store.writer.write_within(within, batch)
        elif self._unsaved:
            store.record(game, player, *self._unsaved, profile_id=profile_id)
        self._unsaved = []

    def add(self, kinds: Iterable[str]) -> None:
        known = len(self.kinds)
        super().add(kinds)
        if newcomers := self.kinds[known:]:
            self._unsaved.append(new_event("kinds", kinds=newcomers))

    def probe(self, offered: Iterable[str], **hints: Any) -> str | None:
        turn = checked_turn(offered, None, **hints)
        event = new_event("probe", offered=turn.offered, fresh=turn.fresh, quest=turn.quest)
        kind = super().probe(turn.offered, fresh=turn.fresh, quest=turn.quest)
        self._unsaved.append(event)
        return kind

    def observe(self, offered: Iterable[str], chosen: str | None, **hints: Any) -> Shift | None:
        turn = checked_turn(offered, chosen, **hints)._asdict()
        event, shift = new_event("choice", **turn), super().observe(**turn)
        self._unsaved.append(event)
        return shift
