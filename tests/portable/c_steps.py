"""Writes the recorded steps as a C program over playsense.h. steps.h prints their outcomes."""

import json
import re
import string

from tests.portable.typed import as_degrees, is_real, typed_steps

_OFFER = "(playsense_offer){{{offered:texts}, {degrees:array}, {quest:text}}}"
_CHALLENGE = "{{{target:given}, {floor:given}, {ceiling:given}, {strength:given}}}"
_MATCHER = f"{_CHALLENGE}, {{calibration:json}}, {{seed:given}}"
_OPPONENT = f"{_CHALLENGE}, {{simulations:given}}, {{calibration:json}}, {{seed:given}}"
_TASTE = "{seed:given}, {budget:given}, {watch:given}, {cooldown:given}, {allowed:texts}"
_DIRECTOR = "{target:given}, {rhythm:numbers}, {repeat:number}, {seed:given}"


def _options(kind, fields):
    return f"&(playsense_{kind}){{{{{fields}}}}}"


# For each method, the macro of steps.h that prints its outcome, and its arguments.
_CALLS = {
    "from_json": ("NEW", "{state:json}"),
    "to_json": ("JSON", ""),
    "out_of_reach": ("REACH", ""),
    "away": ("NOTHING", "{days:number}"),
    "set_target": ("NOTHING", "{target:number}"),
    "record": ("NOTHING", "{item:item}, {result:number}"),
    "chance": ("NUMBER", "{item:item}"),
    **dict.fromkeys(["matches", "target", "turns", "suspicion", "attempts"], ("NUMBER", "")),
    **dict.fromkeys(["picks", "reply"], ("NUMBER", "")),
    **dict.fromkeys(["over", "repeat"], ("FLAG", "")),
    **dict.fromkeys(["shares", "likes"], ("MAP entry", "")),
    **dict.fromkeys(["resign", "leave"], ("ONE report", "")),
    **{name: (f"ONE {name}", "") for name in ("rating", "challenge", "board")},
    "Difficulty.new": (
        "NEW",
        "{levels:levels}, " + _options("difficulty_options", "{target:given}, {seed:given}"),
    ),
    "with_levels": ("NEW", "{difficulty:object}, {levels:levels}"),
    "Difficulty.next": ("ONE level", ""),
    "Difficulty.record": ("NOTHING", "{level:level}, {result:number}"),
    "Difficulty.chance": ("NUMBER", "{level:level}"),
    "Difficulty.rating": ("ONE level_rating", ""),
    "levels": ("LIST level", ""),
    "Taste.new": ("NEW", "{kinds:texts}, " + _options("taste_options", _TASTE)),
    "add": ("NOTHING", "{kinds:texts}"),
    "probe": ("MAYBE text", _OFFER),
    "Taste.observe": ("MAYBE shift", "(playsense_turn){all:turn}"),
    "observe_many": ("LIST shift", "{turns:turns}"),
    "estimate": ("MAP liking", ""),
    "Taste.predict": ("MAP entry", _OFFER),
    "recommend": ("TEXT", "{among:texts}"),
    "mix": ("LIST text", "{count:number}, {among:texts}"),
    "kinds": ("LIST text", ""),
    "shifts": ("LIST shift", ""),
    "Content.new": ("NEW", "{all:tagged}"),
    "from_knobs": ("NEW", "{knobs:knobs}"),
    "with_items": ("NEW", "{content:object}, {all:tagged}"),
    "without_items": ("NEW", "{content:object}, {items:texts}"),
    "items": ("MAP tagged", ""),
    "knobs": ("MAP knob", ""),
    "Director.new": ("NEW", "{content:object}, " + _options("director_options", _DIRECTOR)),
    "Director.from_json": ("NEW", "{state:json}, {content:object}"),
    "Director.to_json": ("JSON", "{content:true}"),
    "with_content": ("NEW", "{director:object}, {content:object}"),
    "next": ("MAYBE item", "{among:items}"),
    "offer": ("LIST item", "{count:number}, {among:items}"),
    "observe": ("MAYBE tag_shift", "{offered:items}, {chosen:items}"),
    "predict": ("MAP entry", "{offered:items}"),
    "why": ("TEXT", "{item:item}"),
    "aim_at": ("NOTHING", "{target:number}, {rhythm:numbers}"),
    "rhythm": ("LIST number", ""),
    "set_repeat": ("NOTHING", "{repeat:number}"),
    "content": ("CONTENT", ""),
    "Matcher.new": ("NEW", _options("matcher_options", _MATCHER)),
    "choose": (
        "CHOICE",
        "{values:numbers}, "
        + _options("standing", "{lead:given}, {progress:given}, {finisher:given}"),
    ),
    "finish": ("ONE report", "{result:number}"),
    "set_challenge": ("NOTHING", f"(playsense_challenge){_CHALLENGE}"),
    "Opponent.new": ("NEW", _options("opponent_options", _OPPONENT)),
    "new_match": ("NOTHING", "{first:side}"),
    "turn": ("SIDE", ""),
    "legal_moves": ("LIST whole", ""),
    "play": ("NOTHING", "{move:number}"),
    "Opponent.resign": ("NOTHING", ""),
    "Opponent.leave": ("NOTHING", ""),
    "result": ("ONE optional", ""),
    "report": ("ONE report", "{review:true}"),
}


def _text(text):
    if text is None:
        return "NULL"
    escaped = re.sub(rb'[^ -~]|["?\\]', lambda it: b"\\%03o" % it[0][0], text.encode())
    return f'"{escaped.decode()}"'


def _array(kind, spell, items):
    """The pointer, and the count. C has no empty arrays, so each ends in a spare element."""
    if items is None:
        return "NULL, 0"
    spare = "0" if kind in ("double", "const char *") else "{0}"
    return f"({kind}[]){{{', '.join([*map(spell, items), spare])}}}, {len(items)}"


def _number(number):
    return repr(float(number or 0))


def _given(number):
    return "{0}" if number is None else f"{{true, {_number(number)}}}"


def _texts(texts):
    return _array("const char *", _text, texts)


def _numbers(numbers):
    return _array("double", _number, numbers)


def _levels(levels):
    if isinstance(levels[0], str):
        return f"(playsense_levels){{{_texts(levels).rpartition(',')[0]}, NULL, {len(levels)}}}"
    return f"(playsense_levels){{NULL, {_numbers(levels)}, {is_real(levels):d}}}"


def _item(item):
    if isinstance(item, str):
        return f"playsense_id({_text(item)})"
    knobs = _array("playsense_entry", lambda it: f"{{{_text(it)}, {_number(item[it])}}}", item)
    return f"(playsense_item){{NULL, {knobs}}}"


def _tagged(arguments):
    items, guesses = arguments["items"], arguments.get("difficulties") or {}
    tags = items if isinstance(items, dict) else {}

    def spell(it):
        return f"{{{_text(it)}, {_texts(tags.get(it))}, {_given(guesses.get(it))}}}"

    return _array("playsense_tagged", spell, dict.fromkeys(items))


def _knobs(knobs):
    def spell(name):
        return f"{{{_text(name)}, {knobs[name][0]}, {knobs[name][1]}, {is_real(knobs[name]):d}}}"

    return _array("playsense_knob", spell, knobs)


def _turn(turn):
    if isinstance(turn, list):
        turn = dict(zip(["offered", "chosen", "fresh", "quest", "forced"], turn, strict=False))
    return _spell(f"{{{{{_OFFER}, {{chosen:text}}, {{forced:number}}}}}}", turn)


_SPELLINGS = {
    "text": _text,
    "texts": _texts,
    "number": _number,
    "numbers": _numbers,
    "array": lambda it: _numbers(it).rpartition(",")[0],
    "given": _given,
    "true": lambda it: json.dumps(it is not False),
    "json": lambda it: _text(it and json.dumps(it, ensure_ascii=False)),
    "object": lambda it: it["$object"] if it else "NULL",
    "side": lambda it: f"PLAYSENSE_{(it or 'player').upper()}",
    "level": lambda it: f"(playsense_level){{{_text(it) if isinstance(it, str) else f'0, {it}'}}}",
    "levels": _levels,
    "turn": _turn,
    "turns": lambda it: _array("playsense_turn", _turn, it),
    "item": _item,
    "items": lambda it: _array("playsense_item", _item, [it] if isinstance(it, str | dict) else it),
    "tagged": _tagged,
    "knobs": _knobs,
}


def _spell(template, arguments):
    known = arguments | {"all": arguments}
    if (fresh := as_degrees(arguments.get("fresh"))) is not None:
        known["degrees"] = [fresh.get(kind, 0) for kind in arguments["offered"]]
    if (scores := arguments.get("scores")) is not None:
        known["values"] = list(scores.values())
        if winning := arguments.get("winning"):
            known["finisher"] = [*scores, winning].index(winning)
    return "".join(
        before + (_SPELLINGS[how](known.get(name)) if name else "")
        for before, name, how, _ in string.Formatter().parse(template)
    )


def _statement(step):
    arguments, kind, name = step["arguments"], step["class"].lower(), step["object"]
    method = "from_knobs" if "knobs" in arguments else step["method"]
    shown, template = _CALLS.get(f"{step['class']}.{method}") or _CALLS[method]
    macro, *before = shown.split()
    passed = [name] * (macro != "NEW") + [_spell(template, arguments)] * bool(template)
    passed += ["&out"] * bool(before)
    if macro in ("NEW", "CHOICE"):
        moves = _texts(list(arguments.get("scores", ()))).rpartition(",")[0]
        before = [kind, name] if macro == "NEW" else [f"({moves})"]
    call = f"playsense_{kind}_{method}({', '.join(passed)})"
    return f"{macro}({', '.join([*before, call])});"


def c_steps(name):
    """In C a guess is part of its item, so there can be none for an unknown one."""

    def can_be_said(items=(), difficulties=None, **_):
        return set(difficulties or ()) <= set(items)

    steps = typed_steps(name)
    return [it for it in steps if not it.get("refused") or can_be_said(**it["arguments"])]


def c_program(names):
    """It runs the cases that its arguments name."""
    lines = ['#include "steps.h"']
    for name in names:
        kinds = {step["object"]: step["class"].lower() for step in c_steps(name)}
        lines += [f"static void {name}(void) {{"]
        lines += [f"playsense_{kind} *{it} = NULL;" for it, kind in kinds.items()]
        lines += map(_statement, c_steps(name))
        lines += [*(f"playsense_{kind}_free({it});" for it, kind in kinds.items()), "}"]
    lines += ["int main(int count, char **names) {", "while (count--, *++names) {"]
    lines += [f'if (!strcmp(*names, "{name}")) {name}();' for name in names]
    return "\n".join([*lines, "}}", ""])
