"""What the build assumes of Numba's private parts, each shown by a class of a few lines."""

import subprocess
import sys

import pytest

from playsense.portable.emitting import emit
from playsense.portable.libraries import link
from playsense.portable.platforms import NATIVE
from tests.portable.native import Library, this_platform

TALLY = """
import sys
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np

from playsense.errors import InputError
from playsense.portable.core.writing import put, put_number, put_numbers
from playsense.portable.translating import translate

class Tally(NamedTuple):
    counts: np.ndarray

def new(size):
    return Tally(np.zeros(int(size.number)))

@numba.njit
def last(counts, place):
    return counts[len(counts) - 1 - place]

def count(tally, place):
    tally.counts[int(place.number)] += 1
    put_numbers(tally.counts)

def from_end(tally, place):
    put_number(last(tally.counts, int(place.number)))

def shorten(tally):
    return Tally(tally.counts[1:])

def greet(tally, name):
    if name.number == 0:
        raise InputError("A name is needed.")
    put("Grüße")

translate("tally", [new], [count, from_end, shorten, greet], Path(sys.argv[1]))
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder, platform = tmp_path_factory.mktemp("tally"), NATIVE[this_platform()]
    (folder / "tally.py").write_text(TALLY, encoding="utf-8")
    (json_text := folder / "json_text").mkdir()
    translating = ["-m", "playsense.portable.translating", "json_text", "", json_text / "it"]
    for arguments in [folder / "tally.py", folder / "it"], translating:
        subprocess.run([sys.executable, *arguments], check=True)
    emit(platform, [folder / "it.bc", json_text / "it.bc"], folder / "classes.o")
    link(platform, [folder, json_text], [folder / "classes.o"], folder)
    return Library(folder / platform.library)


@pytest.fixture
def call(library):
    def run(method, **arguments):
        step = {"object": "it", "class": "Tally", "method": method, "arguments": arguments}
        return library.run(step)

    assert run("new", size=3) == {"answer": None}
    return run


def test_an_array_outlives_its_call_even_as_a_view(call):
    call("count", place=2)
    call("shorten")
    assert call("count", place=0) == {"answer": [1, 1]}


def test_text_in_quotes_is_a_value_and_an_exception_is_a_message(call):
    assert call("greet", name="Zoë") == {"answer": "Grüße"}
    assert call("greet", name="") == {"error": "A name is needed."}


def test_an_index_is_checked_in_a_users_own_compiled_function(call):
    assert call("from_end", place=2) == {"answer": 0}
    assert "out of range" in call("from_end", place=-1)["error"]
    assert "out of range" in call("count", place=3)["error"]


def test_an_allocation_that_fails_is_an_error(call):
    assert "memory" in call("new", size=2**40)["error"]
    assert "out of range" in call("new", size=-1)["error"]
