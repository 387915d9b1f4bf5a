"""The questions that follow a match, and a participant's answers."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import sqlalchemy as sa

from playsense.errors import InputError
from playsense.groups.experiments.design import Question
from playsense.groups.experiments.matches import trial_rows
from playsense.groups.experiments.participants import Participant
from playsense.profiles.store import Store
from playsense.storage.errors import NotFoundError
from playsense.storage.schema import profiles, trials

Answers: TypeAlias = dict[str, int | str | None]


@dataclass(frozen=True)
class Progress:
    """How far a participant has come. It is the same in every arm."""

    title: str
    by_link: bool
    matches: int
    """Those played to the end."""
    matches_wanted: int | None
    turns_a_match: int | None
    questions: dict[str, Question]
    """About the latest match, until they are answered."""
    thanks: str | None
    """Set once the last match has been played."""


def progress_of(store: Store, participant: Participant) -> Progress:
    design = participant.design
    with store.database.reading() as connection:
        latest = _end_of_match(connection, participant, participant.matches)
    return Progress(
        title=design.title,
        by_link=design.by_link,
        matches=participant.matches,
        matches_wanted=participant.matches_wanted,
        turns_a_match=design.turns if design.kind == "story" else None,
        questions=design.questions if latest and latest.answers is None else {},
        thanks=design.thanks if participant.done else None,
    )


def keep_answers(store: Store, participant: Participant, match: int, answers: Answers) -> None:
    """`match` counts those played to the end, from 1. The first answers to it stand."""
    given = {name: it for name, it in answers.items() if it not in (None, "")}
    for name, answer in given.items():
        _check(participant.design.questions, name, answer)
    with store.database.writing() as connection:
        if (row := _end_of_match(connection, participant, match)) is None:
            raise NotFoundError(f"This player has not finished match {match}.")
        unanswered = trials.update().where(trials.c.answers.is_(None))
        own = unanswered.filter_by(profile_id=row.profile_id, seq=row.seq)
        connection.execute(own.values(answers=given))


def _check(questions: dict[str, Question], name: str, answer: object) -> None:
    if name not in questions:
        raise InputError(f"There is no question {name!r}. There are: {', '.join(questions)}.")
    scale = questions[name].scale
    if not (answer in range(1, scale + 1) if scale else isinstance(answer, str)):
        wanted = f"a whole number from 1 to {scale}" if scale else "text"
        raise InputError(f"The answer to {name} is {wanted}, not {answer!r:.80}.")


def _end_of_match(
    connection: sa.Connection, participant: Participant, match: int
) -> sa.Row[*tuple[Any, ...]] | None:
    if not 1 <= match <= participant.matches:
        return None
    design = participant.design
    query = trial_rows(design).where(profiles.c.player == participant.player, trials.c.finished)
    return connection.execute(query.offset(match * design.trials_a_match - 1).limit(1)).first()
