"""Plays a game's rules at random, and says what in them would mislead or break a search."""

import itertools
from typing import NamedTuple

import numpy as np

from playsense.compiled import Stream, new_stream, random_below
from playsense.errors import InputError
from playsense.games.turns import TurnRules
from playsense.rules import CHANCE, LONGEST_GAME, NO_GUESS, State

_GAMES, _MOST_MOVES = 200, 30_000


class _Step(NamedTuple):
    mover: int
    legal: list[int]
    move: int


class _FaultError(Exception):
    pass


def check_rules(rules: TurnRules, seed: int = 0) -> list[str]:
    """Return what was found, or raise InputError with the first fault and how to reach it."""
    stream, games = new_stream(seed), list[list[_Step]]()
    while len(games) < _GAMES and sum(map(len, games)) < _MOST_MOVES:
        moves: list[int] = []
        try:
            steps, score = _explore(rules, stream, moves)
            for copying in False, True:
                moves.clear()
                _repeat(rules, steps, score, moves, copying=copying)
        except _FaultError as fault:
            raise InputError(f"{rules.name}, {_place(moves)}: {fault}") from None
        except Exception as error:
            if isinstance(error, IndexError) and rules.compiled:
                raise InputError(
                    f"{rules.name}, {_place(moves)}: the rules reach outside an array ({error}). "
                    "Check the indices into the state, and that max_moves is large enough."
                ) from None
            error.add_note(f"This happened {_place(moves)}.")
            raise
        games.append(steps)
    findings = [
        f"Legal moves, endings, scores, copies and determinism hold in {len(games)} random games."
    ]
    return findings + _check_movers(rules, games)


def _check_movers(rules: TurnRules, games: list[list[_Step]]) -> list[str]:
    movers = {step.mover for steps in games for step in steps}
    if missing := {0, 1} - movers:
        raise InputError(
            f"{rules.name}: player {min(missing)} never moves. The players are 0 and 1; "
            "2 is chance, and a negative number ends the game."
        )
    if CHANCE not in movers or rules.declares_chance:
        return []
    if _has_third_player(games):
        raise InputError(
            f"{rules.name} seems to have a third player: mover 2 takes turns with the others and "
            "makes the same moves. playsense plays games for two, and 2 means chance. If it is "
            "chance, say so with a chances() method, or with has_chance=True for compiled rules."
        )
    return ["Mover 2 is played as chance, with equal odds. A third player is not supported."]


def _has_third_player(games: list[list[_Step]]) -> bool:
    """Dice are rolled before each player's turn, and their faces are seldom the players' moves."""
    offered: dict[int, set[int]] = {0: set(), 1: set(), CHANCE: set()}
    followers = set()
    for steps in games:
        for step, following in itertools.pairwise(steps):
            offered[step.mover].update(step.legal)
            if step.mover == CHANCE != following.mover:
                followers.add(following.mover)
    return len(followers) == 1 and offered[CHANCE] <= offered[0] | offered[1]


def _place(moves: list[int]) -> str:
    if not moves:
        return "in the first position"
    return f"after the moves {' '.join(map(str, moves[:60]))}{' …' if len(moves) > 60 else ''}"


def _explore(rules: TurnRules, stream: Stream, moves: list[int]) -> tuple[list[_Step], float]:
    (state, mover), steps = rules.start(), []
    if mover < 0:
        raise _FaultError("the game is over before it starts.")
    while mover >= 0:
        if mover not in (0, 1, CHANCE):
            raise _FaultError(
                f"player {mover} is to move. It must be 0, 1, 2 (chance) or -1 (over)."
            )
        if len(moves) == LONGEST_GAME:
            raise _FaultError(f"the game does not end in {LONGEST_GAME:,} moves. Add a draw rule.")
        legal = _checked_moves(rules, state, mover)
        if rules.horizon not in (0, LONGEST_GAME):
            _checked_score(rules, state)
        steps.append(_Step(mover, legal, legal[random_below(stream, len(legal))]))
        moves.append(steps[-1].move)
        mover = rules.calls.apply(state, moves[-1])
    return steps, _checked_score(rules, state)


def _listed(rules: TurnRules, state: State, *, sensible: bool = False) -> list[int]:
    out = np.zeros(rules.max_moves, np.int64)
    count = (rules.calls.sensible if sensible else rules.calls.legal)(state, out)
    if count > len(out):
        raise _FaultError(f"there are {count} moves, and max_moves is {len(out)}. Raise it.")
    return sorted(out[: max(count, 0)].tolist())


def _checked_moves(rules: TurnRules, state: State, mover: int) -> list[int]:
    legal = _listed(rules, state)
    if not legal:
        raise _FaultError(
            "there are no legal moves, yet the game is not over. End it, or add a pass."
        )
    if legal[0] < 0:
        raise _FaultError(f"{legal[0]} is listed as a move. Moves are numbered from 0 up.")
    if legal != _listed(rules, state):
        raise _FaultError("listing the moves twice gives two answers. It must change nothing.")
    if mover == CHANCE:
        weights = np.zeros(len(legal))
        rules.calls.chances(state, weights)
        if not (weights >= 0).all():
            raise _FaultError(f"the chances are {weights.tolist()}. None may be negative or NaN.")
    elif len(set(legal)) < len(legal):
        raise _FaultError(f"a move is listed twice in {legal}.")
    elif not (sensible := _listed(rules, state, sensible=True)) or set(sensible) - set(legal):
        raise _FaultError(f"the sensible moves {sensible} must be some of the legal ones, {legal}.")
    return legal


def _checked_score(rules: TurnRules, state: State) -> float:
    score = rules.calls.score(state)
    if not isinstance(score, int | float | np.number) or not -1 <= score <= 1:
        raise _FaultError(f"the score is {score!r}. It must be player 0's, from -1 to 1.")
    return float(score)


def _repeat(
    rules: TurnRules, steps: list[_Step], score: float, moves: list[int], *, copying: bool
) -> None:
    """Play the same game again; with `copying`, each move goes to two copies, as in a search."""
    fault = (
        "a copy of the position does not play like the original. A copy must be whole, and share "
        "nothing that a move changes."
        if copying
        else "the same moves gave another game. The rules must be deterministic: keep all state "
        "in the position, and make luck a move of chance."
    )
    calls, (state, mover) = rules.calls, rules.start()
    for step in steps:
        if (mover, _listed(rules, state)) != step[:2]:
            raise _FaultError(fault)
        if copying:
            spare, original, state = rules.start()[0], state, rules.start()[0]
            calls.begin(spare, original, NO_GUESS)
            calls.apply(spare, step.legal[0] if step.move != step.legal[0] else step.legal[-1])
            calls.begin(state, original, NO_GUESS)
            if _listed(rules, state) != step.legal:
                raise _FaultError(fault)
        moves.append(step.move)
        mover = calls.apply(state, step.move)
    if mover >= 0 or _checked_score(rules, state) != score:
        raise _FaultError(fault)
