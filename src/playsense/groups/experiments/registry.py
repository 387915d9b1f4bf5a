"""The experiments that a database holds."""

import secrets
from dataclasses import dataclass

import sqlalchemy as sa

from playsense.groups.experiments.design import Design
from playsense.profiles.store import Store
from playsense.storage.errors import ConflictError, NotFoundError
from playsense.storage.schema import experiments, participants


@dataclass(frozen=True)
class Experiment:
    design: Design
    code: str
    """The secret part of its link."""
    ended: bool


def stored_experiments(store: Store) -> dict[str, Experiment]:
    with store.database.reading() as connection:
        rows = connection.execute(sa.select(experiments).order_by(experiments.c.id))
        return {
            it.id: Experiment(Design.model_validate(it.design), it.code, it.ended) for it in rows
        }


def stored_experiment(store: Store, name: str) -> Experiment:
    known = stored_experiments(store)
    if name not in known:
        there = f"There are {', '.join(known)}." if known else "None has been run on this database."
        raise NotFoundError(f"There is no experiment {name!r}. {there}")
    return known[name]


def register(store: Store, design: Design) -> Experiment:
    """Store a new experiment, or go on with the one of this name. Its wording may change."""
    row = {
        "id": design.name,
        "design": design.model_dump(mode="json", exclude_unset=True),
        "code": secrets.token_hex(12),
        "seed": secrets.token_hex(16),
        "dealt": 0,
    }
    with store.database.writing() as connection:
        claim = store.database.upsert(experiments, ["id"], ["id"]).returning(experiments)
        stored = connection.execute(claim, row).one()
        if stored.ended:
            raise ConflictError(f"The experiment {design.name} has ended. Give it a new name.")
        joined = sa.exists().where(participants.c.experiment == design.name)
        changed = design.differences_from(Design.model_validate(stored.design))
        if changed and connection.scalar(sa.select(joined)):
            raise ConflictError(
                f"Players have joined {design.name}, so its {changed[0]} cannot change. "
                "Put that back, or give the experiment a new name."
            )
        connection.execute(
            experiments.update().filter_by(id=design.name).values(design=row["design"])
        )
    return Experiment(design, stored.code, ended=False)


def end_experiment(store: Store, name: str) -> None:
    """Let its players play on their own terms again, and read their whole records."""
    stored_experiment(store, name)
    with store.database.writing() as connection:
        connection.execute(experiments.update().filter_by(id=name).values(ended=True))
