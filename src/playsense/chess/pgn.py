"""Reads PGN files as sites and chess programs export them."""

import gzip
import io
import logging
import re
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.pgn
from bs4.dammit import UnicodeDammit

from playsense.chess.rules import Move, checked_fen, numbered
from playsense.errors import InputError
from playsense.matches.game import NoRecordingsError, Recording
from playsense.rules import LONGEST_GAME
from playsense.saving import FilePath
from playsense.tables.reading import MAX_FILE_BYTES

_TAG = re.compile(r'\s*\[\w+\s+"')
_FIRST_MOVE = re.compile(r"\s*1\s*\.\s*[A-Za-h][a-h1-8]")
_ENDED = re.compile(r"(?:1-0|0-1|1/2-1/2|\*)\s*$")
_ASIDES = re.compile(r"\{[^}]*\}?|;.*|^\s*[\[%].*", re.MULTILINE)
# Some versions of python-chess pass over a letter that they do not know, and read Sf3 as f3.
_UNKNOWN_PIECE = re.compile(r"\b(?![PNBRQKa-h])[^\W\d]{1,2}[a-h][1-8]")
_PLAIN = str.maketrans("♔♕♖♗♘♚♛♜♝♞–", "KQRBNKQRBN-") | {ord("½"): "1/2"}
_STANDARD = "", "?", "standard", "chess", "classical", "normal", "from position"
_RESULTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}
_MOST_NAMED = 20  # skipped games


@dataclass(frozen=True)
class GameRecord:
    """What a chess `Recording` holds as its moves."""

    fen: str
    moves: Sequence[int]


def read_pgn(paths: Sequence[FilePath]) -> list[Recording]:
    """Return the games, in time order if all are dated. Any that is skipped is named in the log."""
    dated, skipped = [], []
    for path in paths:
        texts = list(_split(_text_of(path)))
        if not texts:
            raise NoRecordingsError(f"{path} holds no games in PGN.")
        for number, text in enumerate(texts, 1):
            reader = _Reader()
            try:
                dated.append(
                    reader.read(
                        text, f"{Path(path).name if len(paths) < 2 else path} game {number}"
                    )
                )
            except ValueError as error:
                sides = " - ".join(reader.tags.get(side) or "?" for side in ("white", "black"))
                skipped.append(f"{path}, game {number} ({sides!r:.80}): {error}")
    if not dated:
        raise InputError(f"No game can be rated. {' '.join(skipped[:3])}")
    for reason in skipped[:_MOST_NAMED]:
        logging.getLogger("playsense").warning("Skipped %s", reason)
    if len(skipped) > _MOST_NAMED:
        logging.getLogger("playsense").warning("Skipped %d more.", len(skipped) - _MOST_NAMED)
    if all(when for when, _ in dated):  # sites export the newest game first
        dated.sort(key=lambda game: game[0])
    return [recording for _, recording in dated]


def _text_of(path: FilePath) -> str:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if content.startswith(b"\x1f\x8b") and len(content) <= MAX_FILE_BYTES:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"Cannot read {path}: {getattr(error, 'strerror', 0) or error}."
        ) from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} holds over {MAX_FILE_BYTES // 10**6} MB. Split it.")
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return unicodedata.normalize("NFC", (text or "").replace("\ufeff", "")) if content else ""


def _split(text: str) -> Iterator[str]:
    """Yield each game. python-chess goes by empty lines, which people add and leave out freely."""
    game: list[str] = []
    for line in filter(str.strip, text.splitlines()):
        if _TAG.match(line):
            begins = not (game and _TAG.match(game[-1]))
        else:
            begins = bool(_FIRST_MOVE.match(line) and (not game or _ENDED.search(game[-1])))
        if begins and game:
            yield "\n".join(game)
            game = []
        if (begins or game) and not line.startswith(("%", ";")):
            game.append(line if _TAG.match(line) else line.translate(_PLAIN))
    if game:
        yield "\n".join(game)


class _Reader(chess.pgn.BaseVisitor[bool]):
    """Keeps one game's tags and main line."""

    def __init__(self) -> None:
        self.tags: dict[str, str] = {}
        self._moves: list[int] = []
        self._board, self._san, self._result = chess.Board(), "", "*"

    def read(self, text: str, place: str) -> tuple[list[int], Recording]:
        """Return when the game was played, and the game. A side with no name gets its place."""
        try:
            chess.pgn.read_game(io.StringIO(text), Visitor=lambda: self)
        finally:  # such a letter is also the cause of any move that seemed illegal
            if unknown := _UNKNOWN_PIECE.search(_ASIDES.sub(" ", text)):
                raise InputError(f"{unknown[0]} does not name its piece as K, Q, R, B or N.")
        if not 0 < len(self._moves) < LONGEST_GAME:
            raise InputError(f"it has {len(self._moves) or 'no'} moves.")
        tags = self.tags
        white, black = (
            tags[side] if tags.get(side, "").strip("?") else f"{place} {side.title()}"
            for side in ("white", "black")
        )
        white_elo, black_elo = (
            float(elo) if re.fullmatch("[1-9][0-9]{2,3}", elo := tags.get(tag, "")) else None
            for tag in ("whiteelo", "blackelo")
        )
        result = _RESULTS.get(tags.get("result", "").translate(_PLAIN), _RESULTS.get(self._result))
        if self._board.is_checkmate():
            result = float(self._board.turn == chess.BLACK)
        record = GameRecord(self._fen, self._moves)
        return self._when(), Recording((white, black), record, result, (white_elo, black_elo))

    def _when(self) -> list[int]:
        date = self.tags.get("utcdate") or self.tags.get("date", "")
        time = self.tags.get("utctime") or self.tags.get("time") or self.tags.get("endtime", "")
        dated = re.fullmatch(r"\d{4}\D\d\d?\D\d\d?", date)
        return list(map(int, re.findall(r"\d{1,4}", f"{date} {time}"))) if dated else []

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        self.tags[tagname.lower()] = " ".join(tagvalue.split())

    def end_headers(self) -> None:
        if (variant := self.tags.get("variant", "")).lower() not in _STANDARD:
            raise InputError(f"it is {variant!r:.40}, not standard chess.")
        self._fen = checked_fen(self.tags["fen"]) if self.tags.get("fen") else chess.STARTING_FEN

    def begin_variation(self) -> chess.pgn.SkipType:
        return chess.pgn.SKIP

    def begin_parse_san(self, board: chess.Board, san: str) -> None:
        self._board, self._san = board, san

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        if not move:
            self.handle_error(ValueError())
        self._moves.append(Move.of(move))

    def visit_result(self, result: str) -> None:
        self._result = result

    def handle_error(self, error: Exception) -> None:
        raise InputError(f"{numbered(self._board, self._san)} is not a legal move.") from error

    def result(self) -> bool:
        return True
