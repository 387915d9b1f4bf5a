"""A frame of a round as Python sees it."""

from dataclasses import dataclass

from playsense.compiled import Ints, Record
from playsense.games.arena.actions import Action, Posture
from playsense.games.arena.records import SCENE, SETUP, Box


@dataclass(frozen=True, slots=True)
class Fighter:
    hp: int
    """It can fall below zero."""
    energy: int
    x: int
    """The sprite's left edge. `body` and `centre` say where the fighter is."""
    y: int
    vx: int
    vy: int
    facing: int
    """+1 for right and −1 for left."""
    action: Action
    posture: Posture
    remaining: int
    control: bool
    hit_count: int
    body: Box
    attack: Box | None

    @property
    def centre(self) -> int:
        return (self.body[0] + self.body[1]) // 2


@dataclass(frozen=True, slots=True)
class Projectile:
    owner: int
    """0 for player 1, and 1 for player 2."""
    action: Action
    facing: int
    box: Box


class Frame:
    """The state after a frame. It is unpacked on demand, as most frames are never looked at."""

    __slots__ = ("_setup", "buffer", "number", "over")

    def __init__(self, buffer: Ints, setup: Ints, number: int, over: bool) -> None:
        self.buffer, self._setup = buffer, setup
        self.number = number
        """Counted from 0; it is −1 before the first frame."""
        self.over = over
        """Whether the round ended with it."""

    @property
    def scene(self) -> Record:
        """Every field of the state, as a NumPy record."""
        return self.buffer.view(SCENE)[0]

    @property
    def p1(self) -> Fighter:
        return self.fighter(0)

    @property
    def p2(self) -> Fighter:
        return self.fighter(1)

    @property
    def health(self) -> tuple[int, int]:
        """Both fighters' health, never below zero."""
        first, second = self.scene["fighters"]["hp"].tolist()
        return max(first, 0), max(second, 0)

    def fighter(self, side: int) -> Fighter:
        fields = self.scene["fighters"][side].item()
        *motion, action, posture, remaining, control, _, hit_count, _, attacking, attack = fields
        hp, energy, x, y, vx, vy, facing = motion
        character = self._setup.view(SETUP)[0]["characters"][side]
        left, right, top, bottom = character["motions"]["body"][action].item()
        if facing < 0:
            left, right = int(character["width"]) - right, int(character["width"]) - left
        return Fighter(
            hp, energy, x, y, vx, vy, facing, Action(action), Posture(posture), remaining,
            bool(control), hit_count, (x + left, x + right, y + top, y + bottom),
            attack[-1] if attacking else None,
        )  # fmt: skip

    @property
    def projectiles(self) -> list[Projectile]:
        scene = self.scene
        flying = scene["projectiles"][: scene["projectile_count"]].tolist()
        return [
            Projectile(owner, Action(row), facing, box) for owner, row, facing, _, box in flying
        ]

    def __repr__(self) -> str:
        return f"Frame(number={self.number}, health={self.health}, over={self.over})"
