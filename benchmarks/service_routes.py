"""Every route and socket, beside the same work through the library, at two sizes.

Times are CPU times, of the server or of this process, so they leave out the wait for the disk.
Cold is a route's first call, about a player whom the server has not loaded. Warm is the median of
the calls after it. The library's figure is warm, and uses the same database. A match's moves come
through the library before each `finish`, so the server has to load that player each time.
"""

import asyncio
import io
import json
import random
import statistics
from collections import defaultdict
from time import perf_counter, process_time

from service_harness import Client, options, serve
from websockets.asyncio.client import connect

import playsense
from playsense.groups import classes, progress, sheets, tokens
from playsense.groups.coaching import learner_detail
from playsense.groups.experiments.design import Design
from playsense.groups.experiments.matches import read_players
from playsense.groups.experiments.participants import Experiments
from playsense.groups.experiments.registry import stored_experiments
from playsense.groups.experiments.results import results_of
from playsense.groups.experiments.tables import small_tables
from playsense.groups.experiments.trials import on_arms_terms
from playsense.groups.learners import Learner
from playsense.groups.plans import Plan, PlanChange, game_options
from playsense.groups.players import export_player, import_player
from playsense.groups.previews import preview_roster
from playsense.groups.roster import Columns, read_roster
from playsense.profiles import reports, transfer
from playsense.profiles.playing import StoredTaste, keep_match, opponent_for
from playsense.profiles.saves import saves_of
from playsense.profiles.store import Store, new_event
from playsense.profiles.writing import Entry
from playsense.service.open_matches import OpenMatches
from playsense.story import Story, load_world
from playsense.story.managers import TasteManager

# The usual size. Each is multiplied by ten, but for the matches of each learner in the class.
LEARNERS, CHOICES, MATCHES, KINDS, BATCH, ROUND_SECONDS = 100, 500, 20, 10, 100, 1
ITEMS = 1000  # in the game's content
PLAYING = 20  # learners with a match of Connect Four open
TAIL = 30  # choices since a player's snapshot, which is about the mean
MOST_CALLS, SECONDS_EACH = 20, 0.2
OWN, CLASS = "/v1/games/{game}/players/{player}", "/v1/classes/{class_id}"
GAME, FOUR = "g", playsense.game("connect-four")


class School:
    """Simulated learners, and the bodies of requests about them."""

    def __init__(self, store, size):
        self.store, self.size, self.draw = store, size, random.Random(size)
        self.class_id, self.player = f"c{size}", None
        self.kinds = [f"kind{it}" for it in range(KINDS * size)]
        self.items = {f"item{it}": self.draw.sample(self.kinds, 2) for it in range(ITEMS * size)}
        self.learners = [f"{size}-{it}" for it in range(LEARNERS * size)]
        self.roster = "\n".join(["player", *self.learners]).encode()
        self.plan = {"game": GAME, "goal": "1600", "targets": {"A": 0.6}}
        self.enrol()
        for learner in self.learners:
            store.record(GAME, learner, *self.matches(MATCHES))

    def enrol(self):
        classes.set_plan(self.store, self.class_id, Plan(**self.plan))
        classes.add_learners(self.store, self.class_id, read_roster(self.roster), "carry_on")

    def new_player(self, history):
        self.player = self.new_id()
        self.record(*history())
        self.record(*(self.choice() for _ in range(TAIL)))

    def new_id(self):
        return f"{self.draw.getrandbits(128):032x}"

    def record(self, *events):
        return self.store.record(GAME, self.player, *events)

    def event(self, type, **fields):
        return {"type": type, "event_id": self.new_id(), **fields}

    def choice(self):
        offered = self.draw.sample(self.kinds, 3)
        return self.event("choice", offered=offered, chosen=min(offered))

    def choices(self, usual=CHOICES):
        return [self.choice() for _ in range(usual * self.size)]

    def matches(self, count):
        shown = ({"result": self.draw.randrange(2), "strength": 0.3} for _ in range(count))
        return [self.event("match", target=0.5, evidence=it) for it in shown]

    def levels(self):
        return self.event("levels", levels=self.kinds)

    def career(self):
        return [self.levels(), *self.matches(MATCHES * self.size)]

    def attempt(self):
        item = f"item{self.draw.randrange(len(self.items))}"
        return self.event("attempt", item=item, result=self.draw.randrange(2))

    def pick(self):
        offered = [f"item{it}" for it in self.draw.sample(range(len(self.items)), 3)]
        return self.event("pick", offered=offered, chosen=min(offered))

    def plays(self):
        return [it() for _ in range(CHOICES * self.size // 2) for it in (self.pick, self.attempt)]

    def move(self):
        return self.event("move", scores={kind: self.draw.uniform(-1, 1) for kind in self.kinds})


def taste_cases(school):
    """Yield a route, the library's way to do it, what makes its body, and what must come first."""
    store, kinds, event = school.store, school.kinds, school.event

    def taste():
        return store.profile(GAME, school.player).taste

    def for_many():
        players = school.learners[: BATCH * school.size // 10]
        batch = [it | {"player": school.draw.choice(players)} for it in school.choices(BATCH)]
        return {"choices": batch}

    def record_for_many(body):
        batch = [Entry(GAME, it.pop("player"), new_event(**it)) for it in body["choices"]]
        store.writer.write([batch])

    yield f"POST {OWN}/choices", school.record, school.choice
    yield (
        f"POST {OWN}/choices/batch",
        lambda body: school.record(*body["choices"]),
        lambda: {"choices": school.choices(BATCH)},
    )
    yield "POST /v1/games/{game}/choices", record_for_many, for_many
    yield f"POST {OWN}/probes", school.record, lambda: event("probe", offered=kinds[:2])
    yield f"POST {OWN}/kinds", school.record, lambda: event("kinds", kinds=kinds)
    yield f"GET {OWN}/taste", lambda _: taste().estimate()
    yield f"GET {OWN}/recommendation", lambda _: taste().recommend()
    yield f"GET {OWN}/prediction?offered=kind0", lambda _: taste().predict(["kind0"])
    yield (
        f"GET {OWN}/export",
        lambda _: transfer.export_profile(store, GAME, school.player, io.BytesIO()),
    )
    yield (
        "GET /v1/players/{player}/export",
        lambda _: export_player(store, school.player, io.BytesIO()),
    )


def skill_cases(school):
    store, event = school.store, school.event

    def curve():
        return store.curve(GAME, school.player)

    yield f"POST {OWN}/moves", school.record, school.move
    yield (
        f"POST {OWN}/finish",
        school.record,
        lambda: event("finish", result=1),
        lambda: school.record(*(school.move() for _ in range(20))),
    )
    for ending in "resign", "leave":
        yield (
            f"POST {OWN}/{ending}",
            school.record,
            lambda ending=ending: event(ending),
            lambda: school.record(*(school.move() for _ in range(20))),
        )
    yield f"POST {OWN}/difficulty", school.record, school.levels
    yield f"POST {OWN}/results", school.record, lambda: event("result", level="kind1", result=1)
    yield f"GET {OWN}/difficulty", lambda _: store.profile(GAME, school.player).difficulty.next()
    yield f"GET {OWN}/rating", lambda _: store.profile(GAME, school.player).standing()
    yield f"GET {OWN}/history", lambda _: curve()
    yield f"GET {OWN}/reports", lambda _: reports.career(store, GAME, school.player)
    yield f"GET {OWN}/mastery", lambda _: progress.standing_of(store, GAME, school.player)
    yield "GET /v1/players/{player}", lambda _: store.games(school.player)
    yield "POST /v1/players/{player}/token", lambda _: tokens.issue_tokens(store, [school.player])
    yield "GET /v1/status", None
    yield "GET /v1/names?name=p1", None
    yield "GET /v1/arena", None


def content_cases(school):
    store, content = school.store, "/v1/games/{game}/content"
    settings = {"target": 0.7, "rhythm": [], "repeat": False}

    def put(body):
        store.contents.put(GAME, playsense.Content(body["items"]), settings)

    def ask(question):
        with store.directors.reading(GAME, school.player) as known:
            question(known.director)

    yield f"PUT {content}", put, lambda: {"items": school.items}
    yield f"GET {content}", lambda _: store.contents.get(GAME).content.to_json()
    yield f"POST {content}/fit", lambda _: store.contents.refit(GAME)
    yield f"POST {OWN}/attempts", school.record, school.attempt
    yield f"POST {OWN}/picks", school.record, school.pick
    yield f"GET {OWN}/next", lambda _: ask(playsense.Director.next)
    yield f"GET {OWN}/offer", lambda _: ask(lambda director: director.offer(3))
    yield f"GET {OWN}/director", lambda _: ask(playsense.Director.likes)
    yield (
        f"POST {OWN}/events",
        lambda body: school.record(*body["events"]),
        lambda: {"events": school.plays()[: BATCH * school.size // 2] + school.choices(BATCH // 2)},
    )
    yield f"GET {OWN}/saves", lambda _: saves_of(store, GAME, school.player)


def experiment_cases(school):
    """The class plays another game in an experiment, which the server finds paused."""
    store, name = school.store, school.class_id
    arms = {"even": {"target": 0.5}, "kind": {"target": 0.7}}
    design = Design.model_validate({"name": name, "title": name, "game": name, "arms": arms})
    experiments = Experiments(store, [design])
    for learner in school.learners:
        experiments.admit(name, learner)
        participant = experiments.find(name, learner)
        results = [school.event("result", level="kind1", result=it % 2) for it in range(MATCHES)]
        played = [Entry(name, learner, new_event(**it)) for it in (school.levels(), *results)]
        store.writer.write([[on_arms_terms(it, participant) for it in played]])
    yield "GET /v1/experiments", lambda _: stored_experiments(store)
    yield "GET /v1/experiments/{name}", lambda _: results_of(design, read_players(store, design))
    yield (
        "GET /v1/experiments/{name}/{table}.csv",
        lambda _: small_tables(design, read_players(store, design)),
    )


def transfer_cases(school):
    store = school.store
    school.new_player(school.choices)
    export_player(store, school.player, file := io.BytesIO())
    export = json.loads(file.getvalue())

    def erase(_=None):
        store.delete(school.player)

    def restore(_=None):
        import_player(store, export)

    yield "POST /v1/import", restore, lambda: export, erase
    yield f"DELETE {OWN}", erase, bytes, restore
    yield "DELETE /v1/players/{player}", erase, bytes, restore


def class_cases(school):
    store, name = school.store, school.class_id
    school.player, deal = school.learners[0], {"groups": ["A", "B"]}

    def then_overview(change):
        return lambda body: (change(store, name, body), progress.overview(store, name))

    def ungroup():
        ungrouped = [Learner(player=it, group="") for it in school.learners]
        classes.add_learners(store, name, ungrouped)

    def place(_):
        classes.add_learners(store, name, [Learner(player=school.player)])

    set_plan = then_overview(lambda *it: classes.set_plan(*it[:2], Plan(**it[2])))
    add = then_overview(lambda *it: classes.add_learners(*it[:2], read_roster(it[2])))
    deal_out = then_overview(lambda *it: classes.deal_groups(*it[:2], classes.Deal(**it[2])))
    change = then_overview(lambda *it: classes.change_plan(*it[:2], PlanChange(**it[2])))
    yield "GET /v1/classes", lambda _: (classes.class_ids(store), game_options(store))
    yield f"GET {CLASS}", lambda _: progress.overview(store, name)
    yield f"PUT {CLASS}", set_plan, lambda: school.plan
    yield f"POST {CLASS}/plan", change, lambda: {"targets": {"A": 0.6}}
    yield f"POST {CLASS}/roster", add, lambda: school.roster
    yield (
        f"POST {CLASS}/roster/check",
        lambda body: preview_roster(store, name, body, Columns()),
        lambda: school.roster,
    )
    yield f"POST {CLASS}/deal", deal_out, lambda: deal, ungroup
    for links in "links.csv", "links.xlsx":
        yield f"POST {CLASS}/{links}", lambda _: tokens.issue_tokens(store, school.learners)
    yield f"GET {CLASS}/class.xlsx", lambda _: sheets.workbook(store, name)
    yield f"GET {CLASS}/groups.csv", lambda _: sheets.groups_csv(store, name)
    yield f"GET {CLASS}/curves.csv", lambda _: sheets.curves_csv(store, name)
    yield f"GET {CLASS}/learners/{{player}}", lambda _: learner_detail(store, name, school.player)
    yield (
        f"POST {CLASS}/learners",
        lambda body: classes.add_learner(store, name, Learner(**body)),
        lambda: {"player": school.new_id()},
    )
    yield f"PUT {CLASS}/learners/{{player}}", place, dict
    yield (
        f"DELETE {CLASS}/learners/{{player}}",
        lambda _: classes.remove_learner(store, name, school.player),
        bytes,
        lambda: place(None),
    )
    yield f"DELETE {CLASS}", lambda _: classes.delete_class(store, name), bytes, school.enrol


class Timings:
    """Milliseconds, by route and by whether it went through the library."""

    def __init__(self, server):
        self.of, self._served = defaultdict(list), server.cpu_seconds
        self.printed = set()

    async def call(self, route, awaitable):
        began, answer = self._served(), await awaitable
        self.of[route, False].append(1000 * (self._served() - began))
        return answer

    def run(self, route, work, *arguments):
        began, answer = process_time(), work(*arguments)
        self.of[route, True].append(1000 * (process_time() - began))
        return answer

    def print_new(self):
        for route in dict.fromkeys(route for route, _ in self.of if route not in self.printed):
            http, library = self.of[route, False], self.of[route, True]
            medians = (statistics.median(it[1:]) if it[1:] else None for it in (http, library))
            cells = "".join(f"{it:9.2f}" if it else " " * 9 for it in (http[0], *medians))
            name = route.partition("?")[0].replace(OWN, "PLAYER").replace(CLASS, "CLASS")
            print(f"{name:48}{cells}", flush=True)
            self.printed.add(route)


def a_few():
    began = perf_counter()
    for count in range(MOST_CALLS):
        if count < 3 or perf_counter() - began < SECONDS_EACH:
            yield count


async def time_case(server, school, times, route, library, body=bytes, first=bytes):
    names = {"game": GAME, "player": school.player, "class_id": school.class_id}
    names |= {"name": school.class_id, "table": "matches"}
    async with Client(server) as client:
        for _ in a_few():
            first()
            await times.call(route, client.call(*route.format(**names).split(), body()))
    for _ in a_few() if library else ():
        first()
        times.run(route, library, body())


async def time_connect_four(server, school, times):
    """Many learners move in turn, as a class does. After five moves each, three play to the end."""
    players, matches = school.learners[: PLAYING * school.size], OpenMatches(school.store)
    start, read = f"POST {OWN}/matches", f"GET {OWN}/matches/{{match_id}}"
    move, last = f"{start}/{{match_id}}/moves", "Connect Four: the last move and report"
    resign = f"{start}/{{match_id}}/resign"

    async def call(route, player, body=b"", match_id=None):
        address = route.format(game=FOUR.name, player=player, match_id=match_id)
        return json.loads(await times.call(route, client.call(*address.split(), body)))

    def play(player, found):
        turn = len(found.played), found.match.legal_moves()[len(found.played) % 2 - 1]
        found = matches.play(FOUR, player, found.id, *turn)
        return found.match.over and found.match.report()

    turns = players * 5 + players[:3] * 16
    async with Client(server) as client:
        views = {player: await call(start, player, {}) for player in players}
        for player in turns:
            if not (view := views[player])["report"]:
                turn = {"turn": view["turn"], "move": view["legal"][view["turn"] % 2 - 1]}
                views[player] = await call(move, player, turn, view["id"])
                if views[player]["report"]:
                    times.of[last, False].append(times.of[move, False].pop())
        for player in players[:MOST_CALLS]:
            await call(read, player, match_id=views[player]["id"])
            await call(f"GET {OWN}/matches/latest", player)
        for player in players[-3:]:
            report = (await call(resign, player, match_id=views[player]["id"]))["report"]
            await call(f"GET {OWN}/reports/{{match_id}}", player, match_id=report["id"])
    for player in players:  # so that the library meets the same opponent
        school.store.delete(player, FOUR.name)
    opened = {it: times.run(start, matches.start, FOUR, it, "player") for it in players}
    for player in turns:
        if not opened[player].match.over and times.run(move, play, player, opened[player]):
            times.of[last, True].append(times.of[move, True].pop())
    for player in players[:MOST_CALLS]:
        times.run(read, matches.find, FOUR, player, opened[player].id)
    for player in players[-3:]:
        times.run(resign, matches.resign, FOUR, player, opened[player].id)


async def ask(socket, **message):
    await socket.send(json.dumps(message))
    return json.loads(await socket.recv())


async def time_story(server, school, times):
    store, player, world = school.store, school.new_id(), load_world("town")
    turn = {"type": "choice", "offered": [*world.kinds], "chosen": world.kinds[0]}
    store.record("town", player, *[turn] * CHOICES * school.size)

    def show(taste, story):
        story.scene(), taste.keep(), taste.estimate()
        return taste, story

    def begin():
        taste = StoredTaste.of(store, "town", player)
        return show(taste, Story(world, TasteManager(world.kinds, 0, taste)))

    def play(taste, story):
        story.play("1"), show(taste, story)

    address = f"ws://127.0.0.1:{server.port}{OWN.format(game='town', player=player)}/story"
    for _ in range(3):
        async with connect(address, proxy=None) as socket:
            await times.call("story: the first scene", ask(socket))
            for _ in range(10):
                await times.call("story: a command", ask(socket, command="1"))
        story = times.run("story: the first scene", begin)
        for _ in range(10):
            times.run("story: a command", play, *story)


async def time_arena(server, school, times):
    """The frames between come in real time: service_arena.py measures them."""
    store, seconds = school.store, ROUND_SECONDS * school.size
    arena = playsense.game("arena", seconds=seconds)

    async def fight(player):
        address = f"ws://127.0.0.1:{server.port}{OWN.format(game='arena', player=player)}/live"
        async with connect(address, proxy=None) as socket:
            await times.call("arena: the start", ask(socket, seconds=seconds))
            while not (await ask(socket))["over"]:
                pass
            await times.call("arena: the report", socket.recv())

    def begin(player):
        return (opponent := opponent_for(store, arena, player)), opponent.new_match()

    def end(player, opponent, match):
        match.step(0), keep_match(store, player, opponent, match.report())

    await fight(player := school.new_id())
    await fight(player)
    for _ in range(2):
        opponent, match = times.run("arena: the start", begin, player)
        for _ in range(arena.frames - 1):
            match.step(0)
        times.run("arena: the report", end, player, opponent, match)


async def time_all(given, store, size):
    school = School(store, size)
    with await serve(given) as server:
        times = Timings(server)
        for cases, history in [
            (taste_cases, school.choices),
            (skill_cases, school.career),
            (content_cases, school.plays),
            (experiment_cases, None),
            (transfer_cases, None),
            (class_cases, None),
        ]:
            for case in cases(school):
                if history:
                    school.new_player(history)
                await time_case(server, school, times, *case)
                times.print_new()
        for feature in time_connect_four, time_story, time_arena:
            await feature(server, school, times)
            times.print_new()
        async with Client(server) as client:
            paths = json.loads(await client.call("GET", "/openapi.json"))["paths"]
        timed = {route.partition("?")[0] for route, _ in times.of}
        routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
        untimed = sorted(routes - timed)
        assert all("/experiment" in route for route in untimed), untimed
        print("Not timed, as they need a running experiment:", *untimed, sep="\n  ")
        print(f"The server holds {server.megabytes():.0f} MB.")


async def main(given):
    with Store(given.database) as store:
        for size in [given.size] if given.size else [1, 10]:
            print(f"{f'Milliseconds, {size} times the usual size':48}     cold     warm  library")
            await time_all(given, store, size)


with options(__doc__, size=0) as given:
    asyncio.run(main(given))
