"""The tables as they are now. Each change to them needs a revision in migrations/versions.

Whatever is about a player has a `player` column, or hangs from `profiles`. That is how erasing or
renaming a player finds it.
"""

import sqlalchemy as sa

metadata = sa.MetaData()

_Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def _owner() -> sa.Column[int]:
    owner = sa.ForeignKey("profiles.id", ondelete="CASCADE")
    return sa.Column("profile_id", _Id, owner, primary_key=True, autoincrement=False)


# An id is never used twice, so a worker's memory of a deleted profile cannot pass for a new one.
profiles = sa.Table(
    "profiles",
    metadata,
    sa.Column("id", _Id, primary_key=True),
    sa.Column("player", sa.Text, nullable=False),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("events", sa.Integer, nullable=False),
    sa.Column("saved", sa.Integer, nullable=False),  # the events that the snapshot covers
    _flag("reserved"),  # by a match or a story, so it stays even with no events
    sa.UniqueConstraint("player", "game", name="one_profile"),
    sqlite_autoincrement=True,
)

# The record. Rows are added, and go only with their profile.
events = sa.Table(
    "events",
    metadata,
    _owner(),
    sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("event_id", sa.Text, nullable=False),
    sa.Column("at", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("answer", sa.Text, nullable=False),
    sa.Column("sender", sa.Text, nullable=False, server_default="game"),
)

# As one value, the ids of many players' events can be looked up in one indexed query.
EVENT_KEY = sa.literal_column(
    "(CAST(profile_id AS TEXT) || ':' || sender || ':' || event_id)", sa.Text
)
sa.Index("one_event", EVENT_KEY, unique=True, _table=events)

# Snapshots and ratings follow from the record, and are made again when a version changes.
snapshots = sa.Table(
    "snapshots",
    metadata,
    _owner(),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("calibration", sa.Text),
    sa.Column("state", sa.LargeBinary, nullable=False),
)

ratings = sa.Table(
    "ratings",
    metadata,
    _owner(),
    sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("at", sa.Text, nullable=False),
    sa.Column("result", sa.Double),
    sa.Column("target", sa.Double, nullable=False),
    sa.Column("unit", sa.Text, nullable=False),
    sa.Column("rating", sa.Double, nullable=False),
    sa.Column("low", sa.Double, nullable=False),
    sa.Column("high", sa.Double, nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("calibration", sa.Text),
    sa.Column("scale", sa.Integer, nullable=False, server_default="0"),
    _flag("descending"),
    _flag("was_left"),
    sa.Column("counted", sa.Boolean, nullable=False, server_default=sa.true()),
)

# What has been set for a player, in place of what their game asks for.
assignments = sa.Table(
    "assignments",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("target", sa.Double, nullable=False),
)

# What a game has to offer. It is fitted to all players, and names none.
contents = sa.Table(
    "contents",
    metadata,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("settings", sa.JSON, nullable=False),
    sa.Column("aimed_at", sa.Text, nullable=False),  # when the target last changed
    sa.Column("content", sa.LargeBinary, nullable=False),
    sa.Column("fitted_events", sa.BigInteger, nullable=False),  # the game's, at the last refit
    sa.Column("uploaded", sa.JSON, nullable=False),  # by type, the rows behind the game's own fit
)

classes = sa.Table(
    "classes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("goal", sa.Text),
    sa.Column("targets", sa.JSON, nullable=False),
)

# `roster_id` differs from `player` once a later learner has taken the id.
enrolments = sa.Table(
    "enrolments",
    metadata,
    sa.Column(
        "class_id", sa.Text, sa.ForeignKey("classes.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("roster_id", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("group_name", sa.Text, nullable=False),
    sa.Column("joined", sa.Text, nullable=False),
    sa.Column("earlier_groups", sa.JSON, nullable=False),  # each with the time that it was left
    sa.Index("enrolments_by_player", "player"),
)

# Those who have left a class. The digest tells whether an id comes back under the same name.
former_learners = sa.Table(
    "former_learners",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("class_id", sa.Text, nullable=False),
    sa.Column("name_digest", sa.Text, nullable=False),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.UniqueConstraint("digest", name="one_token"),
)

open_matches = sa.Table(
    "open_matches",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("first", sa.Text, nullable=False),
    sa.Column("opponent", sa.Text, nullable=False),
    sa.Column("moves", sa.Text, nullable=False),
    sa.Column("board", sa.Text),  # both sides' moves, from the player's first move on
    sa.Column("profile_id", _Id),
    sa.Column("ending", sa.Text),  # "resign" or "leave", if it did not end by the rules
    sa.Column("expires", sa.Text),  # null once the match is on the record
)

# Where a player is in a text world, with the latest of its text and charts.
stories = sa.Table(
    "stories",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("version", sa.Text, nullable=False),  # new with each change, so a stale tab is known
    sa.Column("state", sa.JSON, nullable=False),
)

experiments = sa.Table(
    "experiments",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("design", sa.JSON, nullable=False),
    sa.Column("code", sa.Text, nullable=False),  # the secret part of its link
    sa.Column("seed", sa.Text, nullable=False),
    sa.Column("dealt", sa.Integer, nullable=False),  # the players so far, erased ones included
    _flag("ended"),
)

participants = sa.Table(
    "participants",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("experiment", sa.Text, sa.ForeignKey("experiments.id"), primary_key=True),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("arms", sa.JSON, nullable=False),  # in the order that they are played
    sa.Column("joined", sa.Text, nullable=False),
    _flag("consented"),
)

# Each match, or turn of a story, that counts for an experiment. `seq` is that of its event.
trials = sa.Table(
    "trials",
    metadata,
    _owner(),
    sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("experiment", sa.Text, nullable=False),
    sa.Column("arm", sa.Text, nullable=False),
    _flag("finished"),
    sa.Column("answers", sa.JSON(none_as_null=True)),
    sa.Column("recording", sa.Text),  # the decisions and the keys
)

PLAYER_TABLES = [table for table in metadata.sorted_tables if "player" in table.c]
