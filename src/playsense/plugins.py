"""Imports what a user names as `module:name`."""

import importlib
import sys
from pathlib import Path
from typing import Any

from playsense.errors import InputError


def import_named(text: str) -> object:
    """Import `module:name`, looking in the current folder too.

    This runs the module's code, so never pass it text from a network. An error in that code is
    the user's to see, and keeps its traceback.
    """
    module_name, _, name = (part.strip() for part in text.partition(":"))
    module_name = module_name.removesuffix(".py")
    if not all(part.isidentifier() for part in (*module_name.split("."), name)):
        raise InputError(f"Name your own code as module:name, not {text!r}.")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise
        raise InputError(f"Cannot import {module_name} for {text}: {error}.") from error
    if not hasattr(module, name):
        raise InputError(f"{getattr(module, '__file__', module_name)} has nothing named {name}.")
    return getattr(module, name)


def own_or_named(text: str) -> Any:
    """Import a user's `module:Class`. Any other text, such as `even` or `uct:100`, stays a name."""
    return import_named(text) if text.partition(":")[2].strip().isidentifier() else text
