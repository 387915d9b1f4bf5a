import compileall
import gc
import json
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import numpy as np
import pytest
from scipy import stats

import playsense
from playsense.compiled import (
    compiled,
    inlined,
    kernel,
    new_stream,
    random_below,
    random_bits,
    random_gamma,
    random_index,
    random_normal,
    random_uniform,
)
from playsense.errors import InputError

# Three files, so that the edited callee is two imports away from the cached function.
MODULES = {
    "deep": "from playsense.compiled import inlined\n@inlined\ndef factor():\n    return 2\n",
    "middle": "from playsense.compiled import kernel\nfrom playsense.deep import factor\n"
    "@kernel\ndef scaled(number):\n    return factor() * number\n",
    "top": "from playsense.compiled import compiled\nfrom playsense.middle import scaled\n"
    "@compiled\ndef answer(number):\n    return scaled(number) + 1\n",
    "unrelated": "",
}
ANSWER = """
import json
from playsense.top import answer
print(json.dumps([answer(10), sum(answer.stats.cache_misses.values())]))
"""
REFERENCE_COUNTS = """
import json
import numpy as np
from playsense.compiled import compiled, kernel

def counts_references(mark):
    def longer(left, right):
        return (left if len(left) > len(right) else right)[1:][0]
    function = mark(longer)
    assert function(np.arange(3), np.arange(2)) == 1
    return "NRT_incref" in function.inspect_llvm(function.signatures[0])

print(json.dumps([counts_references(compiled), counts_references(kernel)]))
"""


@pytest.fixture
def run_in_copy(tmp_path):
    """Run a program in a new process, against a copy of the package that a test may edit."""
    copy = tmp_path / "playsense"
    shutil.copytree(Path(playsense.__file__).parent, copy, ignore=lambda *_: ["__pycache__"])
    for name, source in MODULES.items():
        (copy / f"{name}.py").write_text(source)

    def run(program, **variables):
        (tmp_path / "program.py").write_text(program)
        done = subprocess.run(
            [sys.executable, "-B", "program.py"],
            cwd=tmp_path,
            env={**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache"), **variables},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout), done.stderr

    return run


def test_the_cache_serves_a_second_process_until_a_callee_changes(run_in_copy, tmp_path):
    answer_and_misses, notice = run_in_copy(ANSWER)
    assert answer_and_misses == [21, 1]
    assert "Compiling playsense.top" in notice

    (tmp_path / "playsense" / "unrelated.py").write_text("EDITED = True\n")
    assert run_in_copy(ANSWER) == ([21, 0], "")

    (tmp_path / "playsense" / "deep.py").write_text(MODULES["deep"].replace("2", "3"))
    assert run_in_copy(ANSWER)[0] == [31, 1]


def test_shared_code_serves_callers_from_the_cache_and_new_ones(run_in_copy, tmp_path):
    deep = MODULES["deep"].replace("inlined", "shared")
    (tmp_path / "playsense" / "deep.py").write_text(deep)
    assert [run_in_copy(ANSWER)[0] for _ in "12"] == [[21, 1], [21, 0]]
    assert run_in_copy(ANSWER.replace("10", "0.5"))[0] == [2.0, 1]
    next((tmp_path / "cache").rglob("deep.*.nbc")).unlink()
    assert run_in_copy(ANSWER)[0] == [21, 0]
    (tmp_path / "playsense" / "deep.py").write_text(deep.replace("2", "3"))
    assert run_in_copy(ANSWER)[0] == [31, 1]


def test_a_damaged_cache_costs_one_compile(run_in_copy, tmp_path):
    run_in_copy(ANSWER)
    for damage in (lambda _: b"", lambda code: code[:500] + bytes(200) + code[700:]):
        for file in (tmp_path / "cache").rglob("*.nb?"):
            file.write_bytes(damage(file.read_bytes()))
        assert run_in_copy(ANSWER)[0] == [21, 1]
    assert run_in_copy(ANSWER)[0] == [21, 0]


def test_an_upgrade_on_a_full_disk_never_runs_the_old_code(run_in_copy, tmp_path):
    run_in_copy(ANSWER)
    (tmp_path / "playsense" / "deep.py").write_text(MODULES["deep"].replace("2", "3"))
    full = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"
    assert run_in_copy(full + ANSWER)[0] == [31, 1]
    assert run_in_copy(ANSWER)[0] == [31, 1]


def test_with_nowhere_to_write_it_compiles(run_in_copy, tmp_path):
    blocked = tmp_path / "playsense" / "__pycache__"
    blocked.touch()  # a file in a folder's place stops even the superuser
    folders = dict.fromkeys(["NUMBA_CACHE_DIR", "HOME", "XDG_CACHE_HOME"], str(blocked))
    assert run_in_copy(ANSWER, **folders)[0] == [21, 1]


def test_a_frozen_app_is_cached_until_it_is_upgraded(run_in_copy, tmp_path):
    def freeze():
        for source in (tmp_path / "playsense").glob("*.py"):
            compileall.compile_file(source, legacy=True, force=True, quiet=2)
            source.unlink()

    def run():
        program = "import sys\nsys.frozen = True" + ANSWER
        return run_in_copy(program, XDG_CACHE_HOME=str(tmp_path / "cache"))[0]

    freeze()
    assert [run(), run()] == [[21, 1], [21, 0]]
    (tmp_path / "playsense" / "deep.py").write_text(MODULES["deep"].replace("2", "3"))
    freeze()
    assert run() == [31, 1]


def test_a_kernel_counts_no_references_where_other_compiled_code_does(run_in_copy):
    assert run_in_copy(REFERENCE_COUNTS)[0] == [True, False]


@inlined
def scaled(number, factor=2, offset=None):
    if number < 0:
        raise InputError("Too low.")
    return number * factor if offset is None else number * factor + offset


@kernel
def scaled_three_ways(number, factor=10):
    return scaled(number), scaled(factor=factor, number=number), scaled(number, offset=0.5)


def test_compiled_calls_take_keywords_and_defaults_as_python_does():
    assert scaled_three_ways(3) == scaled_three_ways.py_func(3) == (6, 30, 6.5)
    assert kernel(lambda number: scaled_three_ways(number, factor=5))(3) == (6, 15, 6.5)
    with pytest.raises(InputError, match="Too low"):
        scaled_three_ways(-1)
    assert gc.isenabled()


def test_a_users_own_numba_code_can_call_a_kernel():
    draw = numba.njit(lambda stream: random_below(stream, 1000))
    assert draw(new_stream(1)) == random_below(new_stream(1), 1000)


def test_threads_may_make_the_first_call_at_once():
    def draw(stream, limit):
        return scaled(random_below(stream, limit))

    marked = [kernel(draw), compiled(draw), numba.njit(draw)] * 3
    with ThreadPoolExecutor(len(marked)) as threads:
        drawn = set(threads.map(lambda function: function(new_stream(1), np.int16(99)), marked))
    assert drawn == {draw(new_stream(1), 99)}
    assert gc.isenabled()


def test_min_and_max_are_pythons_own():
    extremes = kernel(lambda a, b: (min(a, b), max(a, b), min(a, b, 2)))
    for pair in (1, 3), (3, -1.5), (np.nan, 1.0), (1.0, np.nan), (np.float32(0.5), np.int32(7)):
        np.testing.assert_array_equal(extremes(*pair), extremes.py_func(*pair))


def test_a_kernel_is_pickled_by_name():
    assert pickle.loads(pickle.dumps(random_below)) is random_below


def draws(draw, *arguments):
    stream = new_stream(1)
    return np.array([draw(stream, *arguments) for _ in range(20_000)])


def test_the_stream_is_splitmix64():
    stream = np.zeros(1, np.uint64)
    assert [random_bits(stream) for _ in range(2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_a_seed_repeats_and_its_branches_differ():
    assert random_bits(new_stream(7, 1)) == random_bits(new_stream(7, 1))
    streams = [new_stream(7), new_stream(7, 0), new_stream(7, 1), new_stream(8), new_stream(None)]
    assert len({random_bits(stream) for stream in streams}) == len(streams)


@pytest.mark.parametrize("seed", [-1, 1.5, "7"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        new_stream(seed)


@pytest.mark.parametrize(
    ("draw", "arguments", "distribution"),
    [
        (random_uniform, (), stats.uniform()),
        (random_normal, (), stats.norm()),
        *((random_gamma, (shape,), stats.gamma(shape)) for shape in (0.2, 1.0, 30.0)),
    ],
)
def test_continuous_draws_follow_their_distribution(draw, arguments, distribution):
    sample = draws(draw, *arguments)
    assert stats.kstest(sample, distribution.cdf).pvalue > 0.001
    assert stats.spearmanr(sample[:-1], sample[1:]).pvalue > 0.001


def test_whole_numbers_are_even_and_below_the_limit():
    counts = np.bincount(draws(random_below, 7))
    assert len(counts) == 7
    assert stats.chisquare(counts).pvalue > 0.001
    assert 0.99 * 2**32 < draws(random_below, 2**32 - 1).max() < 2**32 - 1


def test_an_index_is_drawn_by_its_weight_and_never_with_none():
    counts = np.bincount(draws(random_index, np.array([0.0, 3.0, 0.0, 1.0, 0.0])), minlength=5)
    assert counts[::2].sum() == 0
    assert stats.binomtest(int(counts[1]), int(counts.sum()), 0.75).pvalue > 0.001
