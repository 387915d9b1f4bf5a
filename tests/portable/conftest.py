import pytest

from playsense.portable.libraries import make_libraries
from playsense.portable.platforms import NATIVE, this_platform
from tests.portable import cases
from tests.portable.native import Library


@pytest.fixture(scope="session")
def library_for():
    """Build and open this machine's library, with only the classes of one set of cases."""

    def build(name):
        module, platform = cases.module_of(name), NATIVE[this_platform()]
        game = getattr(module, "GAME", "")
        (folder,) = make_libraries([platform], module.CLASSES, game, print)
        return Library(folder / platform.library)

    return build
