import dataclasses
import random
import sqlite3
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

import playsense
from playsense import InputError
from playsense.groups import classes, players, tokens
from playsense.matches.calibrations import calibration_path, find_calibration
from playsense.profiles import loading, transfer, writing
from playsense.profiles.playing import StoredTaste, keep_match, opponent_for
from playsense.profiles.profile import Profile
from playsense.profiles.store import Store, new_event
from playsense.profiles.writing import SNAPSHOT_EVERY, Entry
from playsense.search.search import Search
from playsense.storage import migrations, schema
from playsense.storage.errors import ConflictError, NotAllowedError, StorageError
from playsense.story import Story
from playsense.story.managers import TasteManager
from tests.profiles.exports import exported_player, exported_profile

KINDS = ["look", "talk", "read", "eat"]


def choice(event_id, chosen="talk", offered=KINDS):
    return {"type": "choice", "event_id": str(event_id), "offered": offered, "chosen": chosen}


def varied_events(count, seed=0):
    """Every type that a game can send, with a match left open at the end."""
    draw = random.Random(seed)
    events = [{"type": "levels", "levels": ["easy", "hard"], "target": 0.7}]
    for turn in range(count):
        offered = draw.sample(KINDS, 2)
        events.append({"type": "probe", "offered": offered, "kinds": KINDS})
        events.append({"type": "choice", "offered": offered, "chosen": draw.choice(offered)})
        if turn % 17 == 16:
            events.append({"type": "finish", "result": draw.choice([0, 1])})
            events.append({"type": "result", "level": "easy", "result": draw.choice([0, 1])})
        events.append({"type": "move", "scores": {kind: draw.uniform(-1, 1) for kind in KINDS}})
    return [new_event(**event, event_id=f"e{at}") for at, event in enumerate(events)]


def everything(store):
    with store.database.reading() as connection:
        tables = schema.metadata.sorted_tables
        return {table.name: connection.execute(table.select()).all() for table in tables}


def play(store, name, player, matches=1, **options):
    opponent = opponent_for(store, playsense.game(name, **options), player, simulations=30, seed=1)
    for match in playsense.spar(opponent, "random", matches, seed=1):
        keep_match(store, player, opponent, match.report(review=False))
    return opponent


def test_the_stored_taste_is_the_librarys(store):
    turns = [(KINDS[:3], KINDS[turn % 3 // 2]) for turn in range(100)]
    for number, (offered, chosen) in enumerate(turns):
        store.record("town", "p", choice(number, chosen, offered))
    taste = playsense.Taste()
    taste.observe_many(turns)
    assert store.profile("town", "p").taste.estimate() == taste.estimate()
    assert store.profile("town", "other").events == store.profile("other", "p").events == 0


def test_a_retry_counts_once_and_gets_the_first_answer(store, location):
    events = varied_events(20)
    first = store.record("g", "p", *events)
    with Store(location) as other:
        again = other.record("g", "p", *events)
    assert again == [answer.model_copy(update={"duplicate": True}) for answer in first]
    assert store.profile("g", "p").events == len(events)
    twice = store.record("g", "p", choice("new"), choice("new"))
    assert [answer.duplicate for answer in twice] == [False, True]


def test_the_same_id_with_other_content_is_refused(store):
    store.record("g", "p", choice(1))
    with pytest.raises(ConflictError, match="'1' is taken"):
        store.record("g", "p", choice(1, "read"))
    assert not store.record("g", "q", choice(1, "read"))[0].duplicate


def test_a_learners_ids_are_their_own_also_after_an_import(store):
    def learners(event):
        return store.writer.write([[Entry("g", "p", new_event(**event), "learner")]])[0]

    learners(choice(1, "read"))
    assert not store.record("g", "p", choice(1))[0].duplicate
    exported = exported_player(store, "p")
    store.delete("p")
    assert players.import_player(store, exported) == 2
    assert (
        learners(choice(1, "read"))[0].duplicate and store.record("g", "p", choice(1))[0].duplicate
    )
    assert isinstance(learners(choice(1)), ConflictError)


def test_a_learner_starts_only_so_many_games_even_in_one_commit(store):
    def start(*games):
        batches = [[Entry(f"g{it}", "p", new_event(**choice(1)), "learner")] for it in games]
        return [isinstance(outcome, NotAllowedError) for outcome in store.writer.write(batches)]

    assert not any(start(*range(2, writing.LEARNERS_GAMES)))
    assert start("a", "b", "c", 2) == [False, False, True, False]
    store.record("gc", "p", choice(1))
    assert start("c", "d") == [False, True]
    assert len(store.games("p")) == writing.LEARNERS_GAMES + 1


def test_a_bad_batch_changes_nothing_and_spares_the_others_in_its_commit(store):
    def batch(player, *events):
        return [Entry("g", player, new_event(**event)) for event in events]

    bad = batch("p", choice(2, "eat")) + batch("new", choice(1), choice(2, "unoffered"))
    before, refused, after = store.writer.write([batch("p", choice(1)), bad, batch("p", choice(3))])
    assert "Event 3 of 3" in str(refused) and len(before) == len(after) == 1
    store.record("g", "p", *(choice(f"more{number}") for number in range(SNAPSHOT_EVERY)))
    assert store.profile("g", "p").state() == store.profile("g", "p", replay=True).state()
    assert store.profile("g", "p").events == 2 + SNAPSHOT_EVERY
    assert store.games("new") == {}


def test_snapshots_and_forgetting_change_no_answer(store):
    events = varied_events(40)
    at_once = store.record("g", "p", *events)
    whole = store.profile("g", "p").state()
    store.delete("p")
    store.loader.cache.most_bytes = 0
    assert [store.record("g", "p", event)[0] for event in events] == at_once
    state = store.profile("g", "p").state()
    assert state == store.profile("g", "p", replay=True).state()
    assert state == whole | {"levels_at": state["levels_at"]}  # the two were played at other times


def test_a_long_history_loads_from_its_snapshot(store, monkeypatch):
    store.loader.cache.most_bytes = 0
    for start in range(0, 1000, 50):
        store.record("g", "p", *map(choice, range(start, start + 50)))
    read, recorded = [], loading.recorded
    monkeypatch.setattr(loading, "recorded", lambda row: read.append(row) or recorded(row))
    assert store.profile("g", "p").taste.turns == 1000
    assert len(read) < SNAPSHOT_EVERY


def test_reads_change_nothing(store):
    store.record("g", "p", *varied_events(20))
    before = everything(store)
    store.profile("g", "p").taste.observe(KINDS, "eat")
    store.profile("g", "stranger"), store.curve("g", "p"), exported_player(store, "p")
    assert everything(store) == before


def test_a_profile_in_memory_is_read_as_a_copy_and_only_while_it_is_true(store, location):
    store.record("g", "p", *varied_events(20))
    true, curve = store.profile("g", "p", replay=True).state(), store.curve("g", "p")
    store.curve("g", "p").clear()
    assert store.curve("g", "p") == curve != []
    copy = store.profile("g", "p")
    for event in varied_events(20, seed=1):
        copy.apply(event, "now")
    assert store.profile("g", "p").state() == true != copy.state()
    with Store(location) as other:
        other.record("g", "p", {"type": "finish", "result": 1})
        assert store.curve("g", "p")[:-1] == curve
        assert store.profile("g", "p").state() == other.profile("g", "p").state() != true


def test_reads_among_writes_see_only_whole_commits(store):
    def read():
        seen = [store.profile("g", "p") for _ in range(100)]
        return {(it.events % 2, it.events - it.taste.turns) for it in seen}

    with ThreadPoolExecutor(2) as threads:
        reading = [threads.submit(read) for _ in range(2)]
        for number in range(50):
            store.record("g", "p", choice(number), choice(-1 - number))
    assert [it.result() for it in reading] == [{(0, 0)}] * 2
    assert store.profile("g", "p").state() == store.profile("g", "p", replay=True).state()


def test_writers_to_one_player_give_the_model_that_the_record_replays_to(store, location):
    def write(worker):
        with Store(location) as own:
            for number in range(40):
                own.record("g", "p", choice(f"{worker}-{number}", KINDS[worker]), choice(number))

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(write, range(3)))
    assert store.profile("g", "p").events == 4 * 40
    assert store.profile("g", "p").state() == store.profile("g", "p", replay=True).state()


def test_a_player_deleted_elsewhere_starts_afresh(store, location):
    store.record("g", "p", choice(1, "eat"))
    with Store(location) as other:
        other.delete("p")
        other.record("g", "p", choice(1, "look"))
    store.record("g", "p", *(choice(f"x{number}", None) for number in range(SNAPSHOT_EVERY)))
    assert store.profile("g", "p").state() == store.profile("g", "p", replay=True).state()


def test_matches_are_kept_with_habits_and_replay_without_a_search(store, monkeypatch):
    opponent = play(store, "arena", "p", 2, seconds=3)
    monkeypatch.setattr(Search, "decide", None)
    again = opponent_for(store, opponent.game, "p")
    assert again.skill.to_json() == opponent.skill.to_json()
    assert opponent.habits.any() and (again.habits == opponent.habits).all()
    [name] = store.games("p")
    assert name != "arena"  # as its rounds are shorter
    assert store.profile(name, "p", replay=True).skill.rating() == opponent.rating
    assert exported_profile(store, name, "p")["events"][0]["decisions"]


def test_a_new_calibration_rates_the_record_again(store, location, tmp_path, monkeypatch):
    game = play(store, "connect-four", "p", 2).game
    old, calibration = store.curve("connect-four", "p"), find_calibration(game)
    monkeypatch.setenv("PLAYSENSE_HOME", str(tmp_path))
    raised = {name: elo + 300 for name, elo in calibration.bots.items()}
    dataclasses.replace(calibration, bots=raised).save(calibration_path(game.fingerprint))
    with Store(location) as later:
        new = later.curve("connect-four", "p")
        assert new[-1].rating == later.profile("connect-four", "p").skill.rating() != old[-1].rating
        with monkeypatch.context() as patch:
            patch.setattr(loading, "whole_record", None)  # once is enough
            assert later.curve("connect-four", "p") == new
            assert later.profile("connect-four", "p").skill.rating() == new[-1].rating
        later.record("connect-four", "p", choice(1))
        stored = everything(later)
        versions = {row.calibration for row in stored["ratings"] + stored["snapshots"]}
        assert versions == {find_calibration(game).version} != {calibration.version}
        assert later.curve("connect-four", "p") == new


@pytest.mark.parametrize("change", [{"model": "older"}, {"state": b"damaged"}])
def test_a_useless_snapshot_is_replayed_past(store, change):
    store.loader.cache.most_bytes = 0
    store.record("g", "p", *varied_events(20))
    before = store.profile("g", "p").state()
    with store.database.writing() as connection:
        connection.execute(schema.snapshots.update().values(change))
    assert store.profile("g", "p").state() == before


def test_a_refusal_that_meets_a_useless_snapshot_spares_the_others_in_its_commit(store):
    store.record("g", "p", *varied_events(20))
    curve = store.curve("g", "p")
    with store.database.writing() as connection:
        connection.execute(schema.snapshots.update().values(model="older"))
    bad, good = (new_event(**choice(1, chosen)) for chosen in ("unoffered", "talk"))
    refused, taken = store.writer.write([[Entry("g", "p", bad)], [Entry("g", "other", good)]])
    assert isinstance(refused, InputError) and len(taken) == 1
    assert store.curve("g", "p") == curve


def test_a_story_goes_on_from_the_kept_taste(store):
    for _ in range(2):
        taste = StoredTaste.of(store, "town", "p")
        story = Story("town", TasteManager(("look", "talk", "touch", "read", "eat"), 0, taste))
        for _ in range(10):
            story.play(story.commands[0])
        taste.keep()
    assert taste.turns == 20
    assert store.profile("town", "p").taste.to_json() == taste.to_json()


def test_export_delete_and_import_give_the_player_back(store, monkeypatch):
    monkeypatch.setattr(transfer, "_EVENTS_A_PART", 7)
    store.record("g", "p", *varied_events(20))
    store.record("g", "q", choice(1))
    play(store, "connect-four", "p")
    classes.add_learners(store, "c", [classes.Learner(player="p", name="Zoë", group="A")])
    token = tokens.issue_tokens(store, ["p"])["p"]
    exported = exported_player(store, "p")
    states = {game: store.profile(game, "p").state() for game in store.games("p")}
    curve = store.curve("connect-four", "p")

    assert store.delete("p") and not store.delete("p")
    left = {name: len(rows) for name, rows in everything(store).items() if rows}
    assert left == {"profiles": 1, "events": 1, "classes": 1}
    assert tokens.token_owner(store, token) is None

    assert players.import_player(store, exported) == sum(it["events"] for it in states.values())
    assert players.import_player(store, exported) == 0
    assert exported_player(store, "p") == exported
    assert {game: store.profile(game, "p").state() for game in states} == states
    assert store.curve("connect-four", "p") == curve


def test_an_export_takes_less_memory_than_its_size(store, tmp_path):
    store.record("g", "p", *map(choice, range(5000)))
    exported_player(store, "nobody")
    with (path := tmp_path / "p.json").open("wb") as file:
        tracemalloc.start()
        try:
            assert players.export_player(store, "p", file) == 5000
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert peak < path.stat().st_size


def test_an_import_that_is_damaged_or_has_gone_another_way_changes_nothing(store, monkeypatch):
    monkeypatch.setattr(transfer, "_EVENTS_A_PART", 1)
    store.record("g", "p", choice(1), choice(2))
    document = exported_profile(store, "g", "p")
    store.delete("p")
    store.record("g", "p", choice(1), choice("other"))
    before = everything(store)
    with pytest.raises(ConflictError, match="different record"):
        players.import_player(store, document)
    with pytest.raises(InputError, match="version 2"):
        players.import_player(store, document | {"version": 2})
    document["events"][1]["chosen"] = "unoffered"
    with pytest.raises(InputError, match="In g, counting from event 2"):
        players.import_player(store, document | {"player": "q"})
    with pytest.raises(InputError, match="Event 1 of g"):
        players.import_player(store, document | {"events": [None]})
    document["events"][1]["offered"] = 7
    with pytest.raises(InputError, match="Event 2 of g: offered"):
        players.import_player(store, document | {"player": "q"})
    assert everything(store) == before


def test_an_export_in_the_first_format_opens(store):
    stamp = {"at": "2027-01-02T09:00:00.000+00:00"}
    rated = {"rating": {"elo": 1, "low": 0, "high": 2}, "summary": "", "matches": 1, "model": "m"}
    played = {"evidence": {"result": 1, "strength": 0.3}, "target": 0.5}
    events = [
        choice(1) | stamp | {"answer": {"shift": None}},
        {"type": "match", "event_id": "2", "answer": rated | {"calibration": None}}
        | played
        | stamp,
    ]
    header = {"format": "playsense.profile", "version": 1, "game": "g", "player": "p"}
    assert players.import_player(store, header | {"events": events}) == 2
    assert store.profile("g", "p").skill.rating().elo > 1500


def test_an_empty_name_of_a_game_erases_nothing(store):
    store.record("g", "p", choice(1))
    with pytest.raises(InputError, match="An id is text"):
        store.delete("p", "")
    assert store.games("p") == {"g": 1}


def test_deleted_bytes_leave_the_sqlite_files(tmp_path):
    with Store(tmp_path / "p.db") as store:
        store.record("g", "a-secret-id", choice(1, "a-secret-kind", ["a-secret-kind"]))
        assert any(b"a-secret" in file.read_bytes() for file in tmp_path.iterdir())
        store.delete("a-secret-id")
        assert not any(b"a-secret" in file.read_bytes() for file in tmp_path.iterdir())


def test_commits_wait_for_the_disk(store):
    sqlite = store.database.is_sqlite
    with store.database.writing() as connection:
        asked = "PRAGMA synchronous" if sqlite else "SHOW synchronous_commit"
        assert connection.exec_driver_sql(asked).scalar() == (2 if sqlite else "on")


@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_the_migrations_make_the_schema(store):
    from alembic.autogenerate import compare_metadata
    from alembic.migration import MigrationContext

    with store.database.reading() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), schema.metadata)
    assert [it for it in differences if "one_event" not in str(it)] == []  # it cannot read that one


def test_a_database_in_the_first_format_is_brought_up_to_date(location):
    engine = sa.create_engine(location.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        migrations.upgrade(connection, "0001")
        connection.exec_driver_sql("INSERT INTO profiles VALUES (1, 'p', 'g', 1, 0)")
        row = """1, 1, '1', '2027-01-02T09:00:00Z', 'choice', '{"offered": ["a"]}', '{}'"""
        connection.exec_driver_sql(f"INSERT INTO events VALUES ({row})")
    engine.dispose()
    with Store(location) as store:
        assert store.record("g", "p", choice(1, None, ["a"]))[0].duplicate
        with store.database.writing() as connection:
            migrations.upgrade(connection, "head")
            head = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    assert head == migrations.REVISIONS[-1]


def test_a_newer_database_is_refused(store, location):
    store.record("g", "p", choice(1))
    with store.database.writing() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    before = everything(store)
    with pytest.raises(StorageError, match="format 9999, from a newer playsense"):
        Store(location)
    assert everything(store) == before


def test_a_file_that_is_not_ours_is_left_byte_for_byte(tmp_path):
    newer, text = tmp_path / "newer.db", tmp_path / "notes.txt"
    connection = sqlite3.connect(newer)
    connection.executescript("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    connection.close()
    text.write_text("Not a database. " * 100)
    for path in newer, text:
        before = path.read_bytes()
        with pytest.raises(StorageError, match=path.name):
            Store(path)
        assert path.read_bytes() == before


def test_a_file_is_named_as_it_is_spelt(tmp_path):
    with Store(tmp_path / "Zoë (1).db") as store:
        assert store.database.name == str(tmp_path / "Zoë (1).db")


@pytest.mark.parametrize(("user", "query"), [("nobody:hush@", ""), ("nobody@", "&password=hush")])
def test_a_refused_connection_does_not_show_the_password(new_postgres_database, user, query):
    missing = new_postgres_database().replace("tester@", user) + query
    with pytest.raises(StorageError, match="does not exist") as refusal:
        Store(missing)
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize(
    ("player", "event", "message"),
    [
        ("a/b", choice(1), "no slash"),
        ("a\0", choice(1), "control character"),
        ("a\x9b", choice(1), "control character"),
        pytest.param("\u095b" * 128, choice(1), "1 to 128", id="doubles when normalised"),
        ("p", {"type": "unknown"}, "type is one of"),
        ("p", choice(1) | {"choosen": "x"}, "choosen"),
        ("p", {"type": "finish", "result": 1}, "No such match"),
        ("p", {"type": "finish", "result": 3}, "result: Input should be less"),
        ("p", {"type": "result", "level": "easy", "result": 1}, "Name the difficulty levels"),
        ("p", {"type": "levels", "levels": {"easiest": 0, "hardest": 0.5}}, "not whole"),
    ],
)
def test_bad_events_are_explained(tmp_path, player, event, message):
    with Store(tmp_path / "p.db") as store, pytest.raises(InputError, match=message):
        store.record("g", player, event)


@pytest.mark.parametrize("fault", [{"chosen": 2}, {"forced": [0]}, {"values": [0.0, 7.0]}])
def test_a_match_whose_review_makes_no_sense_is_refused(store, fault):
    turn = {"chosen": 1, "values": [0.0, 0.5], "second_opinion": [0.0, 0.5], "forced": [0, 0]}
    match = {"type": "match", "target": 0.5, "evidence": {"result": 1, "turns": [turn]}}
    store.record("connect-four", "p", match)
    with pytest.raises(InputError, match=r"evidence: turns\.0"):
        store.record(
            "connect-four", "p", match | {"evidence": {"result": 1, "turns": [turn | fault]}}
        )
    assert store.profile("connect-four", "p").skill.matches == 1


@pytest.mark.parametrize("other", ["q", "p"])
def test_others_write_while_a_large_batch_is_worked_out(store, monkeypatch, other):
    apply, interruptions = Profile.apply, [choice("between")]

    def interrupted(profile, *arguments):
        if interruptions:
            store.record("g", other, interruptions.pop())  # it would time out behind a lock
        return apply(profile, *arguments)

    monkeypatch.setattr(Profile, "apply", interrupted)
    answers = store.writer.write_large([Entry("g", "p", new_event(**choice(n))) for n in range(70)])
    assert len(answers) == 70 and store.games("p") == {"g": 70 + (other == "p")}
    assert store.profile("g", "p").state() == store.profile("g", "p", replay=True).state()
    refused = store.writer.write_large([Entry("new", "p", new_event(**choice(1, "unoffered")))])
    assert isinstance(refused, InputError) and len(everything(store)["profiles"]) == len(
        {"p", other}
    )


@pytest.mark.parametrize("game", [None, "town"])
def test_a_story_under_way_does_not_bring_an_erased_player_back(store, game):
    taste = StoredTaste.of(store, "town", "p")
    store.delete("p", game)
    taste.observe(KINDS, "eat")
    with pytest.raises(InputError, match="erased"):
        taste.keep()
    assert everything(store)["profiles"] == []
