"""Make the first tables. A released revision is never edited."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _required(kind: type[sa.types.TypeEngine], names: str) -> list[sa.Column]:  # type: ignore[type-arg]
    return [sa.Column(name, kind, nullable=False) for name in names.split()]


def _owner() -> sa.Column[int]:
    owner = sa.ForeignKey("profiles.id", ondelete="CASCADE")
    return sa.Column("profile_id", _Id, owner, autoincrement=False, nullable=False)


def upgrade() -> None:
    op.create_table(
        "profiles",
        sa.Column("id", _Id, primary_key=True),
        *_required(sa.Text, "player game"),
        *_required(sa.Integer, "events saved"),
        sa.UniqueConstraint("player", "game", name="one_profile"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "events",
        _owner(),
        *_required(sa.Integer, "seq"),
        *_required(sa.Text, "event_id at type content answer"),
        sa.PrimaryKeyConstraint("profile_id", "seq"),
    )
    key = sa.text("(CAST(profile_id AS TEXT) || ':' || event_id)")
    op.create_index("one_event", "events", [key], unique=True)
    op.create_table(
        "snapshots",
        _owner(),
        *_required(sa.Text, "model"),
        sa.Column("calibration", sa.Text),
        *_required(sa.LargeBinary, "state"),
        sa.PrimaryKeyConstraint("profile_id"),
    )
    op.create_table(
        "ratings",
        _owner(),
        *_required(sa.Integer, "seq"),
        *_required(sa.Text, "at unit model"),
        *_required(sa.Double, "result target rating low high"),
        sa.Column("calibration", sa.Text),
        sa.PrimaryKeyConstraint("profile_id", "seq"),
    )
    op.create_table(
        "classes",
        *_required(sa.Text, "id game"),
        sa.Column("goal", sa.Text),
        *_required(sa.JSON, "targets"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "learners",
        *_required(sa.Text, "player class_id name group_name"),
        sa.PrimaryKeyConstraint("player"),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], ondelete="CASCADE"),
    )
    op.create_index("learners_by_class", "learners", ["class_id"])
    op.create_table(
        "tokens",
        *_required(sa.Text, "player digest"),
        sa.PrimaryKeyConstraint("player"),
        sa.UniqueConstraint("digest", name="one_token"),
    )
    op.create_table(
        "open_matches",
        *_required(sa.Text, "player game id first opponent moves"),
        sa.PrimaryKeyConstraint("player", "game"),
    )
