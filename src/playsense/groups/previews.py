"""What importing a roster would do, worked out before anything is changed."""

from dataclasses import dataclass, field

from playsense.errors import InputError
from playsense.groups.classes import check_roster, matched_roster
from playsense.groups.learners import Learner, ReturningId
from playsense.groups.members import Member
from playsense.groups.roster import Columns, RosterFile
from playsense.profiles.store import Store


@dataclass(frozen=True)
class Change:
    player: str
    name: str
    group: str
    before: Learner | None
    """Null for someone who is new to the class."""


@dataclass(frozen=True)
class Preview:
    headings: list[str]
    columns: Columns
    """The headings that are read."""
    problem: str | None = None
    """Why the file cannot be imported with these columns."""
    added: list[Change] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    unchanged: int = 0
    absent: int = 0
    """Learners of the class who are not in the file. They stay."""
    left_out: int = 0
    """Rows of staff, of those who have withdrawn, and of a gradebook's points."""
    returning: list[ReturningId] = field(default_factory=list)


def preview_roster(store: Store, class_id: str, content: bytes, chosen: Columns) -> Preview:
    """Only a file that is no table at all is refused: other columns may mend any other fault."""
    file = RosterFile(content, chosen)
    try:
        listed = file.learners()
    except InputError as error:
        return Preview(file.headings, file.columns, str(error))
    members, roster = matched_roster(store, class_id, listed)
    by_id = {it.player: it for it in members}
    changes = [_change(it, by_id.get(it.player)) for it in roster]
    return Preview(
        file.headings,
        file.columns,
        added=[it for it in changes if it and not it.before],
        changed=[it for it in changes if it and it.before],
        unchanged=changes.count(None),
        absent=len(by_id.keys() - {it.player for it in roster}),
        left_out=file.left_out,
        returning=check_roster(store, class_id, listed),
    )


def _change(listed: Learner, member: Member | None) -> Change | None:
    before = member and Learner(player=member.player, name=member.name, group=member.group)
    after = before.model_copy(update=listed.model_dump(exclude_unset=True)) if before else listed
    return None if after == before else Change(after.player, after.name, after.group, before)
