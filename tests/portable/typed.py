"""What the tests of C and C# share. Their compilers refuse a step's argument of the wrong type."""

import functools
import json
import re
import subprocess
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from tests.portable import cases
from tests.portable.recording import check

Texts, Numbers = list[str], dict[str, float]
_TYPES = {
    **dict.fromkeys(["target", "floor", "ceiling", "lead", "progress", "watch"], float),
    **dict.fromkeys(["result", "days"], float),
    **dict.fromkeys(["seed", "budget", "cooldown", "count", "simulations", "move"], int),
    **dict.fromkeys(["kinds", "allowed"], Texts),
    **dict.fromkeys(["offered", "among"], Texts | list[Numbers]),
    **dict.fromkeys(["scores", "difficulties"], Numbers),
    "levels": Texts | list[float],
    "items": Texts | dict[str, Texts],
    "knobs": dict[str, tuple[float, float]],
    "rhythm": list[float],
}
_ADAPTERS = {name: TypeAdapter(it, config=ConfigDict(strict=True)) for name, it in _TYPES.items()}


def _is_typed(name, value):
    if name == "first":
        return value in ("player", "opponent")
    if name == "content" and isinstance(value, dict):
        return "$object" in value
    try:
        return name not in _ADAPTERS or _ADAPTERS[name].validate_json(json.dumps(value)) is not None
    except ValidationError:
        return False


@functools.cache
def typed_steps(name):
    """Only steps that Python refuses are left out."""
    return [
        step
        for step in cases.steps_of(name)
        if not step.get("refused") or all(_is_typed(*it) for it in step["arguments"].items())
    ]


def is_real(levels):
    return any(isinstance(level, float) for level in levels)


def as_degrees(fresh):
    return dict.fromkeys(fresh, 1) if isinstance(fresh, list) else fresh


def _comparable(step, answer):
    """Here Matcher's moves are indices, and it shares one type of report with Opponent."""
    if step["class"] == "Matcher" and step["method"] == "to_json":
        return answer | {"decisions": [[len(moves), *rest] for moves, *rest in answer["decisions"]]}
    if answer and step["method"] in ("finish", "resign", "leave", "report"):
        evidence = answer["evidence"]
        parsed = json.loads(evidence) if isinstance(evidence, str) else evidence
        return {"costliest": []} | answer | {"evidence": parsed}
    if step["method"] == "board":
        return {key: answer[key] for key in answer if key != "bytes"}
    return answer


def check_output(output, names, steps_of=typed_steps):
    """Compare what a program printed, a line for each step of these cases."""
    outcomes = map(json.loads, output.strip().split("\n"))
    for name in names:
        steps, found = [], []
        for step in steps_of(name):
            for it, into in (step, steps), (next(outcomes), found):
                into.append(
                    it | {"answer": _comparable(step, it["answer"])} if "answer" in it else it
                )
        check(steps, found, cases.module_of(name).PACKED)
    assert next(outcomes, None) is None


def run(*command, **options):
    """Return what a program printed, which must succeed."""
    done = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr[-3000:]
    return done.stdout


def example_in(language):
    page = (Path(__file__).parents[2] / f"docs/{language}.md").read_text(encoding="utf-8")
    return re.search(rf"^```{language}\n(.*?)^```", page, re.M | re.S)[1]
