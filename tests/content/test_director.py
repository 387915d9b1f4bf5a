import json
import math
import random
from statistics import NormalDist, fmean

import pytest

from playsense import Content, Director, InputError
from tests.content.simulated import KINDS, Game, Player, fitted, play

SMALL = Content({"cave": ["combat", "dark"], "maze": ["puzzle"], "pit": ["combat"]})
WAVES = Content(knobs={"speed": (1.0, 5.0), "enemies": (2, 30), "seconds": (60, 20)})
GAME = Game(seed=2027, items=300, tags=6)


@pytest.fixture(scope="module", params=["guessed", "fitted"])
def content(request):
    return GAME.content() if request.param == "guessed" else fitted(GAME, players=140, turns=50)


@pytest.mark.parametrize("kind", KINDS)
def test_it_holds_the_target_with_the_favourite_on_offer_and_variety(content, kind):
    players = [Player(GAME, kind, seed) for seed in range(25)]
    sessions = [
        play(Director(content, repeat=True, seed=seed), player, 100)
        for seed, player in enumerate(players)
    ]
    assert fmean(session.win_rate() for session in sessions) == pytest.approx(0.7, abs=0.03)
    pairs = zip(sessions, players, strict=True)
    assert fmean(session.share_with(GAME, player.favourite) for session, player in pairs) > 0.95
    assert max(session.largest_tag_share(GAME) for session in sessions) < 0.6


def test_items_that_come_one_at_a_time_lean_to_the_favourite_and_still_vary(content):
    director, player = Director(content, repeat=True, seed=1), Player(GAME, "steady", 1)
    play(director, player, 40)
    assert 0.35 < play(director, player, 100, places=1).share_with(GAME, player.favourite) < 0.6


def test_it_notices_a_shift_and_seldom_one_that_did_not_happen():
    content, noticed, false_alarms = GAME.content(), 0, 0
    for seed in range(20):
        director, player = Director(content, repeat=True, seed=seed), Player(GAME, "steady", seed)
        false_alarms += len(play(director, player, 60).shifts)
        before, player.favourite = (
            player.favourite,
            GAME.tags[GAME.tags.index(player.favourite) - 1],
        )
        shifts = play(director, player, 60).shifts
        noticed += [(shift.before, shift.after) for shift in shifts] == [(before, player.favourite)]
    assert noticed >= 14 and false_alarms <= 2


def test_what_is_done_does_not_come_again_unless_allowed():
    director, again = Director(SMALL, seed=1), Director(SMALL, repeat=True, seed=1)
    for item, result in [("cave", 1), ("maze", 0.8), ("pit", 0)]:
        director.record(item, result)
        again.record(item, result)
    assert director.offer(3) == ["pit"] and len(again.offer(3)) == 3
    director.record("pit", 1)
    assert director.next() is None


def test_the_designer_can_restrict_the_candidates_in_any_order():
    director, among = Director(GAME.content(), seed=1), list(GAME.items)[:20]
    offer = director.offer(3, among=among)
    assert set(offer) < set(among) and director.offer(3, among=among[::-1]) == offer
    assert director.next(among=[]) is None


def test_a_rhythm_makes_some_turns_harder(content):
    results = [[], [], []]
    for seed in range(15):
        director = Director(content, rhythm=[0.15, 0.1, -0.25], repeat=True, seed=seed)
        session = play(director, Player(GAME, "steady", seed), 90, places=1)
        for turn, (_, _, result) in enumerate(session.attempts):
            results[turn % 3].append(result)
    assert list(map(fmean, results)) == pytest.approx([0.85, 0.8, 0.45], abs=0.08)


def test_several_things_can_be_taken_from_one_offer():
    director = Director(SMALL)
    for _ in range(5):
        director.observe(["cave", "maze", "pit"], ["cave", "maze"])
    chances = director.predict(["cave", "maze", "pit"])
    assert min(chances["cave"], chances["maze"]) > 2 * chances["pit"]
    assert sum(chances.values()) == pytest.approx(1)


def test_it_learns_that_a_player_takes_nothing():
    director = Director(SMALL)
    for _ in range(8):
        director.observe(["cave", "maze"], None)
    assert director.predict(["cave", "maze"])[None] > 0.6


def test_a_score_counts_for_what_it_is():
    director = Director(SMALL)
    for _ in range(60):
        director.record("cave", 0.3)
    assert director.chance("cave") == pytest.approx(0.3, abs=0.05)


def test_time_away_makes_the_next_items_easier(content):
    director = Director(content, repeat=True, seed=1)
    play(director, Player(GAME, "steady", 1), 60)
    before = fmean(map(GAME.difficulty.get, director.offer(8)))
    director.away(days=30)
    assert fmean(map(GAME.difficulty.get, director.offer(8))) < before - 0.7


def test_it_says_why():
    director = Director(SMALL, seed=1)
    for _ in range(6):
        director.observe(["cave", "maze"], "maze")
    assert director.why("maze").startswith("'maze' has puzzle, which the player likes, and is ")
    assert f"{director.chance('maze'):.0%}, for a target of 70%" in director.why("maze")
    assert next(iter(director.likes())) == "puzzle"


def wave_chance(ability, level):
    """Speed counts for most, and each enemy for less than the one before."""
    hardness = 2 * level["speed"] + 1.5 * math.log(level["enemies"]) + 60 / level["seconds"]
    return NormalDist(hardness, 1.5).cdf(ability)


def play_waves(content, players, turns):
    dice, attempts = random.Random(players), []
    for seed in range(players):
        director, ability = Director(content, seed=seed), dice.uniform(8, 15)
        for _ in range(turns):
            level = director.next()
            director.record(level, result := int(dice.random() < wave_chance(ability, level)))
            attempts.append((seed, level, result))
    return attempts


def test_generated_levels_hold_the_target_before_and_after_a_fit():
    attempts = play_waves(WAVES, 60, 60)
    for rows in (attempts, play_waves(WAVES.fit(attempts=attempts), 40, 60)):
        assert fmean(result for _, _, result in rows) == pytest.approx(0.7, abs=0.03)
        assert {tuple(map(type, level.values())) for _, level, _ in rows} == {(float, int, int)}
        assert all(1 <= at["speed"] <= 5 and 20 <= at["seconds"] <= 60 for _, at, _ in rows)


def test_generated_levels_follow_the_knob_that_a_player_picks():
    def lead(offer):
        return (offer[0]["enemies"] - 2) / 28 - (offer[0]["speed"] - 1) / 4

    director, leads = Director(WAVES, seed=1), []
    for turn in range(40):
        leads.append(lead(offer := director.offer(3)))
        director.observe(offer, chosen := max(offer, key=lambda level: level["enemies"]))
        director.record(chosen, int(turn % 3 > 0))
    assert fmean(leads[15:]) > 0.1 and set(director.predict(offer)) == {0, 1, 2, None}


def test_a_knob_can_be_added_or_widened():
    director = Director(WAVES, seed=1)
    for _ in range(40):
        director.record(level := director.next(), int(wave_chance(12, level) > 0.6))
    wider = director.with_content(Content(knobs=WAVES.knobs | {"speed": (1.0, 9.0), "fog": (0, 9)}))
    assert wider.chance(level | {"fog": 0}) == pytest.approx(director.chance(level), abs=0.2)


def test_a_refit_leaves_a_player_as_if_it_had_always_been_there(content):
    director, always = Director(GAME.content(guessed=False), seed=1), Director(content, seed=1)
    session = play(director, Player(GAME, "steady", 1), 50)
    for (_, offer, chosen), (_, item, result) in zip(session.picks, session.attempts, strict=True):
        always.observe(offer, chosen)
        always.record(item, result)
    moved = Director.from_json(director.to_json(content=False), content)
    assert (moved.attempts, moved.picks, moved.offer(3)) == (50, 50, always.offer(3))
    assert moved.predict(offer) == pytest.approx(always.predict(offer))
    assert moved.chance(item) == pytest.approx(always.chance(item))


def test_what_was_learnt_long_ago_survives_a_change_of_content():
    director = Director(SMALL, seed=1)
    for _ in range(20):
        director.observe(["maze", "cave"], "maze")
        director.record("maze", 1)
    for turn in range(1100):
        director.observe(["cave", "pit"], "pit")
        director.record("pit", turn % 2 * 0.4)
    moved = director.with_content(SMALL.with_items({"riddle": ["puzzle"]}))
    assert moved.likes()["puzzle"] == pytest.approx(director.likes()["puzzle"])
    assert moved.chance("riddle") > moved.chance("pit") and "maze" not in moved.offer(4)


def test_items_that_are_retired_or_left_out_still_count():
    director = Director(SMALL, repeat=True, seed=1)
    for _ in range(10):
        director.record("cave", 1)
    for content in (
        SMALL.without_items(["cave"]),
        Content({"maze": ["puzzle"], "pit": ["combat"]}),
    ):
        moved = director.with_content(content)
        assert sorted(moved.offer(3)) == ["maze", "pit"]
        assert moved.chance("pit") == pytest.approx(director.chance("pit"))


@pytest.mark.parametrize(
    "options",
    [{"target": 1}, {"rhythm": [0.5, -0.5]}, {"rhythm": "hard"}, {"rhythm": [math.nan]}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Director(SMALL, **options)


def damaged_copies(value):
    """Yield copies of a JSON value, each with one part of it replaced."""
    yield from (None, -1, 1e300, math.nan, "x", [], {})
    if isinstance(value, dict):
        for key in value:
            yield from (value | {key: part} for part in damaged_copies(value[key]))
    elif isinstance(value, list) and value:
        yield value[:-1]
        for at in {0, len(value) - 1}:
            yield from ([*value[:at], part, *value[at + 1 :]] for part in damaged_copies(value[at]))


@pytest.mark.parametrize("content", [SMALL, WAVES], ids=["items", "knobs"])
def test_a_damaged_save_is_refused_or_still_works(content):
    director = Director(content, rhythm=[0.1, 0], seed=1)
    director.observe(offer := director.offer(2), offer[0])
    director.record(offer[0], 0)
    refused = 0
    for state in damaged_copies(json.loads(json.dumps(director.to_json()))):
        try:
            loaded = Director.from_json(state)
        except InputError:
            refused += 1
        else:
            for item in loaded.offer(2):
                loaded.record(item, 1)
                assert 0 < loaded.chance(item) < 1
    assert refused > 300
