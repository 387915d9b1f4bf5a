"""Finds the managers and players that are named on the command line."""

import importlib
import sys
from pathlib import Path
from typing import Any

from playsense.errors import InputError


def name_or_class(text: str, base: type) -> str | type[Any]:
    """Import `module:Class`, looking in the current folder too; leave any other name as it is.

    This runs the module's code, so never pass it text from a network.
    """
    module_name, colon, class_name = (part.strip() for part in text.partition(":"))
    if not colon:
        return module_name
    module_name = module_name.removesuffix(".py")
    if not all(part.isidentifier() for part in (*module_name.split("."), class_name)):
        raise InputError(f"Name a plug-in as module:Class, not {text!r}.")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        module = importlib.import_module(module_name)
    except (ImportError, SyntaxError) as error:
        raise InputError(f"Cannot import {module_name} for {text}: {error}.") from error
    found = getattr(module, class_name, None)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(
            f"{module.__file__} has no subclass of playsense.story.{base.__name__} "
            f"named {class_name}."
        )
    if getattr(found, "__abstractmethods__", None):
        raise InputError(f"{text} needs a method named choose.")
    return found
