"""Turns recorded steps into ones with damaged saves and bad arguments."""

import base64
import copy
import random
import struct

from tests.portable.recording import CONSTRUCTORS

NUMBERS = [0, 1, -1, -2, 2, 0.5, 7, 255, 1000, 1e-300, 2**31, -(2**31), 2**32 + 1, 2**53 - 1, 1e300]
OTHERS = [None, True, "", "x", "é" * 300, "AAAA", [], [[]], [None], [1, 2], ["a"], {}, {"a": 1}]
WORDS = [
    *(struct.pack("<f", it) for it in (float("nan"), float("inf"), -1.0, 0.0, 3e38, 1e-40, 1e8)),
    *(struct.pack("<i", it) for it in (-1, -2, 1, 200, 2**31 - 1, -(2**31))),
    b"\xff",
    b"\x7f",
]


def damaged(value, luck):
    """Return a copy in which one to three parts are changed, wherever in it they are."""
    root = [copy.deepcopy(value)]
    for _ in range(luck.choice([1, 1, 1, 2, 3])):
        parent, key = root, 0
        while isinstance(parent[key], dict | list) and parent[key] and luck.random() < 0.92:
            parent = parent[key]
            key = luck.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if parent is not root and luck.random() < 0.05:
            del parent[key]
        else:
            parent[key] = _changed(parent[key], luck)
    return root[0]


def _changed(value, luck):
    if luck.random() < 0.15 or value is None:
        return copy.deepcopy(luck.choice(OTHERS + NUMBERS))
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return luck.choice([*NUMBERS, -value, value + 1, value - 1, min(value, 1e300) * 1000])
    if isinstance(value, list):
        return luck.choice([value[1:], value[:-1], value * 2, value[::-1], value[:1] * 50])
    if isinstance(value, str) and len(value) % 4 == 0 and value.isascii() and luck.random() < 0.85:
        try:
            data = bytearray(base64.b64decode(value, validate=True))
        except ValueError:
            return value[1:]
        word, at = luck.choice(WORDS), luck.randrange(len(data) + 1)
        at -= at % luck.choice([1, 4, 4])
        data[at : at + len(word)] = word[: len(data) - at]
        return base64.b64encode(data).decode()
    return luck.choice([value[:-4], value[1:], value * 2]) if isinstance(value, str) else {}


def with_damaged_saves(steps, count, seed):
    """Each damaged save is loaded, and then used as the sound one was."""
    luck, used = random.Random(seed), [step for step in steps if not step.get("refused")]
    loads = [place for place, step in enumerate(used) if step["method"] == "from_json"]
    yield from used
    for place in luck.choices(loads, k=count):
        load = used[place]
        state = damaged(load["arguments"]["state"], luck)
        yield load
        yield load | {"arguments": load["arguments"] | {"state": state}}
        uses = [it for it in used[place:] if it["object"] == load["object"] and _is_method(it)]
        others = [it for it in used if it["class"] == load["class"] and _is_method(it)]
        for step in uses[:6] + luck.choices(others, k=6):
            yield step | {"object": load["object"]}
        yield load


def with_bad_arguments(steps, count, seed):
    """Each call with changed arguments comes between two saves of its object."""
    luck, used = random.Random(seed), [step for step in steps if not step.get("refused")]
    times = count // sum(bool(_open_to_damage(step)) for step in used) + 1
    for step in used:
        yield step
        if not _open_to_damage(step):
            continue
        save = step | {"method": "to_json", "arguments": {}}
        for _ in range(times):
            name = luck.choice(_open_to_damage(step))
            arguments = step["arguments"] | {name: damaged(step["arguments"][name], luck)}
            yield from (save, step | {"arguments": arguments, "bad": True}, save)
        if not _is_method(step):
            yield step


def _open_to_damage(step):
    """Name the arguments that are neither saves nor other objects."""
    return [
        name
        for name, value in step["arguments"].items()
        if name != "state" and not (isinstance(value, dict) and "$object" in value)
    ]


def _is_method(step):
    return step["method"] not in CONSTRUCTORS
