import json
import os

import pytest

from playsense.errors import InputError
from playsense.saving import Saveable, replacing


class Tally(Saveable):
    FORMAT = "tally"

    def __init__(self, count):
        self.count = count

    def _state(self):
        return {"count": self.count}

    @classmethod
    def _restore(cls, state):
        return cls(float(state["count"]))


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    target = tmp_path / "new" / "table.csv.gz"
    with replacing(target) as draft:
        assert draft.suffixes == [".csv", ".gz"]  # some writers pick the format by it
        draft.write_text("whole")
        assert not target.exists()
    assert contents(target.parent) == {"table.csv.gz": "whole"}


@pytest.mark.parametrize("interruption", [RuntimeError, KeyboardInterrupt])
def test_an_interrupted_write_keeps_the_earlier_file(tmp_path, interruption):
    (tmp_path / "a.txt").write_text("earlier")
    with pytest.raises(interruption), replacing(tmp_path / "a.txt") as draft:
        draft.write_text("half")
        raise interruption
    assert contents(tmp_path) == {"a.txt": "earlier"}


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").write_text("earlier")
    with pytest.raises(InputError, match=r"Cannot write .*tally\.json"):
        Tally(1).save(tmp_path / "file" / "tally.json")
    assert contents(tmp_path) == {"file": "earlier"}


def test_state_comes_back_exactly_and_carries_its_version(tmp_path):
    path = tmp_path / "tally.json"
    Tally(0.1 + 0.2).save(path)
    assert Tally.load(path).count == 0.1 + 0.2
    assert json.loads(path.read_text()) == {
        "format": "playsense.tally",
        "version": 1,
        "count": 0.1 + 0.2,
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_a_windows_editor_saved_loads(tmp_path, encoding):
    path = tmp_path / "tally.json"
    path.write_text(json.dumps(Tally(3).to_json(), indent=1), encoding, newline="\r\n")
    assert Tally.load(path).count == 3


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"format": "playsense.tally", "version": 2, "count": 1}', "Upgrade playsense"),
        ('{"format": "playsense.taste", "version": 1}', "not a saved tally"),
        ('{"format": "playsense.tally", "version": 1}', "lacks 'count'"),
        ('{"format": "playsense.tally", "version": 1, "count": []}', "cannot be used"),
        ("[]", "not a saved tally"),
        ("", "not valid JSON.*line 1"),
        ('{"format":\n', "line 2"),
        pytest.param("[" * 100_000, "recursion", id="deep"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, complaint):
    path = tmp_path / "tally.json"
    path.write_text(text)
    with pytest.raises(InputError, match=rf"tally\.json: .*{complaint}"):
        Tally.load(path)


def test_a_missing_file_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.json"):
        Tally.load(tmp_path / "gone.json")


class Tallies(Saveable):
    """The third version of `Tally`: the count was renamed, and then became a list."""

    FORMAT = "tally"
    MIGRATIONS = (
        lambda state: state | {"total": state["count"]},
        lambda state: state | {"totals": [state["total"]]},
    )

    def __init__(self, totals):
        self.totals = totals

    def _state(self):
        return {"totals": self.totals}

    @classmethod
    def _restore(cls, state):
        return cls(state["totals"])


@pytest.mark.parametrize(
    "saved",
    [{"version": 1, "count": 4}, {"version": 2.0, "total": 4}, {"version": 3, "totals": [4]}],
)
def test_every_earlier_version_is_migrated(saved):
    current = Tallies.from_json({"format": "playsense.tally", **saved}).to_json()
    assert current == {"format": "playsense.tally", "version": 3, "totals": [4]}


@pytest.mark.parametrize(
    ("saved", "complaint"),
    [({"version": 1}, "lacks 'count'"), ({"version": 0}, "damaged"), ({}, "damaged")],
)
def test_damage_to_an_earlier_version_is_not_blamed_on_playsense(saved, complaint):
    with pytest.raises(InputError, match=complaint):
        Tallies.from_json({"format": "playsense.tally", **saved})


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_saving_follows_a_link_and_keeps_a_private_file_private(tmp_path):
    real, link = tmp_path / "synced" / "tally.json", tmp_path / "tally.json"
    Tally(1).save(real)
    real.chmod(0o600)
    link.symlink_to(real)
    Tally(2).save(link)
    assert link.is_symlink()
    assert Tally.load(real).count == 2
    assert real.stat().st_mode & 0o777 == 0o600
