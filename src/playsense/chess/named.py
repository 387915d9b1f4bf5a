"""Opens chess by name. This module loads without python-chess, so that it can ask for it."""

from typing import Any

from playsense.errors import import_extra
from playsense.matches.catalogue import refuse_options
from playsense.turns.game import TurnGame


def chess(detail: str, **options: Any) -> TurnGame:
    import_extra("chess", "chess")
    from playsense.chess.game import ChessGame

    known = {name: options.pop(name) for name in ("engine", "fen", "draws") if name in options}
    refuse_options("chess", options)
    return ChessGame(**known)
