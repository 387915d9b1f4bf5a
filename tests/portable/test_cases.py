import pytest

from tests.portable import cases
from tests.portable.recording import check


@pytest.mark.parametrize("name", cases.NAMES)
def test_the_native_library_agrees_with_python(library_for, name):
    steps = cases.steps_of(name)
    check(steps, map(library_for(name).run, steps), cases.module_of(name).PACKED)
