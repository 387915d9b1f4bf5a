"""Makes the turn-based games that have names, and those that users write."""

import copy
import re
from typing import Any

from playsense.errors import InputError
from playsense.games.python_rules import PythonRules
from playsense.games.turns import TurnRules
from playsense.matches.catalogue import NAMES, refuse_options
from playsense.search.settings import Budget
from playsense.turns.evaluators import Evaluator, Given, Searches
from playsense.turns.game import TurnGame

# Each imports its rules on demand, so that no game waits for another's compiled code to load.


def connect_four(detail: str, **options: Any) -> TurnGame:
    from playsense.games import connect_four

    return from_rules(connect_four.connect_four(), **options)


def in_a_row(detail: str, **options: Any) -> TurnGame:
    from playsense.games import in_a_row

    if not re.fullmatch(r"(\s*\d{1,4}\s*,){2}\s*\d{1,4}", detail):
        raise InputError(f"Write in-a-row:ROWS,COLUMNS,LENGTH, not 'in-a-row:{detail}'.")
    return from_rules(in_a_row.in_a_row(*map(int, detail.split(","))), **options)


def openspiel(detail: str, **options: Any) -> TurnGame:
    from playsense.games.openspiel import OpenSpielRules

    return from_rules(OpenSpielRules(detail), **options)


def from_rules(
    source: object,
    *,
    evaluator: Evaluator | None = None,
    simulations: int | None = None,
    **options: Any,
) -> TurnGame:
    """`source` is a `CompiledGame`, or a class or function that makes the first position."""
    if isinstance(source, TurnRules):
        rules = source
    elif callable(source):
        rules = PythonRules(source)
    else:
        raise InputError(f"{source!r} is not a game. Give a CompiledGame, a class, or {NAMES}.")
    refuse_options(rules.name, options)
    if simulations is not None:
        rules = copy.copy(rules)
        rules.simulations = Budget(simulations).simulations or 0
    return TurnGame(rules, Searches(rules) if evaluator is None else Given(evaluator))
