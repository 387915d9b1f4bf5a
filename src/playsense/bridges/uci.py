"""The even opponent as a chess engine, which speaks the Universal Chess Interface."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import chess

from playsense.chess.engine import running_engine
from playsense.chess.game import ChessGame
from playsense.chess.hosted import HostedMatches
from playsense.chess.rules import checked_fen
from playsense.errors import InputError, PlaysenseError
from playsense.matches.opponent import Opponent
from playsense.matches.report import Report
from playsense.profiles.fields import checked_name
from playsense.profiles.playing import keep_match, opponent_for
from playsense.profiles.store import Store

_LONGEST_THOUGHT, _SHORTEST_THOUGHT = 3.0, 0.001  # seconds
_MOVES_TO_PLAN_FOR = 40
_OVERHEAD = 0.02  # seconds a move, for all but the search
_ANALYSIS_DEPTH = 12


class UciEngine:
    """Each game goes on its player's record. `say` sends the chess program a line."""

    def __init__(
        self,
        store: Store,
        say: Callable[[str], object],
        *,
        player: str,
        target: float = 0.5,
        engine: str | None = None,
        seed: int | None = None,
    ) -> None:
        self._store, self._say, self._engine, self._seed = store, say, engine, seed
        self._player, self._target = checked_name(player), target
        self._matches = HostedMatches(engine, self._new_opponent, self._keep)
        self._board: chess.Board | None = chess.Board()
        self._held: str | None = None
        self._warm = False

    def run(self, lines: Iterable[str]) -> None:
        """Obey commands until `quit`. As the protocol asks, unknown words are passed over."""
        commands: dict[str, Callable[[str], None]] = {
            "uci": self._introduce,
            "isready": self._get_ready,
            "setoption": self._set_option,
            "ucinewgame": lambda _: self._matches.finish(),
            "position": self._set_position,
            "go": self._go,
            "stop": self._release,
            "ponderhit": self._release,
        }
        command = re.compile(rf"(?<!\S)({'|'.join(commands)}|quit)(?!\S)(.*)")
        try:
            for found in filter(None, map(command.search, lines)):
                if found[1] == "quit":
                    break
                try:
                    commands[found[1]](" ".join(found[2].split()))
                except InputError as error:
                    self._tell(f"Error: {error}")
                    if found[1] == "go":
                        self._say("bestmove 0000")
        except PlaysenseError as error:
            self._tell(f"Error: {error}")
            raise
        except KeyboardInterrupt:
            pass
        self._matches.finish()

    def _introduce(self, _: str) -> None:
        self._say("id name playsense")
        self._say("id author the playsense authors")
        self._say(f"option name Player type string default {self._player}")
        self._say(f"option name Target type spin default {100 * self._target:.0f} min 1 max 99")
        self._say("uciok")

    def _get_ready(self, _: str) -> None:
        """Load all that a move needs now, before the clock runs."""
        if not self._warm:
            self._warm = True
            for strength in 0.0, 0.5:
                game = ChessGame(self._engine)
                Opponent(game, strength=strength).new_match("opponent").reply()
            self._store.profile("chess", self._player)
        self._say("readyok")

    def _set_option(self, words: str) -> None:
        name, _, value = words.removeprefix("name ").partition(" value ")
        if name.lower() == "player" and (player := checked_name(value)) != self._player:
            self._matches.finish()
            self._player = player
        elif name.lower() == "target":
            if not re.fullmatch("0?[1-9]|[1-9][0-9]", value):
                raise InputError(f"Target is your score in percent, from 1 to 99, not {value!r}.")
            self._target = int(value) / 100

    def _set_position(self, words: str) -> None:
        self._board = None
        start, _, moves = (part.strip() for part in words.partition("moves"))
        fen = chess.STARTING_FEN if start == "startpos" else checked_fen(start.removeprefix("fen "))
        board = chess.Board(fen)
        for name in moves.split():
            try:
                if not board.push_uci(name):
                    raise ValueError(name)
            except ValueError as error:
                raise InputError(f"{name!r:.20} is not a legal move in {board.fen()}.") from error
        self._board = board

    def _go(self, words: str) -> None:
        board = self._board
        if board is None or not any(board.legal_moves):
            raise InputError("There is no position with a legal move.")
        if re.search(r"\b(infinite|ponder)\b", words):  # analysis, which is no part of a match
            best = running_engine(self._engine).scores(f"fen {board.fen()}", 1, _ANALYSIS_DEPTH)
            self._held = next(iter(best))
            return
        self._say(f"bestmove {self._matches.reply(board, thinking_time(words, board.turn))}")
        self._matches.finish_if_over()

    def _release(self, _: str) -> None:
        if self._held is not None:
            self._say(f"bestmove {self._held}")
            self._held = None

    def _new_opponent(self, game: ChessGame) -> Opponent[Any]:
        return opponent_for(self._store, game, self._player, target=self._target, seed=self._seed)

    def _keep(self, opponent: Opponent[Any], report: Report) -> None:
        keep_match(self._store, self._player, opponent, report)
        self._tell(f"{self._player}: {report.summary}")

    def _tell(self, text: str) -> None:
        self._say(f"info string {' '.join(text.split())}")


def thinking_time(go: str, side: chess.Color) -> float:
    """Return the seconds that a search may take, from the words of a `go` command."""
    given = {name: int(number) for name, number in re.findall(r"([a-z]+) (-?\d{1,12})", go)}
    colour, seconds = "w" if side == chess.WHITE else "b", _LONGEST_THOUGHT
    if "movetime" in given:
        seconds = min(seconds, given["movetime"] / 1000 - _OVERHEAD)
    if f"{colour}time" in given:
        left, increment = given[f"{colour}time"] / 1000, given.get(f"{colour}inc", 0) / 1000
        moves = max(given.get("movestogo", _MOVES_TO_PLAN_FOR), 1)
        seconds = min(seconds, min(left / moves + increment / 2, left / 4) - _OVERHEAD)
    return max(seconds, _SHORTEST_THOUGHT)
