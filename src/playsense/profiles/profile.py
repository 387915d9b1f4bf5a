"""One player's models in one game: what the record adds up to. It knows nothing of storage."""

import copy
import dataclasses
import hashlib
import math
from typing import Any, cast

from playsense.errors import InputError
from playsense.matches.matcher import Matcher
from playsense.profiles import answers, events
from playsense.profiles.absence import days_away
from playsense.profiles.answers import Answer
from playsense.profiles.points import Point
from playsense.profiles.scales import Scale
from playsense.saving import Json, latest_version
from playsense.skill.difficulty import Difficulty
from playsense.skill.evidence import Evidence
from playsense.skill.levels import Level, Levels
from playsense.skill.next_level import place_at
from playsense.skill.rating import Rating
from playsense.skill.skill import Skill
from playsense.taste.taste import Taste

# A change to any part makes snapshots and ratings stale. The first is this module's own version.
MODEL = "profile3," + ",".join(
    f"{part.FORMAT}{latest_version(part.MIGRATIONS)}"
    for part in (Taste, Skill, Matcher, Difficulty)
)
MOST_MOVES = 10_000  # in one match


class Profile:
    """Each model is made when it is first needed, as most games use only one of them."""

    def __init__(self, game: str, player: str, scale: Scale) -> None:
        self.game, self.player, self.scale = game, player, scale
        self.events = 0
        self.difficulty: Difficulty | None = None
        self.habits: dict[int, int] = {}
        self.new_points: list[Point] = []
        """Those from the events applied since the snapshot."""
        self.outdated = False
        """It was rebuilt from the whole record, and its stored snapshot and ratings are no use."""
        self.moves = 0
        """How many the unfinished match has had."""
        self._seed = seed_of(game, player)
        self._taste: Taste | None = None
        self._skill: Skill | None = None
        self._matcher: Matcher | None = None
        self._match, self._scores = "", 0
        self._levels: Json = {}
        self._level_scale = 0
        self._levels_at: str | None = None

    @property
    def taste(self) -> Taste:
        if self._taste is None:
            self._taste = Taste(seed=self._seed)
        return self._taste

    @property
    def skill(self) -> Skill:
        if self._skill is None:
            self._skill = Skill(self.scale.calibration)
        return self._skill

    @property
    def size(self) -> int:
        """Roughly, the bytes of memory that it holds."""
        taste = self._taste.nbytes + 200 * len(self._taste.kinds) if self._taste else 0
        ratings = 50_000 * bool(self._skill) + 10_000 * bool(self.difficulty)
        listed = 100 * (len(self.habits) + self._scores) + 500 * (self.moves + len(self.new_points))
        return 1000 + taste + ratings + listed

    def copy(self) -> "Profile":
        unchanging = self.scale, *self.new_points
        return copy.deepcopy(self, {id(it): it for it in unchanging})

    def apply(self, event: events.Event, at: str, target: float | None = None) -> Answer:
        """Take a new event. `target` is one that an instructor has set, and overrides the game's.

        After an error the profile may be half changed, and must be loaded again.
        """
        self.events += 1
        match event:
            case events.ChoiceEvent():
                shift = self.taste.observe(
                    event.offered,
                    event.chosen,
                    fresh=event.fresh,
                    quest=event.quest,
                    forced=event.forced,
                )
                return answers.ChoiceAnswer(event_id=event.event_id, shift=shift)
            case events.ProbeEvent():
                self.taste.add(event.kinds)
                kind = self.taste.probe(event.offered, fresh=event.fresh, quest=event.quest)
                return answers.ProbeAnswer(event_id=event.event_id, kind=kind)
            case events.KindsEvent():
                self.taste.add(event.kinds)
                return Answer(event_id=event.event_id)
            case events.MoveEvent():
                return self._move(event, at, target)
            case events.FinishEvent() | events.ResignEvent() | events.LeaveEvent():
                return self._finish(event, at)
            case events.LevelsEvent():
                return self._next_level(event, self._name_levels(event, at), target or event.target)
            case events.ResultEvent():
                return self._result(event, at, target)
            case events.AttemptEvent():  # `Directors` reads these two from the record
                return answers.AttemptAnswer(event_id=event.event_id, target=target)
            case events.PickEvent():
                return Answer(event_id=event.event_id)
            case events.MatchEvent():
                self.habits = event.habits
                self._count_match(at, event.evidence, event.target)
                return answers.MatchAnswer(event_id=event.event_id, **self._elo_standing())

    def at_level(self, answer: Answer, level: Level) -> Answer:
        """Put a fixed level in an answer that names the next one. The game must have that level."""
        if not (isinstance(answer, answers.LevelAnswer) and self.difficulty):
            return answer
        try:
            Levels(self.difficulty.levels).fraction_of(level)
        except InputError as error:
            raise InputError(f"This player's experiment fixes the level. {error}") from error
        return answer.model_copy(update={"next": level})

    def replay(self, event: events.Event, at: str, answer: Answer) -> None:
        """Take a recorded event. A match counts as it was played, whatever we would play now."""
        if isinstance(answer, answers.FinishAnswer):
            self.events += 1
            self._count_match(at, answer.evidence, answer.target)
        elif isinstance(event, events.MoveEvent) and isinstance(answer, answers.MoveAnswer):
            self.events += 1
            if answer.left_match:
                target = self._matcher.challenge.target if self._matcher else answer.target
                self._count_match(at, answer.left_match, target)
            self._choose(event, answer.target)
        else:
            self.apply(event, at, getattr(answer, "target", None))

    def _move(self, event: events.MoveEvent, at: str, target: float | None) -> Answer:
        left = None
        if self._matcher is not None and event.match != self._match:
            left = self._matcher.leave().evidence
            self._end_match(at, left, self._matcher.challenge.target)
        move, target = self._choose(event, target)
        return answers.MoveAnswer(
            event_id=event.event_id, move=move, target=target, left_match=left
        )

    def _choose(self, event: events.MoveEvent, target: float | None) -> tuple[str, float]:
        """Return the move to play, and the match's target."""
        if self._matcher is None or event.match != self._match:
            limits = event.model_dump(include={"floor", "ceiling", "strength"})
            self._matcher = Matcher(
                target=target or event.target,
                skill=self.skill,
                seed=self._seed + self.events,
                **limits,
            )
            self._match, self.moves, self._scores = event.match, 0, 0
        if self.moves == MOST_MOVES:
            raise InputError(f"A match has at most {MOST_MOVES:,} moves. Finish it first.")
        move = self._matcher.choose(
            event.scores, lead=event.lead, progress=event.progress, winning=event.winning
        )
        self.moves += 1
        self._scores += len(event.scores)
        return move, self._matcher.challenge.target

    def _finish(self, event: events.Ending, at: str) -> Answer:
        if (matcher := self._matcher) is None or event.match not in (None, self._match):
            raise InputError("No such match is under way. A match begins with its first move.")
        if isinstance(event, events.FinishEvent):
            report = matcher.finish(event.result)
        else:
            report = matcher.resign() if isinstance(event, events.ResignEvent) else matcher.leave()
        self._end_match(at, report.evidence, matcher.challenge.target)
        return answers.FinishAnswer(
            event_id=event.event_id,
            hva=report.hva,
            target=matcher.challenge.target,
            evidence=report.evidence,
            out_of_reach=report.out_of_reach,
            **self._elo_standing(report.summary),
        )

    def _count_match(self, at: str, evidence: Evidence, target: float) -> None:
        self.skill.record(evidence)
        self._end_match(at, evidence, target)

    def _end_match(self, at: str, evidence: Evidence, target: float) -> None:
        self._matcher, self._match, self.moves, self._scores = None, "", 0, 0
        point = Point(self.events, at, evidence.result, target, "elo", self.skill.rating())
        self.new_points.append(
            dataclasses.replace(point, left=evidence.left, counted=not evidence.is_empty)
        )

    def standing(self) -> dict[str, Any]:
        """Return the rating in figures and words: in levels, if level results are all there is."""
        standing: Json = self._elo_standing() | {"unit": "elo"}
        if self.difficulty and self.difficulty.matches:
            standing["matches"] += self.difficulty.matches
            if not self.skill.matches:
                level, low, high = dataclasses.astuple(self.difficulty.rating())
                summary = f"Evenly matched at level {level:.3g} (90%: {low:.3g} to {high:.3g})."
                standing |= {
                    "rating": Rating(level, low, high),
                    "summary": summary,
                    "unit": "level",
                }
        return standing

    def _elo_standing(self, summary: str = "") -> dict[str, Any]:
        return {
            "rating": self.skill.rating(),
            "summary": summary or self.skill.summary(),
            "matches": self.skill.matches,
            "left": self.skill.left,
            "model": MODEL,
            "calibration": self.scale.version,
        }

    def come_back(self, at: str | None = None) -> None:
        """Tell the difficulty of the time since it was last used, until then or now."""
        if self.difficulty and (days := days_away(self._levels_at, at)):
            self.difficulty.away(days)
        self._levels_at = at

    def _name_levels(self, event: events.LevelsEvent, at: str) -> Difficulty:
        self.come_back(at)
        named, old = event.model_dump(include={"levels", "target"}), self.difficulty
        if old is None:
            self.difficulty = Difficulty(_listed(event.levels), seed=self._seed)
        elif named["levels"] != self._levels["levels"]:
            self.difficulty = old.with_levels(_listed(event.levels))
            if old.matches and not _same_scale(old, self.difficulty):
                self._level_scale += 1
                self._add_level_point(self.difficulty, at, None)
        self._levels = named
        return cast(Difficulty, self.difficulty)

    def _result(self, event: events.ResultEvent, at: str, target: float | None) -> Answer:
        if (difficulty := self.difficulty) is None:
            raise InputError("Name the difficulty levels before sending a result.")
        self.come_back(at)
        difficulty.record(event.level, event.result)
        self._add_level_point(difficulty, at, event.result)
        return self._next_level(event, difficulty, target or self._levels["target"])

    def _add_level_point(self, difficulty: Difficulty, at: str, result: float | None) -> None:
        rating, levels = (
            Rating(*dataclasses.astuple(difficulty.rating())),
            Levels(difficulty.levels),
        )
        self.new_points.append(
            Point(
                *(self.events, at, result, difficulty.target, "level", rating, self._level_scale),
                descending=levels.ends.hardest < levels.ends.easiest,
                counted=result is not None,
            )
        )

    def _next_level(self, event: events.Event, difficulty: Difficulty, target: float) -> Answer:
        difficulty.target = target
        return answers.LevelAnswer(
            event_id=event.event_id,
            next=difficulty.next(),
            rating=difficulty.rating(),
            target=target,
            out_of_reach=difficulty.out_of_reach(),
        )

    def state(self) -> Json:
        """Return the snapshot. During a match the matcher holds the skill."""
        return {
            "events": self.events,
            "taste": self._taste and self._taste.to_json(),
            "skill": None if self._matcher else self._skill and self._skill.to_json(),
            "matcher": self._matcher and self._matcher.to_json(),
            "match": [self._match, self.moves, self._scores],
            "difficulty": self.difficulty and self.difficulty.to_json(),
            "levels": self._levels,
            "level_scale": self._level_scale,
            "levels_at": self._levels_at,
            "habits": self.habits,
        }

    def restore(self, state: Json) -> None:
        self.events, self._levels = state["events"], state["levels"]
        self._level_scale, self._levels_at = state["level_scale"], state["levels_at"]
        self._match, self.moves, self._scores = state["match"]
        self._taste = state["taste"] and Taste.from_json(state["taste"])
        self._skill = state["skill"] and Skill.from_json(state["skill"])
        self._matcher = state["matcher"] and Matcher.from_json(state["matcher"])
        if self._matcher:
            self._skill = self._matcher.skill
        self.difficulty = state["difficulty"] and Difficulty.from_json(state["difficulty"])
        self.habits = {int(place): count for place, count in state["habits"].items()}


def _same_scale(old: Difficulty, new: Difficulty) -> bool:
    """Whether a rating means the same on both: they share levels, and those kept their places."""
    before, after = Levels(old.levels), Levels(new.levels)
    shared = before.shared_with(after)
    return len(shared.olds) > 1 and all(
        math.isclose(place_at(before.ends, there), place_at(after.ends, here), abs_tol=1e-9)
        for there, here in zip(*shared, strict=True)
    )


def _listed(levels: list[str] | events.Span) -> list[Level]:
    return [*levels] if isinstance(levels, list) else [*levels.ends()]


def seed_of(game: str, player: str) -> int:
    return int(hashlib.sha256(f"{game}/{player}".encode()).hexdigest()[:12], 16)
