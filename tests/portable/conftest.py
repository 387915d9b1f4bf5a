import functools

import pytest
from filelock import FileLock

from playsense.portable.platforms import NATIVE
from tests.portable.native import Library, this_platform
from tests.portable.web import Node


@pytest.fixture(scope="session")
def built(cli, tmp_path_factory):
    """Give the folder that `playsense build` writes, with every model and Connect Four."""

    @functools.cache
    def build(target, platform=None):
        out = tmp_path_factory.mktemp(target)
        platforms = [] if target == "web" else ["--platform", platform or this_platform()]
        # Builds share a cache, so a worker that waits its turn repeats no work.
        with FileLock(tmp_path_factory.getbasetemp().parent / "build.lock"):
            cli("build", target, "--out", out, "--game", "connect-four", *platforms, timeout=900)
        return out

    return build


@pytest.fixture(scope="session")
def library(built):
    (path,) = built("c").rglob(NATIVE[this_platform()].library)
    return Library(path)


@pytest.fixture(scope="session")
def node(program, built):
    return Node(program("node"), built("web"))
