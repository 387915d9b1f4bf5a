"""Multi-armed bandits with named arms, of which any may be unavailable on a given call."""

import functools
import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar, Self, cast

import numba
import numpy as np

from playsense.compiled import Records, new_stream
from playsense.errors import InputError
from playsense.saving import Json, Saveable
from playsense.taste import bandit_rules as rules
from playsense.taste.bandit_offers import OBJECT, UNKNOWN, choose_named

MAX_ARMS = 100_000
_RULE_NAMES = (  # as saved, in the order of their numbers
    "greedy", "optimistic greedy", "decreasing", "ucb1", "ucb1 tuned", "authors' ucb1 tuned",
    "thompson",
)  # fmt: skip


@dataclass(frozen=True)
class Arm:
    """What is known of one arm. The mean reward is NaN until it has been pulled."""

    pulls: int
    mean: float


class Bandit(Saveable):
    """Chooses among arms so as to earn rewards, which are from 0 to 1.

    An arm that is first seen in `available` is added. Ties are broken at random.
    """

    FORMAT = "bandit"
    _RULES: ClassVar[tuple[int, ...]]

    def __init__(self, arms: Iterable[str] = (), *, seed: int | None = None) -> None:
        self._rule = self._RULES[0]
        self._epsilon = 0.0
        self._stream = new_stream(seed)
        self._names: tuple[str, ...] = ()
        self._numbers: dict[str, int] = {}
        self._arms = np.zeros(0, rules.ARM)
        self._scratch = np.zeros(0, np.int64)
        self._choose, self._reward = _entry_points()
        self._add(arms)

    def choose(self, available: Collection[str] | None = None) -> str:
        """Return the arm to pull, out of those available; by default, out of all."""
        if available is None:
            offer = self._names
        elif type(available) is list or type(available) is tuple:
            offer = tuple(available)
        else:
            offer = tuple(sorted(self._add(available)))  # a set's order differs from run to run
        number = self._choose(
            offer, len(offer), available is None, self._numbers, self._scratch,
            self._arms, self._rule, self._epsilon, self._stream,
        )  # fmt: skip
        if number == UNKNOWN:
            if not self._add(offer):
                raise InputError("No arm is available.")
            return self.choose(offer)
        return self._names[number]

    def update(self, arm: str, reward: float) -> None:
        """Record what pulling an arm earned."""
        try:
            if 0.0 <= reward <= 1.0:
                return self._reward(self._arms, self._numbers[arm], reward)
        except KeyError:
            raise InputError(f"There is no arm {arm!r}.") from None
        except (TypeError, ValueError):
            pass
        raise InputError(f"Give an arm's name and a reward from 0 to 1, not {arm!r}, {reward!r}.")

    @property
    def arms(self) -> dict[str, Arm]:
        """Each arm's record."""
        return {
            name: Arm(int(pulls), rewards / pulls if pulls else math.nan)
            for name, (pulls, rewards, _) in zip(self._names, self._arms.tolist(), strict=True)
        }

    def _add(self, arms: Iterable[str]) -> tuple[str, ...]:
        if isinstance(arms, str) or not isinstance(arms, Iterable):
            raise InputError(f"Give the arms as a list of names, not {arms!r}.")
        names = tuple(arms)
        if wrong := [name for name in names if not isinstance(name, str)]:
            raise InputError(f"An arm's name must be a string, not {wrong[0]!r}.")
        if new := sorted(set(names).difference(self._numbers)):
            if len(self._names) + len(new) > MAX_ARMS:
                raise InputError(f"A bandit can have at most {MAX_ARMS:,} arms.")
            self._extend(new, np.zeros(len(new), rules.ARM))
        return names

    def _extend(self, names: list[str], arms: Records) -> None:
        first = len(self._names)
        self._scratch = np.zeros(2 * (first + len(names)), np.int64)
        self._arms = np.concatenate([self._arms, arms])
        self._names += tuple(names)
        self._numbers.update((name, number) for number, name in enumerate(names, first))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_json, (self.to_json(),)

    def _state(self) -> Json:
        return {
            "rule": _RULE_NAMES[self._rule],
            "epsilon": self._epsilon,
            "stream": str(self._stream[0]),
            "arms": [
                [name, *arm] for name, arm in zip(self._names, self._arms.tolist(), strict=True)
            ],
        }

    @classmethod
    def _restore(cls, state: Json) -> Self:
        rule = _RULE_NAMES.index(state["rule"])
        owner = next(kind for kind in _BANDITS if rule in kind._RULES)
        if not issubclass(cls, owner) and cls is not Bandit:
            raise ValueError(f"it is {owner.__name__}, not {cls.__name__}")
        bandit = cast(Self, owner()) if cls is Bandit else cls()
        bandit._rule = rule
        bandit._epsilon = _checked(state["epsilon"], "epsilon", math.inf)
        bandit._stream[0] = int(state["stream"])
        for name, pulls, rewards, squares in state["arms"]:
            if not 0 <= squares <= rewards <= pulls < 2**53:
                raise ValueError(f"the record of {name!r} is impossible")
        arms = np.array([tuple(arm) for _, *arm in state["arms"]], rules.ARM)
        bandit._extend([str(name) for name, *_ in state["arms"]], arms)
        return bandit


class EpsilonGreedy(Bandit):
    """With chance `epsilon` any arm, and otherwise the best mean reward, untried arms first.

    `optimistic` values an arm at (rewards + 1) / (pulls + 1), as Vinogradov and Harrison did.
    """

    _RULES = (rules.GREEDY, rules.OPTIMISTIC_GREEDY)

    def __init__(
        self,
        arms: Iterable[str] = (),
        *,
        epsilon: float = rules.EPSILON,
        optimistic: bool = False,
        seed: int | None = None,
    ) -> None:
        super().__init__(arms, seed=seed)
        self._rule = rules.OPTIMISTIC_GREEDY if optimistic else rules.GREEDY
        self._epsilon = _checked(epsilon, "epsilon", 1.0)


class EpsilonDecreasing(Bandit):
    """ε-greedy with ε = `scale` × available arms / round, after Auer, Cesa-Bianchi and Fischer."""

    _RULES = (rules.DECREASING,)

    def __init__(
        self, arms: Iterable[str] = (), *, scale: float = rules.SCALE, seed: int | None = None
    ) -> None:
        super().__init__(arms, seed=seed)
        self._epsilon = _checked(scale, "scale", math.inf)


class UCB1(Bandit):
    """Each arm once, then the best mean + √(2 ln t / n), for n of all t pulls."""

    _RULES = (rules.UCB,)


class UCB1Tuned(Bandit):
    """Each arm once, then the best mean + √(ln t / n × min(¼, variance + √(2 ln t / n))).

    `authors` selects the index that Vinogradov and Harrison's program computes.
    """

    _RULES = (rules.UCB_TUNED, rules.AUTHORS_UCB_TUNED)

    def __init__(
        self, arms: Iterable[str] = (), *, authors: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(arms, seed=seed)
        self._rule = rules.AUTHORS_UCB_TUNED if authors else rules.UCB_TUNED


class Thompson(Bandit):
    """The best of one draw for each arm from Beta(1 + rewards, 1 + pulls − rewards)."""

    _RULES = (rules.THOMPSON,)


_BANDITS = (EpsilonGreedy, EpsilonDecreasing, UCB1, UCB1Tuned, Thompson)


def _checked(value: float, name: str, most: float) -> float:
    if not (isinstance(value, Real) and 0 <= value <= most and math.isfinite(value)):
        limit = "up" if most == math.inf else f"to {most:g}"
        raise InputError(f"{name} must be a number from 0 {limit}, not {value!r}.")
    return float(value)


@functools.cache
def _entry_points() -> tuple[Callable[..., int], Callable[..., None]]:
    """Bind the kernels to their types once, and save finding the types on every call."""
    arms = numba.from_dtype(rules.ARM)[::1]
    offer = (OBJECT, numba.int64, numba.boolean, OBJECT, numba.int64[::1])
    choose = (*offer, arms, numba.int64, numba.float64, numba.uint64[::1])
    reward = (arms, numba.int64, numba.float64)
    return choose_named.compile(choose), rules.reward_arm.compile(reward)  # type: ignore[attr-defined]
