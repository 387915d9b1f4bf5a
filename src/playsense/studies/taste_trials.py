"""The five experiments of the taste study. Each function plays one trial and returns table rows."""

import itertools
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from playsense.story import PLAYERS, Manager, Offer, Story, Turn, World, new_player
from playsense.story.managers import ManagerChoice, TasteManager, TasteProber
from playsense.story.odd_players import ODD_PLAYERS
from playsense.studies.preference_scenarios import favouring, group_of, kl_divergence
from playsense.taste.taste import Taste

Row: TypeAlias = dict[str, Any]
Preferences: TypeAlias = Mapping[str, float]

ALL_PLAYERS = PLAYERS | ODD_PLAYERS
LEARNING_TURNS = 100
SHIFT_TURN = 200
PATIENCE = 200  # the turns after a shift within which it must be noticed
STEADY_TURNS = 1000
RECENT_TURNS = 30


class Trial(NamedTuple):
    world: World
    player: str
    manager: str
    setting: Any  # what else the experiment varies
    number: int
    seed: int


class _Untold(TasteProber):
    """Tells `Taste` only what was offered and what was taken."""

    def hints(self, offer: Offer, distractions: Iterable[str]) -> dict[str, Any]:
        return {}


class _UntoldManager(_Untold):
    ADDS_FAVOURITE = True


class _Counts(Manager):
    """Adds the kind taken most, and probes at random as often as Taste may."""

    def __init__(self, kinds: tuple[str, ...], seed: int, memory: int | None) -> None:
        super().__init__(kinds, seed)
        self._random = np.random.default_rng(seed)
        self._taken: deque[str | None] = deque(maxlen=memory)
        self._turns = 0

    def choose(self, offer: Offer) -> list[str]:
        added = [kind for kind, _ in Counter(filter(None, self._taken)).most_common(1)]
        absent = [kind for kind in self.kinds if kind not in (*offer.kinds, *added)]
        if absent and (self._turns < 60 or self._turns % 10 == 0):
            added.append(absent[self._random.integers(len(absent))])
        return [kind for kind in added if kind not in offer.kinds]

    def observe(self, turn: Turn) -> None:
        self._taken.append(turn.chosen)
        self._turns += 1


def recovery(trial: Trial) -> list[Row]:
    """The favourite is a missing kind. Score the model after each probe, with 100 allowed."""
    missing = trial.world.missing_kinds
    truth = favouring(trial.world.kinds, missing[trial.number % len(missing)])
    story = _story(trial, budget=LEARNING_TURNS)
    scores = [
        _kl(story, truth) for turn in _play(story, trial, [truth] * LEARNING_TURNS) if turn.added
    ]
    spent, final = len(scores), _kl(story, truth)
    scores = [*scores[: LEARNING_TURNS - 1], *[final] * LEARNING_TURNS][:LEARNING_TURNS]
    return [{"allowed": n, "kl": kl, "probes": spent} for n, kl in enumerate(scores, 1)]


def random_preferences(trial: Trial) -> list[Row]:
    """Learn a taste drawn from a Dirichlet distribution, with the default settings."""
    truth, story = _drawn(trial, trial.setting), _story(trial)
    probes = sum(len(turn.added) for turn in _play(story, trial, [truth] * LEARNING_TURNS))
    return [{"kl": _kl(story, truth), "probes": probes, **_intervals(story, truth)}]


def steady(trial: Trial) -> list[Row]:
    """The taste never changes, so every shift announced is a false alarm, even if withdrawn."""
    kinds = trial.world.kinds
    favourite = kinds[trial.number // 2 % len(kinds)]
    truth = favouring(kinds, favourite) if trial.number % 2 else _drawn(trial, 1.0)
    story, probed, announced = _story(trial), [], set[int]()
    for turn in _play(story, trial, [truth] * STEADY_TURNS):
        probed.append(len(turn.added))
        announced.update(shift.noticed for shift in _taste(story).shifts)
    alarms = 1000 * len(announced) / STEADY_TURNS
    settled = float(np.mean(probed[SHIFT_TURN:]))
    return [{"false_alarms": alarms, "probe_rate": settled, **_intervals(story, truth)}]


def detection(trial: Trial) -> list[Row]:
    """The favourite changes. An unnoticed shift counts as a delay of one more than `PATIENCE`."""
    group, watch = trial.setting
    old, new = _pair(trial, group)
    story, probed = _story(trial, watch=watch), 0
    row: Row = {"delay": PATIENCE + 1, "missed": 1.0, "timing_error": None}
    for turn in _play(story, trial, [old] * SHIFT_TURN + [new] * PATIENCE):
        probed += len(turn.added) * (LEARNING_TURNS <= turn.number < SHIFT_TURN)
        shifts = _taste(story).shifts
        if shifts and shifts[-1].noticed >= SHIFT_TURN:
            delay, error = turn.number + 1 - SHIFT_TURN, abs(shifts[-1].turn - SHIFT_TURN)
            row = {"delay": delay, "missed": 0.0, "timing_error": error}
            break
    return [row | {"probe_rate": probed / (SHIFT_TURN - LEARNING_TURNS)}]


def loop(trial: Trial) -> list[Row]:
    """The manager adds what it takes for the favourite, which changes. Is the true one on offer?"""
    old, new = _pair(trial, "any")
    schedule = [old] * SHIFT_TURN + [new] * PATIENCE
    story = _story(trial)
    rows = []
    for turn, truth in zip(_play(story, trial, schedule), schedule, strict=True):
        favourite = max(truth, key=truth.__getitem__)
        found, taken = favourite in turn.offered, turn.chosen == favourite
        rows.append({"turn": turn.number, "found": found, "taken": taken, "added": len(turn.added)})
    return rows


def shifts_in(world: World, group: str) -> list[tuple[str, str]]:
    """The pairs of old and new favourite in a group such as environment_to_missing."""
    pairs = itertools.permutations(world.kinds, 2)
    return [(old, new) for old, new in pairs if group in ("any", group_of(world, old, new))]


def _pair(trial: Trial, group: str) -> tuple[Preferences, Preferences]:
    pairs = shifts_in(trial.world, group)
    old, new = pairs[trial.number % len(pairs)]
    return favouring(trial.world.kinds, old), favouring(trial.world.kinds, new)


def _drawn(trial: Trial, concentration: float) -> Preferences:
    kinds = trial.world.kinds
    shares = np.random.default_rng([trial.seed, 1]).dirichlet([concentration] * len(kinds))
    return dict(zip(kinds, np.maximum(shares, 1e-12).tolist(), strict=True))


def _story(trial: Trial, **settings: Any) -> Story:
    kinds, seed = trial.world.kinds, trial.seed
    learners = {
        "told": TasteProber,
        "untold": _Untold,
        "taste": TasteManager,
        "taste_untold": _UntoldManager,
    }
    counters = {"counts": None, "recent_counts": RECENT_TURNS}
    manager: ManagerChoice = trial.manager
    if trial.manager in learners:
        manager = learners[trial.manager](kinds, seed, Taste(seed=seed, **settings))
    elif trial.manager in counters:
        manager = _Counts(kinds, seed, counters[trial.manager])
    return Story(trial.world, manager, seed=seed)


def _play(story: Story, trial: Trial, schedule: Iterable[Preferences]) -> Iterator[Turn]:
    player = new_player(ALL_PLAYERS[trial.player], trial.world.kinds, seed=trial.seed)
    for preferences in schedule:
        story.play(player.choose(story, preferences))
        if story.over:
            story.play_again()
        yield story.manager.history[-1]


def _taste(story: Story) -> Taste:
    assert isinstance(story.manager.plugin, TasteManager)
    return story.manager.plugin.taste


def _kl(story: Story, truth: Preferences) -> float:
    model = story.manager.model()
    return float(kl_divergence(np.array([model[k] for k in truth]), np.array([*truth.values()])))


def _intervals(story: Story, truth: Preferences) -> Row:
    if story.manager.plugin is None:
        return {"coverage": None, "width": None}
    estimate = _taste(story).estimate()
    covered = [estimate[kind].low <= share <= estimate[kind].high for kind, share in truth.items()]
    widths = [liking.high - liking.low for liking in estimate.values()]
    return {"coverage": float(np.mean(covered)), "width": float(np.mean(widths))}
