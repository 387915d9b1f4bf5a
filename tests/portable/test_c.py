"""The C build, through its header: here, and for Windows under Wine."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.portable import cases
from tests.portable.c_steps import c_program, c_steps
from tests.portable.native import this_platform
from tests.portable.typed import check_output, example_in, run

HERE = Path(__file__).parent
STRICT = "-Wall", "-Wextra", "-Werror", "-pedantic"


@pytest.fixture
def compiled(program, built, tmp_path):
    def compile_(source, *flags, compiler="gcc"):
        out, library = tmp_path / source.stem, built("c") / this_platform()
        linking = f"-L{library}", f"-Wl,-rpath,{library}", "-lplaysense"
        run(program(compiler), *flags, f"-I{built('c')}", source, "-o", out, *linking)
        return out

    return compile_


@pytest.fixture
def steps(tmp_path):
    shutil.copy(HERE / "steps.h", tmp_path)
    (tmp_path / "steps.c").write_text(c_program(cases.NAMES))
    return tmp_path / "steps.c"


@pytest.fixture
def valgrind(program):
    checks = "--leak-check=full", "--errors-for-leak-kinds=all", "--error-exitcode=9"
    return lambda *command: run(program("valgrind"), "-q", *checks, *command)


def test_c_agrees_with_python_and_keeps_to_its_own_memory(compiled, steps, valgrind):
    program = compiled(steps, "-std=c99")
    check_output(run(program, *cases.NAMES), cases.NAMES, c_steps)
    check_output(valgrind(program, "difficulty"), ["difficulty"], c_steps)


def test_the_windows_library_agrees_with_python(built, steps, wine):
    folder, program = built("c", "windows-x64"), steps.with_suffix(".exe")
    zig = sys.executable, "-m", "ziglang", "cc", "-target", "x86_64-windows-gnu", "-w", "-s"
    library, calls = folder / "windows-x64" / "playsense.lib", steps.with_suffix(".o")
    run(*zig, "-O0", "-fno-sanitize=undefined", f"-I{folder}", "-c", steps, "-o", calls)
    run(*zig, "-Os", calls, library, "-o", program)  # as the build does, or zig remakes its libc
    shutil.copy(library.with_suffix(".dll"), steps.parent)
    check_output(wine(program, *cases.NAMES), cases.NAMES, c_steps)


@pytest.fixture
def wine(program, tmp_path):
    quiet = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
    environment = os.environ | quiet | {"WINEPREFIX": str(tmp_path / "wine")}
    wine, server = program("wine"), program("wineserver")
    yield lambda *command: run(wine, *command, env=environment)
    run(server, "--wait", env=environment)
    shutil.rmtree(tmp_path / "wine", ignore_errors=True)


def test_mistakes_are_refused_and_answers_last(compiled, valgrind):
    assert valgrind(compiled(HERE / "mistakes.c", "-std=c99", *STRICT)) == ""


def test_the_library_has_every_function_of_the_header_for_cpp_too(compiled, built, tmp_path):
    header = (built("c") / "playsense.h").read_text(encoding="utf-8")
    functions = re.findall(r"^\w[\w *]*\b(playsense_\w+)\(", header, re.M)
    assert len(functions) > 80
    uses = "".join(f"void *volatile {name}_is = (void *){name};\n" for name in functions)
    (source := tmp_path / "all.cpp").write_text(f'#include "playsense.h"\n{uses}int main() {{}}\n')
    run(compiled(source, "-std=c++11", *STRICT, compiler="g++"))


def test_the_sample_holds_its_simulated_player_near_the_target(compiled):
    sample = HERE.parents[1] / "examples/c/adapt.c"
    output = run(compiled(sample, "-std=c99", *STRICT))
    assert 60 <= int(re.search(r"won (\d+) of 100", output)[1]) <= 80
    assert "playsense.difficulty" in output


def test_the_manual_s_example_runs(compiled, tmp_path):
    (source := tmp_path / "page.c").write_text(example_in("c"))
    shares = dict(map(str.split, run(compiled(source, "-std=c99", *STRICT)).splitlines()))
    assert max(shares, key=shares.get) == "talk"
