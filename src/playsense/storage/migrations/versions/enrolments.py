"""Let a player be in several classes, remember who has left one, and note matches that are left."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _texts(names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names.split()]


def _flag(name: str, default: sa.ColumnElement[bool]) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=default)


def upgrade() -> None:
    op.add_column("profiles", _flag("reserved", sa.false()))
    op.add_column("ratings", sa.Column("scale", sa.Integer, nullable=False, server_default="0"))
    op.add_column("ratings", _flag("descending", sa.false()))
    op.add_column("ratings", _flag("was_left", sa.false()))
    op.add_column("ratings", _flag("counted", sa.true()))
    with op.batch_alter_table("ratings") as ratings:
        ratings.alter_column("result", nullable=True)
    op.add_column("open_matches", sa.Column("board", sa.Text))
    op.add_column("open_matches", sa.Column("profile_id", _Id))
    op.add_column("open_matches", sa.Column("ending", sa.Text))
    op.add_column("open_matches", sa.Column("expires", sa.Text))
    expires = (datetime.now(UTC) + timedelta(days=7)).isoformat(timespec="seconds")
    op.execute(sa.text("UPDATE open_matches SET expires = :at").bindparams(at=expires))
    _move_learners()
    _add_experiments()
    op.create_table(
        "stories",
        *_texts("player game version"),
        sa.Column("state", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("player", "game"),
    )
    op.create_table(
        "contents",
        *_texts("game aimed_at"),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("fitted_events", sa.BigInteger, nullable=False),
        sa.Column("uploaded", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("game"),
    )


def _add_experiments() -> None:
    op.create_table(
        "experiments",
        *_texts("id code seed"),
        sa.Column("design", sa.JSON, nullable=False),
        sa.Column("dealt", sa.Integer, nullable=False),
        _flag("ended", sa.false()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "participants",
        *_texts("player experiment game joined"),
        sa.Column("arms", sa.JSON, nullable=False),
        _flag("consented", sa.false()),
        sa.PrimaryKeyConstraint("player", "experiment"),
        sa.ForeignKeyConstraint(["experiment"], ["experiments.id"]),
    )
    op.create_table(
        "trials",
        sa.Column("profile_id", _Id, nullable=False),
        sa.Column("seq", sa.Integer, nullable=False),
        *_texts("experiment arm"),
        _flag("finished", sa.false()),
        sa.Column("answers", sa.JSON),
        sa.Column("recording", sa.Text),
        sa.PrimaryKeyConstraint("profile_id", "seq"),
        sa.ForeignKeyConstraint(["profile_id"], ["profiles.id"], ondelete="CASCADE"),
    )


def _move_learners() -> None:
    op.create_table(
        "enrolments",
        *_texts("class_id player roster_id name group_name joined"),
        sa.Column("earlier_groups", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("class_id", "player"),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], ondelete="CASCADE"),
    )
    op.create_index("enrolments_by_player", "enrolments", ["player"])
    op.execute(
        "INSERT INTO enrolments "
        "SELECT class_id, player, player, name, group_name, '', '[]' FROM learners"
    )
    # The classes that were deleted have left only their learners' tokens behind.
    op.create_table(
        "former_learners", *_texts("player class_id name_digest"), sa.PrimaryKeyConstraint("player")
    )
    op.execute(
        "INSERT INTO former_learners SELECT player, '', '' FROM tokens "
        "WHERE player NOT IN (SELECT player FROM learners)"
    )
    assignments = op.create_table(
        "assignments",
        *_texts("player"),
        sa.Column("target", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("player"),
    )
    members = sa.text(
        "SELECT player, group_name, targets FROM learners JOIN classes ON class_id = id"
    ).columns(targets=sa.JSON)
    op.bulk_insert(
        assignments,
        [
            {"player": player, "target": targets[group]}
            for player, group, targets in op.get_bind().execute(members)
            if group in targets
        ],
    )
    op.drop_table("learners")
