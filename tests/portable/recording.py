"""Records calls on the Python classes, so that every other language can repeat them.

A step names an `object`, a `class`, a `method` and its `arguments` by Python's names. It has the
`answer`, or is `refused`. A constructor's step makes its object anew. An argument that is another
object is `{"$object": name}`.
"""

import base64
import dataclasses
import inspect
import json
import math

import numpy as np

from playsense import InputError

TOLERANCE = 1e-5
CONSTRUCTORS = ("new", "from_json", "with_levels", "with_items", "without_items", "with_content")


class Recording:
    def __init__(self):
        self.steps = []
        self._count = 0

    def new(self, cls, *arguments, stepwise=True, **options):
        """Make a model whose calls are recorded. It is None if Python refuses to.

        With `stepwise`, each call starts from Python's save and the next save is compared, since
        the last bit of a logarithm can flip a draw and so part two runs for good.
        """
        return self.construct(cls, "new", cls, arguments, options, stepwise)

    def load(self, cls, *arguments, stepwise=True, **options):
        return self.construct(cls, "from_json", cls.from_json, arguments, options, stepwise)

    def construct(self, cls, method, function, arguments, options, stepwise=True):
        self._count += 1
        recorded = Recorded(self, f"{cls.__name__.lower()}{self._count}", cls.__name__, stepwise)
        recorded.model = self.call(recorded, method, function, arguments, options)
        if recorded.model is None:
            return None
        recorded.note_save()
        return recorded

    def call(self, recorded, method, function, arguments, options):
        named = inspect.signature(function).bind(*arguments, **options).arguments
        step = self.add(recorded, method, named)
        try:
            answer = function(*map(_model, arguments), **{k: _model(v) for k, v in options.items()})
        except InputError:
            step["refused"] = True
            return None
        step["answer"] = None if method in CONSTRUCTORS else plain(answer)
        return answer

    def add(self, recorded, method, arguments, **outcome):
        step = {"object": recorded.name, "class": recorded.kind, "method": method}
        self.steps.append(step | {"arguments": plain(arguments)} | plain(outcome))
        return self.steps[-1]


class Recorded:
    """Stands for a model. Reading a property is a call with no arguments."""

    def __init__(self, recording, name, kind, stepwise):
        self.recording, self.name, self.kind, self.stepwise = recording, name, kind, stepwise
        self.model = None

    def __getattr__(self, method):
        found = getattr(self.model, method)
        if not callable(found):
            return self.do(method, lambda: found)
        return lambda *arguments, **options: self.do(method, found, *arguments, **options)

    def do(self, method, function, /, *arguments, **options):
        """Record a call whose Python side is `function`, and whose parameters are named as its."""
        if self.stepwise:
            self.recording.add(self, "from_json", {"state": self.model.to_json()}, answer=None)
        answer = self.recording.call(self, method, function, arguments, options)
        self.note_save()
        return answer

    def note_save(self):
        if self.stepwise:
            self.recording.add(self, "to_json", {}, answer=self.model.to_json())


def _model(value):
    return value.model if isinstance(value, Recorded) else value


def plain(value):
    """Return what JSON makes of a value. An infinite number is null."""

    def spelt(it):
        if isinstance(it, Recorded):
            return {"$object": it.name}
        if hasattr(it, "to_json"):
            return it.to_json()
        if dataclasses.is_dataclass(it):
            return {field.name: getattr(it, field.name) for field in dataclasses.fields(it)}
        return it.tolist() if hasattr(it, "tolist") else list(it)

    return json.loads(json.dumps(value, default=spelt), parse_constant=lambda _: None)


def differences(expected, found, packed, path=""):
    """Yield where two answers differ. `packed` has the dtype of each key whose text is base 64."""
    key = path.rpartition(".")[2]
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        for name in expected:
            yield from differences(expected[name], found[name], packed, f"{path}.{name}")
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for place, pair in enumerate(zip(expected, found, strict=True)):
            yield from differences(*pair, packed, f"{path}[{place}]")
    elif isinstance(expected, str) and isinstance(found, str) and key in packed:
        if expected != found:
            arrays = (np.frombuffer(base64.b64decode(it), packed[key]) for it in (expected, found))
            yield from differences(*(plain(it.tolist()) for it in arrays), {}, path)
    elif not _close(expected, found):
        yield f"{path}: {found!r:.200}, where Python has {expected!r:.200}"


def _close(expected, found):
    if {type(expected), type(found)} <= {int, float}:
        return math.isclose(expected, found, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return type(expected) is type(found) and expected == found


def check(steps, outcomes, packed):
    """Compare a language's outcomes, each `{"answer": ...}` or `{"error": message}`."""
    for number, (step, outcome) in enumerate(zip(steps, outcomes, strict=True)):
        where = f"step {number}, {step['class']}.{step['method']}({step['arguments']!r:.300})"
        if step.get("refused"):
            assert outcome.get("error"), f"{where} was not refused"
        else:
            assert "error" not in outcome, f"{where}: {outcome}"
            wrong = list(differences(step["answer"], outcome.get("answer"), packed))
            assert not wrong, f"{where}: {wrong[:5]}"
