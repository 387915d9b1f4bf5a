"""Users' text on a terminal."""


def plain(name: str) -> str:
    """Keep a user's text from steering the terminal."""
    return name if name.isprintable() else repr(name)
