"""The libraries that cannot be run here. They hold no model, so that they are quick to make."""

import re
import struct

import pytest

from playsense.portable.libraries import make_libraries
from playsense.portable.platforms import NATIVE
from tests.portable.typed import run

# What begins a Mach-O file for arm64, and the command in it that names a system.
HEADER = re.escape(struct.pack("<II", 0xFEEDFACF, 0x0100000C))
BUILD_VERSION, MACOS, IOS = 0x32, 1, 2


def library_of(name, scratch):
    (folder,) = make_libraries([NATIVE[name]], [], "", scratch, print)
    return folder / NATIVE[name].library


def test_the_android_library_suits_its_loader(program, tmp_path):
    headers = run(program("readelf"), "--all", "--wide", library_of("android-arm64", tmp_path))
    assert "AArch64" in headers
    assert set(re.findall(r"NEEDED.*\[(.*)\]", headers)) - {"libm.so"} == {"libc.so"}
    assert set(re.findall(r"^ +LOAD .* (\w+)$", headers, re.M)) == {"0x4000"}
    assert re.search(r"GLOBAL +DEFAULT +\d+ playsense_taste_new", headers)


@pytest.mark.parametrize(("name", "system"), [("macos-arm64", MACOS), ("ios-arm64", IOS)])
def test_all_code_for_apple_is_marked_with_its_system(name, system, tmp_path):
    library, systems = library_of(name, tmp_path).read_bytes(), []
    starts = [it.start() for it in re.finditer(HEADER, library)]
    for start in starts:
        at = start + 32
        for _ in range(*struct.unpack_from("<I", library, start + 16)):
            command, size, first = struct.unpack_from("<3I", library, at)
            systems += [first] * (command == BUILD_VERSION)
            at += size
    assert starts
    assert systems == [system] * len(starts)
    assert b"_playsense_taste_new\0" in library
