"""The learners of one class, and which of them a roster means."""

import re
from collections.abc import Sequence

import sqlalchemy as sa

from playsense.groups.learners import Learner, Row, name_digest, plain_letters
from playsense.storage.schema import enrolments


class Member(Learner):
    roster_id: str
    """The id that the roster gave. `player` differs once a later learner has taken it."""
    earlier_groups: list[tuple[str, str]]
    """Each group that they have left, and when."""

    def group_at(self, time: str) -> str:
        return next((group for group, until in self.earlier_groups if time < until), self.group)


def members_of(connection: sa.Connection, class_id: str) -> list[Member]:
    rows = connection.execute(sa.select(enrolments).where(enrolments.c.class_id == class_id))
    return sorted(
        map(member_of, rows), key=lambda it: (alphabetical(it.name or it.player), it.player)
    )


def alphabetical(name: str) -> str:
    """A key that puts Álvarez among the As, and 2 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), plain_letters(name))


def member_of(row: Row) -> Member:
    return Member(
        player=row.player,
        name=row.name,
        group=row.group_name,
        roster_id=row.roster_id,
        earlier_groups=row.earlier_groups,
    )


def matched(members: list[Member], roster: Sequence[Learner]) -> list[Learner]:
    """Let an old roster still name its own learners, after their ids have gone to others."""
    players = {it.roster_id: it.player for it in members} | {it.player: it.player for it in members}
    return [it.model_copy(update={"player": players.get(it.player, it.player)}) for it in roster]


def with_zeros_restored(members: list[Member], roster: Sequence[Learner]) -> list[Learner]:
    """A spreadsheet saves 007 as 7. Such ids are the members', if half of their names agree."""
    listed, taken = {it.player for it in roster}, {it.roster_id for it in members}
    unlisted: dict[str, list[Member]] = {}
    for member in members:
        if member.roster_id.isdecimal() and not listed & {member.roster_id, member.player}:
            unlisted.setdefault(member.roster_id.lstrip("0"), []).append(member)
    pairs = [
        (it, alike[0])
        for it in roster
        if it.player not in taken and len(alike := unlisted.pop(it.player.lstrip("0"), [])) == 1
    ]
    agreeing = sum(
        not (it.name and member.name) or name_digest(it.name) == name_digest(member.name)
        for it, member in pairs
    )
    ids = {it.player: member.player for it, member in pairs if 2 * agreeing >= len(pairs)}
    return [it.model_copy(update={"player": ids.get(it.player, it.player)}) for it in roster]
