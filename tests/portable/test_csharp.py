"""The C# build, under Mono, and its layout as a Unity package."""

import json
import os
import re
import struct
from pathlib import Path

import pytest

from playsense.portable.packages import csharp
from playsense.portable.platforms import NATIVE
from tests.portable import cases
from tests.portable.csharp_steps import csharp_program, csharp_steps
from tests.portable.native import this_platform
from tests.portable.typed import check_output, example_in, run

HERE = Path(__file__).parent


@pytest.fixture
def mono(program, built, tmp_path):
    """The classes are an assembly of their own, so that a program reaches only what is public."""
    package, mcs, classes = built("csharp"), program("mcs"), tmp_path / "Playsense.Core.dll"
    documented = "-warnaserror", f"-doc:{tmp_path / 'comments.xml'}"
    run(mcs, "-target:library", *documented, f"-out:{classes}", *package.glob("Runtime/*.cs"))
    # A locale that writes a decimal comma must change nothing.
    extra = {"LD_LIBRARY_PATH": str(package / "Plugins" / this_platform()), "LANG": "de_DE.UTF-8"}

    def compile_(*sources):
        run(mcs, f"-r:{classes}", f"-out:{tmp_path / 'game.exe'}", *sources)
        command = program("mono"), tmp_path / "game.exe"
        return lambda *arguments: run(*command, *arguments, env=os.environ | extra, cwd=tmp_path)

    return compile_


def test_mono_agrees_with_python(mono, tmp_path):
    (tmp_path / "Cases.cs").write_text(csharp_program(cases.NAMES))
    check_output(mono(tmp_path / "Cases.cs", HERE / "Steps.cs")(), cases.NAMES, csharp_steps)


def test_mistakes_throw_and_dropped_models_are_freed(mono):
    assert mono(HERE / "Mistakes.cs")() == ""


def test_the_sample_adapts_and_goes_on_from_its_save(mono):
    sample = mono(HERE.parents[1] / "examples/csharp/Program.cs")
    assert "after 60 quests" in sample()
    output = sample()
    assert "after 120 quests" in output
    assert "likes puzzle best" in output
    assert 0.55 < int(re.search(r"won (\d+) of 60", output)[1]) / 60 < 0.85


def test_the_manual_s_example_runs(mono, tmp_path):
    opening = "using System; using System.IO; using Playsense; class Page { static void Main() {"
    (tmp_path / "Page.cs").write_text(opening + example_in("csharp") + "}}")
    assert re.fullmatch(r"(easy|normal|hard)\n1\n", mono(tmp_path / "Page.cs")())


@pytest.fixture
def package(tmp_path):
    """Every platform's place, with a header of 12 bytes for each library."""
    for name, platform in NATIVE.items():
        (tmp_path / name).mkdir()
        cpu = 0x0100000C if name.endswith("arm64") else 0x01000007
        (tmp_path / name / platform.library).write_bytes(struct.pack("<3I", 0xFEEDFACF, cpu, 0))
    (tmp_path / "out").mkdir()
    csharp.write(tmp_path / "out", {platform: tmp_path / name for name, platform in NATIVE.items()})
    return tmp_path / "out"


def test_unity_is_told_where_each_library_runs(package):
    assets = [path for path in package.rglob("*") if path.suffix != ".meta"]
    metas = {it.relative_to(package).as_posix(): Path(f"{it}.meta").read_text() for it in assets}
    assert len({re.search(r"^guid: (\w{32})$", it, re.M)[1] for it in metas.values()}) == len(
        assets
    )
    enabled = r"(\w+)\n    second:\n      enabled: 1\n      settings:\n        CPU: (\w+)"
    assert {name: re.findall(enabled, it) for name, it in metas.items() if "Plugin" in it} == {
        "Plugins/windows-x64/playsense.dll": [("Editor", "x86_64"), ("Win64", "x86_64")],
        "Plugins/macos/libplaysense.dylib": [("Editor", "AnyCPU"), ("OSXUniversal", "AnyCPU")],
        "Plugins/linux-x64/libplaysense.so": [("Editor", "x86_64"), ("Linux64", "x86_64")],
        "Plugins/linux-arm64/libplaysense.so": [],
        "Plugins/android-arm64/libplaysense.so": [("Android", "ARM64")],
        "Plugins/ios-arm64/libplaysense.a": [("iOS", "ARM64")],
    }
    assert json.loads((package / "package.json").read_bytes())["name"] == "com.playsense.core"
    assert "MIT License" in (package / "LICENSE.md").read_text()


def test_the_library_for_macos_holds_both_cpus(package):
    universal = (package / "Plugins/macos/libplaysense.dylib").read_bytes()
    assert struct.unpack_from(">2I", universal) == (0xCAFEBABE, 2)
    for cpu, _, start, size, alignment in struct.iter_unpack(">5I", universal[8:48]):
        assert universal[start : start + size] == struct.pack("<3I", 0xFEEDFACF, cpu, 0)
        assert start % 2**alignment == 0
