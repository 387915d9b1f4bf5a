"""A database and exports that b4eea03 wrote open whole. Its own readings are kept beside them."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
import sqlalchemy as sa

import playsense
from playsense.groups import classes, players, progress, tokens
from playsense.profiles.events import EVENTS
from playsense.profiles.store import Store
from playsense.profiles.stored_matches import stored_matches
from playsense.service.open_matches import OpenMatches
from playsense.storage import migrations

RELEASED = Path(__file__).parents[1] / "released"


def read(name):
    return json.loads((RELEASED / name).read_bytes())


CONTENTS = read("database-contents.json")


def copy_rows(file, url):
    """Put the file's rows into a PostgreSQL database of the same revision."""
    source = sa.create_engine(f"sqlite:///{file}")
    target = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    tables = sa.MetaData()
    with source.connect() as reading, target.begin() as writing:
        migrations.upgrade(writing, "0002")
        tables.reflect(writing, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            writing.execute(table.insert(), reading.execute(table.select()).mappings().all())
        writing.exec_driver_sql("SELECT setval('profiles_id_seq', max(id)) FROM profiles")
    source.dispose(), target.dispose()


@pytest.fixture
def released(location, tmp_path):
    file = shutil.copy(RELEASED / "database.sqlite", tmp_path / "profiles.db")
    if location.startswith("postgresql"):
        copy_rows(file, location)
    with Store(location) as store:
        yield store


def check_record(store, game, player):
    expected = CONTENTS["records"][player][game]
    profile, curve = store.profile(game, player), store.curve(game, player)
    assert (profile.events, profile.taste.turns) == (expected["events"], expected["turns"])
    assert [point.result for point in curve] == expected["results"]
    if expected["favourite"]:
        assert profile.taste.recommend() == expected["favourite"]
    if curve:  # today's models rate the same evidence, so a rating may move a little
        rating, low, high = expected["rating"]
        assert low < curve[-1].rating.elo < high
        if game != "connect-four":  # whose scale is remade for another opponent; see below
            assert curve[-1].rating.elo == pytest.approx(rating, abs=(high - low) / 5)


def test_stored_board_matches_get_the_same_rating_on_the_released_scale(released):
    states = json.loads(gzip.decompress((RELEASED / "saved.json.gz").read_bytes()))
    skill = playsense.Skill(
        playsense.Calibration.from_json(states["calibration/connect-four"]["state"])
    )
    for player, match in stored_matches(released, "connect-four"):
        if player == "007":
            skill.record(match)
    expected = CONTENTS["records"]["007"]["connect-four"]["rating"]
    assert list(vars(skill.rating()).values()) == pytest.approx(expected, abs=1)


def test_every_record_opens_and_can_be_added_to(released):
    for player, games in CONTENTS["records"].items():
        assert released.games(player) == {game: it["events"] for game, it in games.items()}
        for game in games:
            check_record(released, game, player)
    assert released.profile("arena", "007").habits
    assert released.record("duel", "007", {"type": "finish", "result": 1})[0].matches == 4
    released.record("quiz", "q1", {"type": "result", "level": 3, "result": 1})
    assert len(released.curve("quiz", "q1")) == 13


def test_classes_goals_targets_and_links_are_kept(released):
    assert classes.class_ids(released) == ["levels", "spring"]
    spring = progress.overview(released, "spring")
    assert (spring.plan.game, spring.plan.goal) == ("connect-four", "70%:easy")
    assert [(it.player, it.name, it.group, it.target, it.matches) for it in spring.learners] == [
        ("9", "", "", None, 0),
        ("8", "Learner Two", "B", 0.5, 0),
        ("007", "Zoë Łąka", "A", 0.75, 2),
    ]
    assert [released.target(it) for it in ("007", "8", "9")] == [0.75, 0.5, None]
    assert progress.overview(released, "levels").learners[0].progress == "mastered"
    for player, token in CONTENTS["tokens"].items():
        assert tokens.token_owner(released, token) == player


def test_an_open_match_goes_on(released):
    game, matches = playsense.game("connect-four"), OpenMatches(released)
    found = matches.find(game, "8", CONTENTS["open_match"]["id"])
    assert found.match.board.moves == CONTENTS["open_match"]["moves"]
    while not found.match.over:
        found = matches.play(game, "8", found.id, len(found.played), found.match.legal_moves()[0])
    assert len(released.curve("connect-four", "8")) == 1


def test_an_export_of_one_game_is_imported(store):
    assert players.import_player(store, read("export-profile.json")) == 2
    check_record(store, "connect-four", "007")


def test_an_export_of_a_player_is_imported(store):
    document = read("export-player.json")
    events = [event for record in document["records"] for event in record["events"]]
    assert {event["type"] for event in events} == set(EVENTS) - {
        "resign",
        "leave",
        "attempt",
        "pick",
    }
    assert players.import_player(store, document) == len(events)
    for game in CONTENTS["records"]["007"]:
        check_record(store, game, "007")
    [learner] = classes.read_class(store, "spring")[1]
    assert (learner.player, learner.name, learner.group) == ("007", "Zoë Łąka", "A")


def test_an_export_adds_nothing_to_the_database_that_it_came_from(released):
    assert players.import_player(released, read("export-player.json")) == 0
