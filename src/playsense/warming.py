"""Runs each part's compiled code once, so that no game stalls later while it compiles or loads."""

from playsense.errors import InputError

# Each part imports only what it needs, so that a game that wants one does not pay for the others.


def _arena() -> None:
    from playsense.fighting.game import FightingGame
    from playsense.matches.opponent import Opponent

    match = Opponent(FightingGame(seconds=2), seed=0).new_match()
    while not match.over:
        match.step(0)
    match.report()


def _taste() -> None:
    from playsense.taste.taste import Taste

    taste = Taste(["a", "b", "c"], seed=0)
    taste.observe(["a", taste.probe(["a"]) or "b"], "a")
    taste.estimate(), taste.predict(["a"]), taste.recommend(), taste.mix(2)
    taste.shares(), taste.suspicion


def _director() -> None:
    from playsense.content.content import Content
    from playsense.content.director import Director
    from playsense.content.model.liking import refresh
    from playsense.content.model.tables import new_state

    for content in (Content({"a": ["x"], "b": ["y"]}), Content(knobs={"speed": (0, 1)})):
        director = Director(content, seed=0)
        offer = director.offer(2)
        director.observe(offer, offer[0])
        director.record(offer[0], 1)
        director.away(1)
        director.predict(offer), director.chance(offer[0]), director.likes()
        director.with_content(content)
    # Only fitted content needs this.
    refresh(content.tables[0].readout, new_state(*content.tables).factors)


def _matcher() -> None:
    from playsense.matches.matcher import Matcher
    from playsense.skill.calibration import Calibration
    from playsense.skill.signal_model import Curve, SignalModel

    line = Curve([1.0, 2.0], [1.0, 2.0])
    model = SignalModel({"hva": line}, line, line, 1.0, 1.0, {"hva": [0.0, 1.0, 1.0]})
    scale = Calibration("any", {"weak": 0.0, "strong": 400.0}, {"effort": model}, line, True)
    matcher = Matcher(calibration=scale, seed=0)
    matcher.choose({"a": 0.0, "b": 0.1})
    matcher.choose({"a": 0.0, "b": 0.1}, lead=0.0)
    matcher.finish(1)


def _connect_four() -> None:
    from playsense.bots import sparring
    from playsense.matches import catalogue, opponent

    rival = opponent.Opponent(catalogue.game("connect-four"), simulations=50, seed=0)
    next(sparring.spar(rival, "random", 1, seed=0)).report()


def _story() -> None:
    from playsense.story import Story

    story = Story(seed=0)
    story.play(story.scene().commands[0])


PARTS = {
    "arena": _arena,
    "taste": _taste,
    "director": _director,
    "matcher": _matcher,
    "connect-four": _connect_four,
    "story": _story,
}


def warm_up(*parts: str) -> None:
    """Compile or load these parts now, or all of them. Call it behind a loading screen."""
    for part in parts:
        if part not in PARTS:
            raise InputError(f"There is no part {part!r}. Choose from {', '.join(PARTS)}.")
    for part in parts or PARTS:
        PARTS[part]()
