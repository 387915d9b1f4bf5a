"""Tells one game's rules from another's, so that no calibration is used for the wrong game."""

import hashlib
import inspect
from pathlib import Path


def fingerprint_of(name: str, rule: object, first_position: object) -> str:
    """Built-in games go by name. A user's changes with its first position and its source file."""
    module = inspect.getmodule(rule)
    if module is not None and module.__name__.startswith("playsense."):
        return name
    path = getattr(module, "__file__", None)
    source = Path(path).read_bytes() if path and Path(path).is_file() else b""
    return f"{name}-{hashlib.sha256(source + repr(first_position).encode()).hexdigest()[:12]}"
