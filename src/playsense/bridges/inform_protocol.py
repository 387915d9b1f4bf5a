"""The manager's side of the line protocol that an Inform story speaks. See docs/inform.md."""

import re

from playsense.errors import InputError
from playsense.story import ExperienceManager, Offer
from playsense.story.managers import ManagerChoice

VERSION = 1
MOST_KINDS = 50

_KIND = r"\w[\w-]{0,39}"
_POOL = re.compile(rf"({_KIND}):(\d{{1,9}})")
_OFFERED = re.compile(rf"({_KIND}):(\d{{1,9}}):(\d{{1,9}})(:quest)?")


class Conversation:
    """Answers a story's `hello`, `offer` and `did`, one line for each."""

    def __init__(self, manager: ManagerChoice, *, lifetime: int, seed: int | None) -> None:
        self._choice, self._lifetime, self._seed = manager, lifetime, seed
        self._manager: ExperienceManager | None = None
        self._in_turn = False

    @property
    def manager(self) -> ExperienceManager:
        if self._manager is None:
            raise InputError("The story has not said hello.")
        return self._manager

    def answer(self, line: str) -> str:
        match line.split():
            case ["hello", version, *pools]:
                self._hello(version, pools)
                return "ok"
            case ["offer", *offered]:
                return " ".join(["show", *self._offer(offered)])
            case ["did", kind, *flags] if set(flags) <= {"distraction", "moved", "quest"}:
                self._did(None if kind == "-" else kind, flags)
                return "ok"
        raise InputError(f"The story said {line!r:.80}, which is not in the protocol.")

    def _hello(self, version: str, words: list[str]) -> None:
        if version != str(VERSION):
            raise InputError(f"The story speaks protocol {version:.20}, and playsense {VERSION}.")
        pools = [_parsed(_POOL, word, "a kind's name is one word") for word in words]
        kinds = tuple(kind for kind, _ in pools)
        if not 2 <= len(kinds) <= MOST_KINDS:
            raise InputError(f"A story needs 2 to {MOST_KINDS} PlayerKinds, not {len(kinds)}.")
        if empty := [kind for kind, size in pools if not int(size)]:
            raise InputError(f"The story has no Distraction that offers {', '.join(empty)}.")
        if self._manager is None:  # a story that restarts says hello again
            self._manager = ExperienceManager(
                kinds, self._choice, lifetime=self._lifetime, seed=self._seed
            )

    def _offer(self, words: list[str]) -> tuple[str, ...]:
        offered = [_parsed(_OFFERED, word, "write KIND:COUNT:RESTED") for word in words]
        offer = Offer(
            counts={kind: int(count) for kind, count, _, _ in offered},
            rested={kind: int(rested) for kind, _, rested, _ in offered},
            quest=next((kind for kind, _, _, quest in offered if quest), None),
        )
        if self._in_turn:  # the player answered the last offer with undo, restore or restart
            self._did(None, ["moved"])
        self.manager.begin(offer)
        self._in_turn = True
        return self.manager.distractions

    def _did(self, kind: str | None, flags: list[str]) -> None:
        self.manager.end(
            kind,
            distraction="distraction" in flags,
            moved="moved" in flags,
            quest_step="quest" in flags,
        )
        self._in_turn = False


def _parsed(pattern: re.Pattern[str], word: str, rule: str) -> tuple[str, ...]:
    if not (found := pattern.fullmatch(word)):
        raise InputError(f"The story said {word!r:.80}, but {rule}.")
    return found.groups()
