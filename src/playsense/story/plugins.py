"""Finds the managers and players that are named on the command line."""

import inspect
from typing import Any

from playsense.errors import InputError
from playsense.plugins import own_or_named


def name_or_class(text: str, base: type) -> str | type[Any]:
    """Import `module:Class`, which runs its code; leave any other name as it is."""
    found = own_or_named(text)
    if isinstance(found, str) and found == text:
        return text
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"{text} is not a subclass of playsense.story.{base.__name__}.")
    if inspect.isabstract(found):
        raise InputError(f"{text} needs a method named choose.")
    return found
