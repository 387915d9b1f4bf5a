"""What one player likes, learned from what was on offer and what was taken."""

import dataclasses
import numbers
from collections.abc import Iterable
from typing import Self

import numpy as np

from playsense.compiled import Floats, Ints, Stream, new_stream, random_index, random_uniform
from playsense.errors import InputError
from playsense.saving import Json, Saveable
from playsense.taste.beliefs import first_bank, with_kinds
from playsense.taste.catalogue import ByKind, Catalogue, CheckedTurn, checked_turn, distinct_kinds
from playsense.taste.learning import learn
from playsense.taste.pacing import Pacing
from playsense.taste.probes import best_probe
from playsense.taste.renewal import RENEWAL, renewed
from playsense.taste.results import Fresh, Liking, Shift, Turn
from playsense.taste.shares import mean_shares, outcome_chances, share_intervals
from playsense.taste.shifts import notice
from playsense.taste.situation import MEMORY, Cues, remember
from playsense.taste.snapshot import pack, pack_bank, require, unpack, unpack_bank
from playsense.taste.styles import NO_KIND

MOST_SHIFTS = 1000  # older ones are forgotten
_NO_WORD: Floats = np.zeros(0)


class Taste(Saveable):
    """Learns what one player likes, probes sparingly, and notices when the liking shifts.

    Args:
        kinds: The kinds known so far. A new kind in an offer is added.
        seed: Breaks ties between probes and draws mixes. The estimate does not depend on it.
        budget: The most probes in any 100 turns, and the most spent on learning one taste.
        watch: The share of turns that may be probed after that, to watch for a shift.
        cooldown: The fewest turns without a probe after each one.
        allowed: The kinds that may be used as probes; all by default.
    """

    FORMAT = "taste"

    def __init__(
        self,
        kinds: Iterable[str] = (),
        *,
        seed: int | None = None,
        budget: int = 60,
        watch: float = 0.1,
        cooldown: int = 0,
        allowed: Iterable[str] | None = None,
    ) -> None:
        self._pacing = Pacing.starting(budget, watch, cooldown)
        self._key = int(new_stream(seed)[0])
        self._allowed = None if allowed is None else distinct_kinds(allowed, "allowed")
        self._catalogue = Catalogue()
        self._bank = first_bank()
        self._familiarity = np.zeros(0, np.float32)
        self._memory = np.array([(NO_KIND, 0, 0)], MEMORY)
        self._turns = 0
        self._choices = 0  # the turns on which the player had a say
        self._shifts: list[Shift] = []
        self._probe: str | None = None  # handed out, and its turn not yet observed
        self.add([*distinct_kinds(kinds, "kinds"), *(self._allowed or ())])

    @property
    def kinds(self) -> tuple[str, ...]:
        """Every kind known, in order of arrival."""
        return tuple(self._catalogue.names)

    @property
    def turns(self) -> int:
        """How many turns have been observed."""
        return self._turns

    @property
    def shifts(self) -> list[Shift]:
        """The shifts noticed so far, oldest first."""
        return list(self._shifts)

    @property
    def suspicion(self) -> float:
        """The chance that the taste has shifted since the last shift that was announced."""
        return float(self._bank.labels["weight"] @ self._bank.labels["rival"])

    def add(self, kinds: Iterable[str]) -> None:
        """Make kinds known before they are first offered, so that they can be probed."""
        self._grow(distinct_kinds(kinds, "kinds"))

    def probe(
        self, offered: Iterable[str], *, fresh: Fresh | None = None, quest: str | None = None
    ) -> str | None:
        """Return a kind worth adding to this offer, or None.

        The next `observe` counts it against the budget. Until then, asking again replaces it.
        """
        turn = checked_turn(offered, None, fresh, quest)
        self._grow(turn.offered)
        self._probe, suspicion = None, self.suspicion
        if self._pacing.may_probe(suspicion):
            cues = self._cues(turn)
            absent = self._catalogue.absent(cues.offer, self._allowed)
            if len(absent):
                wary = not self._pacing.learning
                best = best_probe(self._bank, cues, absent, self._stream(), wary=wary)
                if self._pacing.accepts(best.gain, best.spread, suspicion):
                    self._probe = self._catalogue.names[best.kind]
        return self._probe

    def observe(
        self,
        offered: Iterable[str],
        chosen: str | None,
        *,
        fresh: Fresh | None = None,
        quest: str | None = None,
        forced: bool = False,
    ) -> Shift | None:
        """Learn from one turn, and return the shift that it revealed, if any.

        Args:
            offered: The kinds on offer, a probe included.
            chosen: The kind taken, or None for nothing.
            fresh: The offered kinds that are new to the player, or how new each is, from 0 to 1.
            quest: The kind of the step that the quest asks for now.
            forced: The player had no say, so the turn tells nothing about liking.
        """
        return self._observe(checked_turn(offered, chosen, fresh, quest, forced))

    def observe_many(self, turns: Iterable[Turn | tuple[Iterable[str], str | None]]) -> list[Shift]:
        """Observe each turn, and return the shifts revealed. If one turn is bad, none is taken."""
        checked = []
        for number, turn in enumerate(turns, 1):
            try:
                checked.append(checked_turn(*turn))
            except (InputError, TypeError) as error:
                cause = error if isinstance(error, InputError) else "give (offered, chosen)."
                raise InputError(f"Turn {number} of the batch: {cause}") from error
        self._catalogue.newcomers({kind for turn in checked for kind in turn.offered})
        return [shift for turn in checked if (shift := self._observe(turn))]

    def estimate(self) -> dict[str, Liking]:
        """Return each kind's share of the liking: how often it would be wanted among them all."""
        if len(self._catalogue.names) < 2:
            return ByKind({kind: Liking(1.0, 1.0, 1.0) for kind in self._catalogue.names})
        means, (lows, highs) = self._shares(), share_intervals(self._bank)
        bounds = np.minimum(lows, means).tolist(), np.maximum(highs, means).tolist()
        return ByKind(zip(self.kinds, map(Liking, means.tolist(), *bounds), strict=True))

    def shares(self) -> dict[str, float]:
        """Return the means of `estimate` alone, which is much quicker."""
        return ByKind(zip(self._catalogue.names, self._shares().tolist(), strict=True))

    def predict(
        self, offered: Iterable[str], *, fresh: Fresh | None = None, quest: str | None = None
    ) -> dict[str | None, float]:
        """Return the chance that the player takes each kind of this offer, or None of them."""
        turn = checked_turn(offered, None, fresh, quest)
        if not turn.offered:
            return {None: 1.0}
        cues = self._cues(turn, self._probe)
        outcomes = [*(self._catalogue.names[kind] for kind in cues.offer), None]
        chances = dict(zip(outcomes, outcome_chances(self._bank, cues).tolist(), strict=True))
        return {outcome: chances[outcome] for outcome in (*turn.offered, None)}

    def recommend(self, among: Iterable[str] | None = None) -> str:
        """Return the kind that the player likes best now, of `among` or of all."""
        kinds, shares = self._candidates(among)
        best = (shares >= shares.max() * (1.0 - 1e-6)).astype(np.float64)
        return self._catalogue.names[int(kinds[random_index(self._stream(), best)])]

    def mix(self, count: int, among: Iterable[str] | None = None) -> list[str]:
        """Return kinds for `count` places, in proportion to their shares, the best liked first."""
        if not (isinstance(count, numbers.Integral) and 0 <= count <= 1_000_000):
            raise InputError(
                f"The count must be a whole number from 0 to a million, not {count!r}."
            )
        kinds, shares = self._candidates(among)
        order = np.argsort(-shares, kind="stable")
        edges = np.cumsum(shares[order]) / shares.sum()
        spokes = (np.arange(count) + random_uniform(self._stream())) / max(count, 1)
        places = np.searchsorted(edges[:-1], spokes, side="right")
        return [self._catalogue.names[kind] for kind in kinds[order[places]]]

    def _candidates(self, among: Iterable[str] | None) -> tuple[Ints, Floats]:
        names = self._catalogue.names if among is None else distinct_kinds(among, "among")
        if not names:
            raise InputError("There is no kind to recommend.")
        kinds = self._catalogue.numbers(names)
        return kinds, self._shares()[kinds]

    def _shares(self) -> Floats:
        return mean_shares(self._bank, self._bank.labels["weight"])

    def _stream(self) -> Stream:
        """The same draws until the next turn, so that reading changes nothing."""
        return np.array([(self._key + self._turns * 0xD1342543DE82EF95) % 2**64], np.uint64)

    def _grow(self, kinds: Iterable[str]) -> None:
        if newcomers := self._catalogue.newcomers(kinds):
            self._catalogue.extend(newcomers)
            self._pacing.tight = False
            self._bank = with_kinds(self._bank, len(self._catalogue.names))
            self._familiarity = np.append(self._familiarity, np.zeros(len(newcomers), np.float32))

    def _cues(self, turn: CheckedTurn, probe: str | None = None) -> Cues:
        offer, fresh = self._catalogue.numbers(turn.offered), _NO_WORD
        if turn.fresh is not None:
            fresh = np.array([turn.fresh.get(self._catalogue.names[kind], 0.0) for kind in offer])
        quest = self._catalogue.number(turn.quest)
        return Cues(
            offer, fresh, quest, self._catalogue.number(probe), self._familiarity, self._memory
        )

    def _observe(self, turn: CheckedTurn) -> Shift | None:
        self._grow(turn.offered)
        cues = self._cues(turn, self._probe)
        chosen, shift = self._catalogue.number(turn.chosen), None
        self._pacing.end_turn(probed=self._probe is not None)
        self._probe = None
        if turn.offered and not turn.forced:
            shift = self._learn(cues, chosen)
        remember(cues, chosen)
        self._turns += 1
        return shift

    def _learn(self, cues: Cues, chosen: int) -> Shift | None:
        suspicion = learn(self._bank, cues, chosen)
        shift = notice(self._bank, suspicion, self._turns, self._catalogue.names)
        if shift:
            self._shifts = [*self._shifts, shift][-MOST_SHIFTS:]
            self._pacing.relearn()
        self._choices += 1
        if self._choices % RENEWAL == 0:
            self._bank = renewed(self._bank, self._turns + 1, self._choices)
        return shift

    def _state(self) -> Json:
        return {
            "kinds": list(self._catalogue.names),
            "allowed": None if self._allowed is None else list(self._allowed),
            "key": f"{self._key:x}",  # as text, since JSON readers round long integers
            "turns": self._turns,
            "choices": self._choices,
            "shifts": [dataclasses.asdict(shift) for shift in self._shifts],
            "pacing": self._pacing.to_json(),
            "probe": self._probe,
            "memory": pack(self._memory),
            "familiarity": pack(self._familiarity),
            "hypotheses": pack_bank(self._bank),
        }

    @classmethod
    def _restore(cls, state: Json) -> Self:
        taste = cls.__new__(cls)
        taste._catalogue = catalogue = Catalogue()
        catalogue.extend(catalogue.newcomers(distinct_kinds(state["kinds"], "kinds")))
        allowed = state["allowed"]
        taste._allowed = None if allowed is None else distinct_kinds(allowed, "allowed")
        catalogue.numbers(taste._allowed or ())
        taste._key = int(state["key"], 16)
        taste._turns, taste._choices = int(state["turns"]), int(state["choices"])
        require(0 <= taste._choices <= taste._turns < 1e15, "the count of turns is out of range")
        taste._shifts = [Shift(**shift) for shift in state["shifts"]]
        for shift in taste._shifts:
            require(0 <= shift.turn <= shift.noticed < taste._turns, "a shift is out of range")
            catalogue.numbers(distinct_kinds([shift.before, shift.after], "A shift"))
        taste._pacing = Pacing.from_json(state["pacing"])
        taste._probe = state["probe"]
        catalogue.number(taste._probe)
        taste._memory = unpack(state["memory"], MEMORY, 1)
        taste._familiarity = unpack(state["familiarity"], "<f4", len(catalogue.names))
        require(taste._familiarity.min(initial=0.0) >= 0.0, "a familiarity is negative")
        taste._bank = unpack_bank(state["hypotheses"], len(catalogue.names))
        return taste
