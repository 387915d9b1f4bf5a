import random

from playsense import Content, Director

PACKED = {}
ITEMS = {
    "cave": ["combat", "dark", "combat"],
    "maze": ["puzzle"],
    "duel": ["combat"],
    "knight's tomb": ["puzzle", "mörk", "dark"],
    "field": [],
    "vault": ["puzzle", "dark"],
}
GUESSES = {"cave": 2, "maze": 3, "duel": 7.5}
KNOBS = {"speed": (1.0, 5.0), "enemies": (30, 2), "fog": (0.25, 0.5)}


def record(recording):
    luck = random.Random(3)
    content = recording.new(Content, ITEMS, difficulties=GUESSES)
    director = recording.new(Director, content, rhythm=[0.1, 0.1, -0.2], repeat=True, seed=4)
    _play(director, luck, 3)
    director.observe(["cave", "maze", "cave", "duel", "vault"], ["vault", "cave", "vault"])
    director.observe([], None)
    director.aim_at(0.6, [0.1, 0])
    director.do("set_target", lambda target: setattr(director.model, "target", target), 0.5)
    director.do("set_repeat", lambda repeat: setattr(director.model, "repeat", repeat), False)
    assert (director.target, director.rhythm, director.repeat) == (0.5, (0.1, 0), False)
    assert director.attempts and director.picks and director.content

    fitted = _fitted(recording, luck)
    _changes(recording, director, content, fitted)
    _shift_and_probe(recording, fitted)
    _knobs(recording, luck)
    _refusals(recording, content, director)


def _play(director, luck, turns):
    director.away(2)
    for _ in range(turns):
        offer = director.offer(3)
        director.predict(offer)
        director.observe(offer, luck.choice([None, offer[0], offer[:2]]))
        item = director.next(among=offer[::-1])
        director.record(item, luck.choice([0, 0.4, 1]))
    director.away(20)
    director.chance(director.next())
    director.likes()
    director.why(item)


def _fitted(recording, luck):
    attempts, picks = [], []
    for player in map(str, range(40)):
        favourite = luck.choice(["combat", "puzzle"])
        for _ in range(15):
            offer = luck.sample(list(ITEMS), 3)
            picks.append(
                (player, offer, next((it for it in offer if favourite in ITEMS[it]), None))
            )
            attempts.append((player, offer[0], int(luck.random() < len(offer[0]) / 7)))
    saved = Content(ITEMS, difficulties=GUESSES).fit(attempts=attempts, picks=picks).to_json()
    assert saved["weights"]["factors"]
    fitted = recording.load(Content, saved, stepwise=False)
    _play(recording.new(Director, fitted, seed=2**40, repeat=True, stepwise=False), luck, 3)
    return fitted


def _made(recording, cls, method, function, *arguments):
    made = recording.construct(cls, method, function, arguments, {}, stepwise=False)
    if made:
        made.to_json()
    return made


def _with_items(recording, *arguments):
    def made(content, items, difficulties=None):
        return content.with_items(items, difficulties=difficulties)

    return _made(recording, Content, "with_items", made, *arguments)


def _without_items(recording, *arguments):
    def made(content, items):
        return content.without_items(items)

    return _made(recording, Content, "without_items", made, *arguments)


def _with_content(recording, *arguments):
    def made(director, content):
        return director.with_content(content)

    return _made(recording, Director, "with_content", made, *arguments)


def _changes(recording, director, content, fitted):
    fewer = _without_items(recording, fitted, ["duel", "maze"])
    more = _with_items(recording, fewer, {"crypt": ["new", "dark"], "maze": ["dark"]}, {"crypt": 9})
    assert "maze" in more.items and "duel" not in more.items and not more.knobs
    other = recording.new(Content, ["field", "pond", "field"], stepwise=False)
    for changed in content, more, other:
        _with_content(recording, director, changed).offer(9)
    for with_content in True, False:
        saved = director.to_json(content=with_content)
        recording.load(Director, saved, other, stepwise=False).to_json()

    short = recording.new(Director, other, seed=1, stepwise=False)
    while item := short.next():
        short.record(item, True)
    assert short.offer(2) == short.offer(1, among=[]) == []


def _shift_and_probe(recording, content):
    director, offer = Director(content.model, seed=1, repeat=True), ["maze", "duel", "field"]
    # Only the turns that matter are recorded, which keeps the cases small.
    for turn in range(100):
        saved, chosen = director.to_json(content=False), "maze" if turn < 40 else "duel"
        if director.observe(offer, chosen):
            break
    recorded = recording.load(Director, saved, content, stepwise=False)
    assert recorded.observe(offer, chosen).after == "combat"
    for _ in range(40):
        recorded.observe(offer, chosen)
        if "tests whether" in recorded.why(recorded.offer(2, among=["cave", "vault"])[-1]):
            break
    else:
        raise AssertionError("No offer had a probe.")
    for item in ITEMS:
        recorded.why(item)


def _new_knobs(recording, knobs):
    def made(knobs, real):
        return Content(knobs=knobs)

    real = [name for name, ends in knobs.items() if isinstance(ends[0], float)]
    return _made(recording, Content, "new", made, knobs, real)


def _knobs(recording, luck):
    content = _new_knobs(recording, KNOBS)
    assert content.knobs and not content.items
    director = recording.new(Director, content, target=0.6, seed=5)
    _play(director, luck, 2)
    moved = _new_knobs(recording, {"enemies": (40, 10), "walls": (0, 9), "fog": (0.25, 0.5)})
    _with_content(recording, director, moved).next()

    director = recording.load(Director, director.model.to_json(), stepwise=False)
    level = {"fog": 0.3, "speed": 2, "enemies": 7}
    for bad in level | {"speed": 6}, level | {"rain": 1}, {"fog": 0.3}, "cave":
        director.record(bad, 1)
    director.observe([level], level | {"speed": 3})
    director.offer(65)
    _with_items(recording, content, ["cave"])
    _with_content(recording, director, recording.new(Content, ["cave"], stepwise=False))
    for knobs in {}, {"speed": (1, 1)}, {"speed": (1, 2, 3)}:
        _new_knobs(recording, knobs)


def _refusals(recording, content, director):
    for items in [], [""], ["é" * 501], {"cave": "dark"}, {"cave": list(map(str, range(65)))}:
        recording.new(Content, items)
    for guesses in {"pond": 1}, {"cave": "hard"}:
        recording.new(Content, ITEMS, difficulties=guesses)
    _without_items(recording, content, ["pond"])
    saved = content.model.to_json()
    weights, twice = saved["weights"], saved["items"] * 2
    for damage in {"rows": []}, {"gains": [[0]]}, {"tags": ["a"]}, {"factors": [[2, 0]]}:
        recording.load(Content, saved | {"weights": weights | damage})
    for damage in {"version": 9}, {"items": twice}, {"retired": ["pond"]}:
        recording.load(Content, saved | damage)

    for options in {"target": 1}, {"rhythm": [0.5, -0.5]}, {"rhythm": "hard"}:
        recording.new(Director, content, seed=1, **options)
    recording.new(Director, ITEMS, seed=1)
    saved = director.model.to_json()
    director = recording.load(Director, saved, stepwise=False)
    director.offer(0)
    director.next(among=["pond"])
    director.observe(["cave"], ["cave", "maze"])
    director.record("pond", 1)
    director.record("cave", 2)
    director.away(-1)
    director.aim_at(0.9, [0.3, 0])
    assert director.to_json() == saved
    for damage in (
        {"content": None},
        {"ability": saved["ability"][:2]},
        {"factors": [[0, 1]]},
        {"overall": [-1] * len(saved["overall"])},
        {"recent_attempts": [["pond", 1]]},
        {"recent_picks": [[["cave", "cave"], []]]},
        {"recent_picks": [[["cave", "maze"], [1, 0]]]},
        {"recent_picks": [[["cave"], [1]]]},
    ):
        recording.load(Director, saved | damage)
