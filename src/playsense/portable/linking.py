"""The commands with which zig makes each platform's library, with no SDK."""

import importlib.resources
from collections.abc import Sequence
from pathlib import Path

from playsense.portable.platforms import Platform

Command = list[object]

_FLAGS = {
    # The stack would otherwise take 16 MB of every page's memory.
    "web": ["-mexec-model=reactor", "-rdynamic", "-Wl,-z,stack-size=1048576"],
    "windows": ["-shared"],
    "macos": ["-shared", "-Wl,-install_name,@rpath/libplaysense.dylib"],
    "linux": ["-shared", "-fPIC", "-Wl,-soname,libplaysense.so", "-Wl,-z,defs"],
}
_ANDROID_STUBS = {
    "libc.so": """calloc clock free malloc memchr memcmp memcpy memmove memset realloc snprintf
        strchr strcmp strlen strtod time""",
    "libm.so": " ".join(
        f"{name} {name}f"
        for name in """acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1
        fmod frexp hypot ldexp lgamma log log10 log1p log2 pow sin sincos sinh sqrt tan tanh tgamma
        """.split()  # noqa: SIM905
    ),
}


def link_commands(
    platform: Platform,
    sources: Sequence[Path],
    classes: Sequence[Path],
    headers: Path,
    folder: Path,
) -> list[Command]:
    """They leave the library in `folder`."""
    cc: Command = ["cc", "-target", platform.zig_target, "-Os", "-s", "-fvisibility=hidden"]
    cc, library = [*cc, f"-I{headers}"], folder / platform.library
    if platform.system == "android":
        return _for_android(cc, [*sources, *classes], library)
    if platform.system == "ios":
        return _for_ios(cc, sources, classes, library)
    return [[*cc, *_FLAGS[platform.system], *sources, *classes, "-lm", "-o", library]]


def _for_android(cc: Command, inputs: Sequence[Path], library: Path) -> list[Command]:
    """zig lacks Android's C library, so we compile for musl, whose standard functions are alike.

    Stubs stand for the device's libraries. So a call to anything else fails here, and not there.
    """
    shared, commands = [*cc, "-shared", "-fPIC", "-nolibc", "-fno-builtin"], []
    for name, functions in _ANDROID_STUBS.items():
        stub = library.with_name(f"{name}.c")
        stub.write_text("".join(f"void {it}(void) {{}}\n" for it in functions.split()))
        named = ["-fvisibility=default", f"-Wl,-soname,{name}"]
        commands.append([*shared, *named, stub, "-o", library.with_name(name)])
    flags = [
        *_zig_headers("aarch64-linux-musl", "generic-musl"),
        "-mcpu=generic+reserve_x18",  # Android keeps this register for itself
        "-Wl,-z,max-page-size=16384",  # newer devices have pages of 16 kB
        *(f"-Wl,-soname,{library.name}", "-Wl,-z,defs"),
    ]
    stubs = map(library.with_name, _ANDROID_STUBS)
    return [*commands, [*shared, *flags, *inputs, *stubs, "-o", library]]


def _for_ios(
    cc: Command, sources: Sequence[Path], classes: Sequence[Path], library: Path
) -> list[Command]:
    """The library is static, so it is Xcode that links it to the system's."""
    objects = {source: library.with_name(f"{source.stem}.o") for source in sources}
    return [
        *([*cc, *_zig_headers("any-darwin-any"), "-c", it, "-o", objects[it]] for it in sources),
        ["ar", "rcs", "--format=darwin", library, *objects.values(), *classes],
    ]


def _zig_headers(*names: str) -> list[str]:
    return [f"-isystem{importlib.resources.files('ziglang')}/lib/libc/include/{it}" for it in names]
