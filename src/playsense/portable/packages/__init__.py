"""What a build leaves in its folder: a module for each target, with `write(out, libraries)`."""

from importlib.metadata import distribution


def licence() -> str:
    return distribution("playsense").read_text("licenses/LICENSE") or ""
