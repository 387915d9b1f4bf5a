"""One header, and a folder with each platform's library."""

import shutil
from pathlib import Path

from playsense.portable.libraries import SOURCES
from playsense.portable.packages import licence
from playsense.portable.platforms import Platform

_IMPORT_LIBRARY = "playsense.lib"


def write(out: Path, libraries: dict[Platform, Path]) -> None:
    shutil.copyfile(SOURCES / "c" / "playsense.h", out / "playsense.h")
    (out / "LICENSE").write_text(licence(), encoding="utf-8")
    for platform, folder in libraries.items():
        (out / platform.name).mkdir()
        for name in [platform.library, *[_IMPORT_LIBRARY] * (platform.system == "windows")]:
            shutil.copyfile(folder / name, out / platform.name / name)
