import re

import pytest

from playsense import InputError
from playsense.story import WORLDS, Story, load_world

STATION = WORLDS["station"].read_text(encoding="utf-8")


def test_the_two_worlds_share_no_kind():
    town, station = load_world("town"), load_world("station")
    assert town.kinds == ("look", "talk", "touch", "read", "eat")
    assert town.missing_kinds == ("read", "eat")
    assert {len(kind.distractions) for kind in town.file.kinds.values()} == {20}
    assert station.missing_kinds == ("grow", "play")
    assert not set(town.kinds) & set(station.kinds)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('start = "Hub"', 'start = "hub"', "start: there is no room 'hub'; did you mean 'Hub'?"),
        ('start = "Hub"', "", "start: this is required"),
        ('start = "Hub"', "start = Hub", "not valid TOML: Invalid value (at line 8"),
        ('start = "Hub"', 'start = "Hub"\nversion = 2', "version: "),
        ('talking = "chat"', "", "talking: this world needs it"),
        ('north = "Bridge"', 'north = "Brig"', "rooms.Hub.exits.north: there is no room 'Brig'"),
        ("[rooms.Dock]\ntext", "[rooms.Dock]\ntxt", "rooms.Dock.txt: there is no such setting"),
        ('key = "passcard"', 'key = "card"', "doors.hatch.key: there is no item 'card'"),
        ('["Bridge", "Mast"]', '["Dock", "Mast"]', "doors.hatch.between: no exit joins"),
        ('kind = "repair"', 'kind = "mend"', 'things."coolant pump".kind: there is no kind'),
        ('needs = ["coil"]', 'needs = ["coils"]', "things.beacon.needs: there is no item, door"),
        ('sets = ["traded"]', 'sets = ["traded", "coil"]', "ladle.sets: 'coil' is an item"),
        ("offers.ladle]", "offers.spoon]", "people.cook.offers: there is no item 'spoon'"),
        ('gives = ["passcard"]', "", "items.passcard: it has no room, and nothing gives"),
        ('"bonsai"', '"Ladle"', "distractions.Ladle: the name is taken by items.ladle"),
        ('"bonsai"', '"=bonsai"', '"=bonsai": a name is up to 80 letters'),
        ("Mostly dinner.", "\\u001b[2J", "text cannot hold control characters"),
        ('do = "scan crates"', 'do = "scan crate"', "quest[2].do: there is no command"),
        ('do = "take coil"', 'do = "take coil"\nroom = "Dock"', "quest[3].room: 'take coil' is"),
        ('until = "hatch"', 'until = "open"', "quest[6].until: there is no"),
        (', west = "Dock"', "", "quest[4]: no way leads there from 'Hub'"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(tmp_path, old, new, message):
    assert old in STATION
    path = tmp_path / "mine.toml"
    path.write_text(STATION.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.toml: .*{re.escape(message)}"):
        load_world(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (STATION.encode("utf-16"), "save the file as UTF-8"),
        (b"#" * 5_000_000, "at most 4,000,000 bytes"),
        (b"a = " + b"[" * 100_000, "not valid TOML"),
        (b"", "title: this is required"),
        (b"\n" + b"a." * 20_000 + b"a = 1", "line 2: a key can have at most 8 parts"),
        (b"[" + b"'a' . \"#\"." * 20_000 + b"a]", "line 1: a key can have at most 8 parts"),
        (b'a = """\n\n"""\nversion = ' + b"9" * 5000, "line 4: a number or a key can have"),
        (b"version = 0x" + b"f_f" * 5000, "line 1: a number or a key can have"),
        (b"[a.b.c.d]\n" * 60_000, "at most 200,000 tables"),
    ],
    ids=["utf-16", "huge", "deep", "empty", "dotted", "quoted", "digits", "hex", "tables"],
)
def test_a_file_that_is_no_world_is_refused(tmp_path, content, message):
    (tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_world(tmp_path / "bad.toml")


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_and_digits_in_text_are_only_text(tmp_path, quote):
    text = "Wait" + ". " * 20 + "7" * 300
    source = re.sub("(?m)^title = .*", f"title = {quote}{text}{quote} # {text}", STATION)
    (tmp_path / "w.toml").write_text(source, encoding="utf-8")
    assert load_world(tmp_path / "w.toml").file.title == text


def test_a_missing_file_lists_the_built_in_worlds():
    with pytest.raises(InputError, match="station, town"):
        load_world("twon")


def test_a_file_saved_on_windows_is_the_same_world(tmp_path):
    (tmp_path / "w.toml").write_text(STATION, encoding="utf-8-sig", newline="\r\n")
    assert load_world(tmp_path / "w.toml").file == load_world("station").file


def test_a_key_to_two_doors_is_kept(tmp_path):
    second = '[doors.grille]\nbetween = ["Hub", "Hold"]\nkey = "passcard"\ntext = "Clang."'
    text = STATION.replace("[items.passcard]", f'{second}\n[items.passcard]\nroom = "Hub"')
    (tmp_path / "w.toml").write_text(text, encoding="utf-8")
    story = Story(tmp_path / "w.toml", "none")
    for typed in ["take passcard", "unlock grille", "north", "unlock hatch", "up"]:
        story.play(typed)
    assert (story.room, story.carrying) == ("Mast", ("passcard",))
