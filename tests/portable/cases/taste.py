import random

from playsense import Taste
from playsense.taste.snapshot import LABEL

PACKED = (
    {"labels": LABEL}
    | dict.fromkeys(["means", "covariances", "variances", "familiarity", "pending"], "<f4")
    | dict.fromkeys(["baseline_share", "baseline_lag"], "<f4")
)
KINDS = ["look", "talk", "läsa", "fight", "trade"]


def record(recording):
    luck = random.Random(2)
    taste = recording.new(Taste, KINDS, seed=5)
    for turn in range(130):
        favourite = "talk" if turn < 70 else "fight"
        offer = luck.sample(KINDS, 3)
        chosen = favourite if favourite in offer else luck.choice([None, offer[0]])
        # Most turns are Python's alone, which keeps the cases small. A shift is always recorded.
        shifts = Taste.from_json(taste.model.to_json()).observe(offer, chosen)
        player = taste if shifts or turn % 20 == 0 else taste.model
        player.probe(offer)
        player.observe(offer, chosen)
    assert taste.shifts
    _ask(taste, KINDS[:3])

    many = [f"kind {number}" for number in range(12)]
    taste = recording.new(
        Taste, many[:7], seed=6, budget=20, watch=0.5, cooldown=1, allowed=many[5:8]
    )
    for turn in range(6):
        offer = many[turn : turn + 6]
        taste.probe(offer, fresh=offer[:1], quest=offer[1])
        taste.observe(offer * 2, offer[3], fresh={offer[0]: 0.5}, quest=offer[1], forced=turn == 2)
    taste.add(["late"])
    taste.observe_many([(many[:2], None), (["new", "late"], "late", ["new"], None, False)])
    _ask(taste, many[:4])

    _refusals(recording)


def _ask(taste, offer):
    taste = taste.recording.load(Taste, taste.model.to_json(), stepwise=False)
    taste.estimate()
    taste.shares()
    taste.predict(offer, fresh=offer[:1])
    taste.predict([])
    taste.recommend()
    taste.mix(7, offer)
    assert taste.kinds and taste.turns and taste.suspicion >= 0


def _refusals(recording):
    recording.new(Taste, [""], seed=1)
    recording.new(Taste, budget=101, seed=1)
    taste = recording.new(Taste, seed=1, stepwise=False)
    taste.recommend()
    taste.observe(["a"], "b")
    taste.observe(["a"], "a", quest="b")
    taste.observe(["a"], "a", fresh={"a": 2})
    taste.observe_many([(["a"], "a"), (["a"], "b")])
    taste.predict(["a"])
    assert not taste.kinds
    saved = taste.model.to_json()
    for damage in {"key": "xyz"}, {"turns": -1}, {"probe": "a"}, {"memory": "AAAA"}:
        recording.load(Taste, saved | damage)
