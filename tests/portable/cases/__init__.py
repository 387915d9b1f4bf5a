"""One set of recorded cases for every language.

Each module has `record(recording)`, and `PACKED`, which gives the dtype of each key of a save that
holds base 64.
"""

import functools
import importlib
import pkgutil

from tests.portable.recording import Recording

NAMES = [module.name for module in pkgutil.iter_modules(__path__)]


def module_of(name):
    return importlib.import_module(f"{__name__}.{name}")


@functools.cache
def steps_of(name):
    module_of(name).record(recording := Recording())
    return recording.steps
