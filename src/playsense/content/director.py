"""Picks what one player gets next, by their skill and their taste together."""

import numbers
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from playsense.compiled import new_stream
from playsense.content.content import Content
from playsense.content.model import player as playing
from playsense.content.model import reasons
from playsense.content.model.levels import MOST_SETTINGS
from playsense.content.model.player import MOST_BEATS, MOST_PLACES
from playsense.content.model.recent import KEPT_ATTEMPTS, KEPT_PICKS, new_log
from playsense.content.model.reopening import reopen
from playsense.content.model.tables import LARGEST, NOTHING
from playsense.content.picks import checked_offer, checked_pick
from playsense.content.player_saving import check_kind, player_to_json, saved_from_json
from playsense.errors import InputError, check_days, check_target
from playsense.saving import FilePath, Json, Saveable, reading_json, restoring, stamped, write_json
from playsense.skill.rating import check_result

_WHOLE = (int, numbers.Integral)  # the first is several times quicker to check


@dataclass(frozen=True)
class TagShift:
    """The player's favourite tag has changed."""

    before: str
    after: str
    noticed: int
    """The number of picks that had been observed."""


class Director(Saveable):
    """Offers one player what they like, among what they can just about do.

    An *item* is an id, or a dict of knobs if the content has those.

    Args:
        content: What the game has to offer.
        target: The mean result to hold the player at.
        rhythm: What to add to the target on each turn of a cycle, as in `[0.1, 0.1, -0.2]` for two
            easier turns and a hard one. The mean is taken off, so that the target still holds.
        repeat: Whether an item that is done, with a result of 0.5 or more, may come again.
        seed: The same seed and events give the same offers.
    """

    FORMAT = "director"

    def __init__(
        self,
        content: Content,
        *,
        target: float = 0.7,
        rhythm: Sequence[float] = (),
        repeat: bool = False,
        seed: int | None = None,
    ) -> None:
        if not isinstance(content, Content):
            raise InputError(f"A Director needs a playsense.Content, not {content!r:.100}.")
        self._content, self._catalogue = content, content.catalogue
        self.repeat = bool(repeat)
        self.aim_at(target, rhythm)
        key = playing.key_from(new_stream(seed))
        self._player = playing.new_player(*content.tables, content.catalogue.outline.knobs, key)
        self._attempts, self._picks = new_log(KEPT_ATTEMPTS, 0), new_log(KEPT_PICKS, 0)

    @property
    def content(self) -> Content:
        return self._content

    @property
    def target(self) -> float:
        return self._target

    @target.setter
    def target(self, target: float) -> None:
        self.aim_at(target, self._rhythm)

    @property
    def rhythm(self) -> tuple[float, ...]:
        return self._rhythm

    @property
    def attempts(self) -> int:
        """How many results have been recorded."""
        return int(self._player.state.player["attempts"][0])

    @property
    def picks(self) -> int:
        """How many picks have been observed."""
        return int(self._player.state.player["picks"][0])

    @property
    def nbytes(self) -> int:
        """Roughly, the memory that it holds beside its content."""
        arrays = (*self._player.state, self._attempts.numbers, self._picks.numbers)
        return 10_000 + sum(array.nbytes for array in arrays)

    def forget_misses(self) -> None:
        """Stop making up for the results so far having been above or below the target."""
        self._player.state.player["bias"] = 0.0

    def aim_at(self, target: float, rhythm: Sequence[float] = ()) -> None:
        """Change the target and the rhythm around it."""
        target = check_target(target)
        if not (
            isinstance(rhythm, list | tuple)
            and len(rhythm) <= MOST_BEATS
            and all(isinstance(beat, numbers.Real) for beat in rhythm)
            and all(abs(beat) < LARGEST for beat in rhythm)
        ):
            raise InputError(f"A rhythm is a list of up to {MOST_BEATS} numbers, like [0.1, -0.1].")
        beats = tuple(map(float, rhythm))
        self._targets = playing.rhythm_targets(target, beats)
        self._target, self._rhythm = target, beats

    def next(self, *, among: Iterable[Any] | None = None) -> Any:
        """Return the item to play next, or None if every one is done."""
        return (self._offer(1, among) or [None])[0]

    def offer(self, count: int, *, among: Iterable[Any] | None = None) -> list[Any]:
        """Return so many items for the player to pick from, or fewer if no more are left.

        `among` restricts the candidates. The answer stays the same until something is learnt.
        """
        most = MOST_SETTINGS if self._catalogue.knobs else MOST_PLACES
        if not (isinstance(count, _WHOLE) and 1 <= count <= most):
            raise InputError(f"The count must be a whole number from 1 to {most}, not {count!r}.")
        return self._offer(int(count), among)

    def _offer(self, count: int, among: Iterable[Any] | None) -> list[Any]:
        player, knobs = self._player, self._catalogue.knobs
        things = [] if among is None else sorted(checked_offer(self._catalogue, among, "among"))
        run = self._run(things)
        count = playing.offer(
            player, run, among is not None, count, self._targets, bool(self.repeat)
        )
        best = player.state.candidates["item"][:count].tolist()
        if not knobs:
            return [self._catalogue.ids[index] for index in best]
        if among is None:
            return [knobs.setting(player.fractions[index].tolist()) for index in best]
        given = {tuple(knobs.fractions(level)): level for level in among}
        return [given[tuple(things[index])] for index in best]

    def observe(self, offered: Iterable[Any], chosen: Any) -> TagShift | None:
        """Learn from what the player took: an item, a list of several, or None.

        Return the shift of taste that this revealed, if any.
        """
        offer, places = checked_pick(self._catalogue, offered, chosen)
        self._picks, former = playing.observe(self._player, self._picks, self._run(offer), places)
        if former == NOTHING:
            return None
        tags, favourite = self._catalogue.tags, self._player.state.player["favourite"][0]
        return TagShift(tags[former - 1], tags[favourite - 1], self.picks)

    def record(self, item: Any, result: float) -> None:
        """Learn from the player's result, from 0 to 1, on any item, offered or not."""
        thing, value = self._thing(item), [check_result(result)]
        self._attempts = playing.record(self._player, self._attempts, thing, value, self._targets)

    def away(self, days: float) -> None:
        """Allow for the time since the player last played, which may have left them rusty."""
        self._attempts = playing.away(self._player, self._attempts, [check_days(days)])

    def chance(self, item: Any) -> float:
        """Return the player's expected result on an item."""
        return playing.chance(self._player, self._thing(item))

    def predict(self, offered: Iterable[Any]) -> dict[Any, float]:
        """Return the chance that the player takes each item of this offer, or None of them.

        Levels made from knobs are named by their place in the offer, from 0.
        """
        offer, ids = checked_offer(self._catalogue, offered), self._catalogue.ids
        names = range(len(offer)) if self._catalogue.knobs else [ids[index] for index in offer]
        nothing = playing.predict(self._player, self._run(offer))
        chances = self._player.state.candidates["chance"][: len(offer)].tolist()
        return dict(zip([*names, None], [*chances, nothing], strict=True))

    def likes(self) -> dict[str, float]:
        """Return the logits that each tag adds to an item's appeal for this player, best first."""
        worth = dict(zip(self._catalogue.tags, playing.likes(self._player).tolist(), strict=True))
        return dict(sorted(worth.items(), key=lambda entry: -entry[1]))

    def why(self, item: Any) -> str:
        """Say in a sentence why an item of the latest offer suits the player."""
        player, catalogue, thing = self._player, self._catalogue, self._thing(item)
        tags = () if catalogue.knobs else catalogue.items[item]
        features = [catalogue.tag_features[tag] for tag in tags]
        opening, tag = reasons.appeal(player, thing, features, [*map(sorted(tags).index, tags)])
        chance, aim = playing.chance(player, thing), playing.target_now(player, self._targets)
        phrases = reasons.phrases(opening, chance, aim, self._target)
        return "".join(reasons.PHRASES[phrase] for phrase in phrases).format(
            item="" if catalogue.knobs else repr(catalogue.ids[int(thing[0])]),
            tag="" if tag == NOTHING else catalogue.tags[tag - 1],
            chance=chance,
            aim=aim,
        )

    def with_content(self, content: Content) -> Self:
        """Return this player on a changed or refitted content, with all that is known of them.

        An item that they have met, and that the content lacks, is kept as a retired one.
        """
        with restoring(self.to_json(content=False), self.FORMAT, self.MIGRATIONS) as state:
            return self._restore_on(state, content, self._content)

    def to_json(self, *, content: bool = True) -> Json:
        """Return the state. Without the `content` it is small, and needs one to be opened."""
        state = self._state() | {"content": self._content.to_json() if content else None}
        return stamped(state, self.FORMAT, self.MIGRATIONS)

    @classmethod
    def from_json(cls, state: Json, content: Content | None = None) -> Self:
        """Rebuild from what `to_json` returned, on the saved content or on the one given."""
        with restoring(state, cls.FORMAT, cls.MIGRATIONS) as current:
            return cls._restore(current) if content is None else cls._restore_on(current, content)

    def save(self, path: FilePath, *, content: bool = True) -> None:
        """Write the state to a JSON file."""
        write_json(path, self.to_json(content=content))

    @classmethod
    def load(cls, path: FilePath, content: Content | None = None) -> Self:
        """Read a file that `save` wrote, on the saved content or on the one given."""
        with reading_json(path) as state:
            return cls.from_json(state, content)

    def _thing(self, item: Any) -> Sequence[float]:
        knobs = self._catalogue.knobs
        return knobs.fractions(item) if knobs else [self._catalogue.index_of(item)]

    def _run(self, things: list[Any]) -> Sequence[float]:
        """Return several things as one run of numbers."""
        return [at for level in things for at in level] if self._catalogue.knobs else things

    def _state(self) -> Json:
        settings = {"target": self._target, "rhythm": list(self._rhythm)}
        player = player_to_json(self._player, self._attempts, self._picks, self._content)
        return settings | {"repeat": bool(self.repeat)} | player

    @classmethod
    def _restore(cls, state: Json) -> Self:
        if state["content"] is None:
            raise InputError("it was saved without its content, so pass one.")
        return cls._restore_on(state, Content.from_json(state["content"]))

    @classmethod
    def _restore_on(cls, state: Json, content: Content, old: Content | None = None) -> Self:
        settings = {name: state[name] for name in ("target", "rhythm", "repeat")}
        director = cls(content, seed=0, **settings)
        check_kind(state, content)
        if gone := [item for item, _ in state["items"] if item not in content.catalogue.index]:
            if old is None and state["content"] is not None:
                old = Content.from_json(state["content"])
            director = cls(content.keeping(gone, old), seed=0, **settings)
        saved = saved_from_json(state, director.content)
        reopen(director._player, saved)
        director._attempts, director._picks = saved.attempts, saved.picks
        return director
