"""Give the events that a learner sends a set of ids of their own."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("events", sa.Column("sender", sa.Text, nullable=False, server_default="game"))
    op.drop_index("one_event", "events")
    key = sa.text("(CAST(profile_id AS TEXT) || ':' || sender || ':' || event_id)")
    op.create_index("one_event", "events", [key], unique=True)
