"""Deals players into arms, and says on what terms each plays next."""

import dataclasses
import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from playsense.errors import InputError
from playsense.groups.experiments.design import Arm, Design, game_of
from playsense.groups.experiments.registry import Experiment, register, stored_experiments
from playsense.groups.tokens import issue_tokens
from playsense.matches.session import Style, style_name
from playsense.plugins import own_or_named
from playsense.profiles.fields import checked_name
from playsense.profiles.store import Store
from playsense.saving import Json
from playsense.storage.errors import ConflictError, NotFoundError
from playsense.storage.schema import experiments, participants, profiles, trials

_TAKING_PART = (
    sa.select(participants)
    .join(experiments)
    .where(participants.c.player == sa.bindparam("player"), ~experiments.c.ended)
)
_FINISHED = (
    sa.select(sa.func.count())
    .join_from(profiles, trials)
    .where(profiles.c.player == sa.bindparam("player"), trials.c.finished)
    .where(trials.c.experiment == sa.bindparam("experiment"))
)


@dataclass(frozen=True)
class Participant:
    design: Design
    player: str
    order: list[str]
    """Their arms."""
    trials: int = 0
    """The matches, or a story's turns, that they have played to the end."""
    is_new: bool = False

    @property
    def matches(self) -> int:
        return self.trials // self.design.trials_a_match

    @property
    def matches_wanted(self) -> int | None:
        return self.design.matches and self.design.matches * len(self.order)

    @property
    def done(self) -> bool:
        return self.matches_wanted is not None and self.matches >= self.matches_wanted

    @property
    def arm_name(self) -> str:
        """That of the next match. One who is done stays in their last arm."""
        return self.order[min(self.matches // (self.design.matches or 1), len(self.order) - 1)]

    @property
    def arm(self) -> Arm:
        return self.design.arms[self.arm_name]

    def after_trial(self) -> "Participant":
        return dataclasses.replace(self, trials=self.trials + 1)

    def trial(self) -> Json | None:
        """Return the row that counts their next match for the experiment, unless they are done."""
        row = {"experiment": self.design.name, "arm": self.arm_name}
        return None if self.done else row | {"finished": True, "recording": None}


class Experiments:
    """Those that a service runs. It imports the controllers that they name, and no others."""

    def __init__(self, store: Store, designs: Sequence[Design] = ()) -> None:
        self._store = store
        for part in "game", "name":
            if len({getattr(design, part) for design in designs}) < len(designs):
                raise InputError(f"Two experiments cannot run at once with the same {part}.")
        arms = [arm for design in designs for arm in design.arms.values()]
        self._styles = {arm.opponent: _style(arm.opponent) for arm in arms}
        self.running = {design.game: register(store, design) for design in designs}
        """By game."""
        self.any_unended = not all(it.ended for it in stored_experiments(store).values())

    def find(self, game: str, player: str) -> Participant | None:
        if (experiment := self.running.get(game_of(game))) is None:
            return None
        with self._store.database.reading() as connection:
            return _found(connection, experiment.design, checked_name(player))

    def admit(self, game: str, player: str) -> Participant | None:
        """Like `find`, but deal a newcomer in if players join this experiment by playing."""
        found, experiment = self.find(game, player), self.running.get(game_of(game))
        if found or experiment is None or experiment.design.by_link:
            return found
        return self._deal(experiment.design, checked_name(player), consented=False)

    def invited_to(self, code: str) -> Experiment:
        for it in self.running.values():
            if it.design.by_link and secrets.compare_digest(code.encode(), it.code.encode()):
                return it
        raise NotFoundError("This link leads to no study that is running. Is it whole?")

    def join(self, code: str, *, consents: bool) -> tuple[str, str]:
        """Make a player with a random id, deal them in, and return their id and their token."""
        design = self.invited_to(code).design
        if design.consent and not consents:
            raise InputError("Only those who consent can take part.")
        player = f"p-{secrets.token_hex(6)}"
        if self._deal(design, player, consented=bool(design.consent)) is None:
            raise ConflictError("This study takes no more players.")
        return player, issue_tokens(self._store, [player])[player]

    def blinds(self, player: str, game: str | None = None) -> bool:
        """Whether the player is in an experiment that has not ended, even a paused one."""
        if not self.any_unended:
            return False
        with self._store.database.reading() as connection:
            rows = connection.execute(_TAKING_PART, {"player": checked_name(player)}).all()
        return any(game is None or row.game == game_of(game) for row in rows)

    def opponent_terms(self, arm: Arm) -> Json:
        """Return the keywords for `opponent_for`."""
        terms = {"target": arm.target or 0.5, "strength": arm.strength, "as_given": True}
        return terms | {"style": self._styles[arm.opponent]}

    def style_named(self, saved: str) -> Style | None:
        """Return the controller that a saved opponent names, if an arm has it."""
        return next((it for it in self._styles.values() if style_name(it) == saved), None)

    def _deal(self, design: Design, player: str, *, consented: bool) -> Participant | None:
        """Deal in shuffled blocks, so that the arms stay even and no one can foresee the next."""
        is_open = experiments.c.id == design.name, ~experiments.c.ended
        with self._store.database.writing() as connection:
            locked = sa.select(experiments.c.seed, experiments.c.dealt).with_for_update()
            state = connection.execute(locked.where(*is_open)).first()
            if found := _found(connection, design, player):
                return found
            if state is None or state.dealt >= design.most_players:
                return None
            orders = 2 * design.orders()
            block, place = divmod(state.dealt, len(orders))
            random.Random(f"{state.seed} {block}").shuffle(orders)
            row = {"player": player, "experiment": design.name, "game": design.game}
            now = datetime.now(UTC).isoformat(timespec="milliseconds")
            row_values = {"arms": orders[place], "joined": now, "consented": consented}
            connection.execute(participants.insert(), row | row_values)
            connection.execute(experiments.update().where(*is_open).values(dealt=state.dealt + 1))
        return Participant(design, player, orders[place], is_new=True)


def _found(connection: sa.Connection, design: Design, player: str) -> Participant | None:
    for row in connection.execute(_TAKING_PART, {"player": player}).all():
        if row.experiment == design.name:
            finished = connection.execute(_FINISHED, {"player": player, "experiment": design.name})
            return Participant(design, player, row.arms, finished.scalar_one())
    return None


def _style(opponent: str) -> Style:
    style: Style = own_or_named(opponent)
    if style != opponent and not (callable(style) and hasattr(style, "choose")):
        raise InputError(f"{opponent} is not a controller: a class with choose(decision).")
    return style
