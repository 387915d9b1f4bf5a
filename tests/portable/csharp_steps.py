"""Writes the recorded steps as a C# program over the public classes. Steps.cs prints outcomes."""

import json

from tests.portable.recording import CONSTRUCTORS
from tests.portable.typed import as_degrees, is_real, typed_steps

_PROPERTIES = {
    *("levels", "matches", "target", "kinds", "turns", "shifts", "suspicion", "challenge"),
    *("turn", "over", "result", "board", "items", "knobs", "rhythm", "repeat", "attempts", "picks"),
    *(f"{kind}.{name}" for kind in ("Matcher", "Opponent") for name in ("rating", "out_of_reach")),
}
_NUMBERS = "Dictionary<string, double>"


def _pascal(name):
    return name.title().replace("_", "")


def _value(value, name=""):
    """Names in the steps are Python's, and so are those of the parameters in C#."""
    if name in ("state", "calibration") and value is not None:
        return json.dumps(json.dumps(value, ensure_ascii=False))
    if name == "first":
        return f"Side.{value.title()}"
    if name == "result":
        return repr(float(value))
    if name == "knobs":
        knobs = [f"new Knob({_value(it)}, {value[it][0]}, {value[it][1]})" for it in value]
        return f"new Knob[] {{{', '.join(knobs)}}}"
    if name == "turns":
        names = "offered", "chosen", "fresh", "quest", "forced"
        turns = [f"new Turn({_arguments(dict(zip(names, it, strict=False)))})" for it in value]
        return f"new Turn[] {{{', '.join(turns)}}}"
    if isinstance(value := as_degrees(value) if name == "fresh" else value, list):
        first = value[0] if value else 0.0 if name == "rhythm" else ""
        kind = {str: "string", dict: _NUMBERS}.get(type(first))
        kind = kind or ("double" if name == "rhythm" or is_real(value) else "int")
        return f"new {kind}[] {{{', '.join(map(_value, value))}}}"
    if isinstance(value, dict):
        kind = "Dictionary<string, string[]>" if name == "items" else _NUMBERS
        entries = (f"[{_value(key)}] = {_value(value[key])}" for key in value)
        return value.get("$object") or f"new {kind} {{{', '.join(entries)}}}"
    return json.dumps(value)


def _arguments(arguments):
    return ", ".join(
        f"{name}: {_value(arguments[name], name)}" for name in arguments if name != "real"
    )


def _has_knobs(step, knobbed):
    """Whether the step makes a content with knobs, or a director of one."""
    arguments = step["arguments"]
    state = arguments.get("state", {})
    others = [
        it["$object"] for it in arguments.values() if isinstance(it, dict) and "$object" in it
    ]
    saved = state.get("content") or state
    return bool("knobs" in arguments or saved.get("knobs") or knobbed.intersection(others))


def _statement(step, kind):
    name, method, arguments = step["object"], step["method"], dict(step["arguments"])
    if method in ("new", "from_json"):
        maker = f"new {kind}" if method == "new" else f"{kind}.FromJson"
        return f"Do(() => Replace(ref {name}, {maker}({_arguments(arguments)})));"
    if method in CONSTRUCTORS:
        source = arguments.pop(step["class"].lower())["$object"]
        return (
            f"Do(() => Replace(ref {name}, {source}.{_pascal(method)}({_arguments(arguments)})));"
        )
    if method == "set_challenge":
        return f"Do(() => {name}.Challenge = new Challenge({_arguments(arguments)}));"
    if method.startswith("set_"):
        return f"Do(() => {name}.{_pascal(method[4:])} = {_value(*arguments.values())});"
    call = f"{name}.{_pascal(method)}"
    if _PROPERTIES.isdisjoint([method, f"{kind}.{method}"]):
        call += f"({_arguments(arguments)})"
    return f"{'Save' if method == 'to_json' else 'Call'}(() => {call});"


def csharp_steps(name):
    """A director's items are either ids or levels, by its class."""
    knobbed, steps = set(), []
    for step in typed_steps(name):
        if step["method"] in CONSTRUCTORS and _has_knobs(step, knobbed):
            knobbed.add(step["object"])
        is_knobbed = step["class"] == "Director" and step["object"] in knobbed
        if not (
            is_knobbed and step.get("refused") and isinstance(step["arguments"].get("item"), str)
        ):
            steps.append(step | {"kind": "KnobDirector" if is_knobbed else step["class"]})
    return steps


def csharp_program(names):
    lines = ["using System.Collections.Generic; using Playsense; using static Steps;"]
    for name in names:
        steps = csharp_steps(name)
        kinds = {step["object"]: step["kind"] for step in steps}
        lines += [f"static class {name} {{", *(f"static {kinds[it]} {it};" for it in kinds)]
        lines += ["public static void Run() {", *(_statement(it, it["kind"]) for it in steps), "}}"]
    calls = " ".join(f"{name}.Run();" for name in names)
    return "\n".join([*lines, f"static class Cases {{ static void Main() {{ {calls} }} }}"])
