"""Rates the sides of recorded games that no adaptive opponent played in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from playsense.errors import InputError
from playsense.games.arena.arena import Arena, Round
from playsense.games.turns import Board, TurnGame
from playsense.matches.recorded import evidence_of_board, evidence_of_rounds
from playsense.matches.replays import KeyLog, read_key_log, replay
from playsense.parallel import spread
from playsense.saving import FilePath
from playsense.skill.calibration import Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating
from playsense.skill.tracker import Tracker
from playsense.tables import read_table

_BOARDS_A_JOB = 100  # fewer are rated sooner than a worker starts
_ROUNDS_A_JOB = 5


@dataclass(frozen=True)
class Recording:
    """A game that was played, already checked against the rules. It may be unfinished."""

    players: tuple[str, str]
    """Player 0, then player 1."""
    moves: list[int] | KeyLog


@dataclass(frozen=True)
class Rated:
    player: str
    rating: Rating
    games: int
    verdict: str
    """The rating in plain words."""


def read_recordings(game: Arena | TurnGame, path: FilePath) -> list[Recording]:
    """Read a key log for the arena, or a move list. A side with no name is FILE:1 or FILE:2."""
    unnamed = f"{path}:1", f"{path}:2"
    if isinstance(game, Arena):
        key_log = read_key_log(path)
        replay(game, key_log, str(path))
        return [Recording(unnamed, key_log)]
    table = read_table(path, ["moves"])
    if not len(table):
        raise InputError(f"{path} has no games.")
    names = [
        table.text(side) if table.has(side) else [""] * len(table) for side in ("first", "second")
    ]
    recordings = []
    for row, (first, second, listed) in enumerate(zip(*names, table.text("moves"), strict=True)):
        board, opener = Board(game), None
        for number, word in enumerate(re.findall(r"[^\s,;|]+", listed), 1):
            opener = board.mover if opener is None and board.mover in (0, 1) else opener
            try:
                board.play(int(word) if re.fullmatch(r"-?[0-9]{1,18}", word) else word)
            except InputError as error:
                raise table.error(
                    row, "moves", f"game {row + 1}, move {number}: {error}"
                ) from error
        players = first or unnamed[0], second or unnamed[1]
        recordings.append(Recording(players[::-1] if opener else players, board.moves))
    return recordings


def rate_recordings(
    game: Arena | TurnGame, recordings: Sequence[Recording], calibration: Calibration
) -> list[Rated]:
    """Rate every player, best first. Games are taken to be in time order."""
    if calibration.game != game.fingerprint:
        raise InputError(f"The calibration is for {calibration.game}, not {game.fingerprint}.")
    size = _ROUNDS_A_JOB if isinstance(game, Arena) else _BOARDS_A_JOB
    jobs = [(game, recordings[start : start + size]) for start in range(0, len(recordings), size)]
    reviews = [
        (list(map(calibration.graded, evidence)), finished)
        for batch in spread(_review, jobs, label="Reviewing")
        for evidence, finished in batch
    ]
    # A result tells little until the other side's strength is known, so the moves go first.
    trackers = _track(recordings, reviews, calibration, {})
    if calibration.counts_results:
        by_moves = {player: tracker.rating() for player, tracker in trackers.items()}
        trackers = _track(recordings, reviews, calibration, by_moves)
    games = Counter(player for recording in recordings for player in set(recording.players))
    rated = [
        Rated(player, tracker.rating(), games[player], tracker.verdict())
        for player, tracker in trackers.items()
    ]
    return sorted(rated, key=lambda row: -row.rating.elo)


def _review(job: tuple[Arena | TurnGame, Sequence[Recording]]) -> list[tuple[list[Evidence], bool]]:
    """Return each game's evidence, and whether the game was finished."""
    game, recordings = job
    reviews = []
    for recording in recordings:
        if isinstance(game, Arena):
            rounds: list[Round] = replay(game, recording.moves)  # type: ignore[arg-type]
            reviews.append((evidence_of_rounds(rounds), rounds[-1].over))
        else:
            board = Board(game)
            for move in recording.moves:
                board.play(move)  # type: ignore[arg-type]
            reviews.append((evidence_of_board(board), board.over))
    return reviews


def _track(
    recordings: Sequence[Recording],
    reviews: Sequence[tuple[list[Evidence], bool]],
    calibration: Calibration,
    known: dict[str, Rating],
) -> dict[str, Tracker]:
    trackers: dict[str, Tracker] = {}
    for recording, (evidence, finished) in zip(recordings, reviews, strict=True):
        for side, player in enumerate(recording.players):
            other = recording.players[1 - side]
            if player not in trackers:
                trackers[player] = Tracker(calibration)
            against = known.get(other) if finished and other != player else None
            trackers[player].record(evidence[side], against)
    return trackers
