"""Pictures of the arena. A fighter is drawn as the box in which it can be hit."""

import functools
import math
from enum import IntEnum

from PIL import Image, ImageDraw, ImageFont

from playsense.games.arena.actions import Action, Posture
from playsense.games.arena.arena import Arena, Round
from playsense.games.arena.frame import Fighter, Frame
from playsense.games.arena.records import FLOOR, FRAMES_A_SECOND, MAX_ENERGY, STAGE_WIDTH, Box
from playsense.saving import FilePath, replacing

_SHRINK = 2
_WIDTH, _GROUND = STAGE_WIDTH // _SHRINK, FLOOR // _SHRINK
_HEIGHT = _GROUND + 20
_MARGIN, _BAR = 10, 205

_FRAMES_A_PICTURE, _MILLISECONDS, _LAST_MILLISECONDS = 3, 50, 2000
_MOST_PICTURES = 1200  # a round of over a minute is sped up, as Pillow holds every picture


class _Ink(IntEnum):
    SKY, GROUND, TEXT, P1, P2, BLOW, ENERGY = range(7)


_PALETTE = bytes.fromhex("141a26 303a4e f0f2f6 56b4e9 e69f00 ff4d6d 8fe3b0")


def draw(arena: Arena, frame: Frame) -> Image.Image:
    picture = Image.new("P", (_WIDTH, _HEIGHT), _Ink.SKY)
    picture.putpalette(_PALETTE)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, _GROUND, _WIDTH, _HEIGHT), _Ink.GROUND)
    fighters = frame.p1, frame.p2
    for side, fighter in enumerate(fighters):
        _draw_fighter(pen, fighter, _Ink.P1 + side)
    for side, fighter in enumerate(fighters):
        if fighter.attack and fighter.attack[1] > fighter.attack[0]:
            pen.rectangle(_shrunk(fighter.attack), outline=_Ink.BLOW, width=3)
        _draw_gauges(pen, arena, fighter, side)
    for shot in frame.projectiles:
        pen.ellipse(_shrunk(shot.box), _Ink.P1 + shot.owner, _Ink.BLOW, width=3)
    seconds_left = math.ceil((arena.frames - frame.number - 1) / FRAMES_A_SECOND)
    _write(pen, str(seconds_left), _WIDTH // 2, 9, align=0.5)
    return picture


def write_gif(path: FilePath, played: Round) -> None:
    """Draw a round at its real speed."""
    arena, count = played.arena, len(played.key_log)
    every = max(_FRAMES_A_PICTURE, math.ceil(count / _MOST_PICTURES))
    again = Round(arena)
    frames = [again.step(*keys) for keys in played.key_log][(count - 1) % every :: every]
    durations = [_MILLISECONDS] * (len(frames) - 1) + [_LAST_MILLISECONDS]
    first, later = draw(arena, frames[0]), (draw(arena, frame) for frame in frames[1:])
    with replacing(path) as draft:
        first.save(
            draft,
            "GIF",
            save_all=True,
            append_images=later,
            duration=durations,
            loop=0,
            optimize=False,
        )


def _draw_fighter(pen: ImageDraw.ImageDraw, fighter: Fighter, ink: int) -> None:
    left, top, right, bottom = box = _shrunk(fighter.body)
    reeling = Action.STAND_RECOV <= fighter.action <= Action.CHANGE_DOWN
    out_of_reach = fighter.posture == Posture.DOWN
    pen.rounded_rectangle(box, 6, _Ink.TEXT if reeling else None if out_of_reach else ink, ink, 2)
    front = right if fighter.facing > 0 else left
    pen.circle((front - 7 * fighter.facing, top + 10), 3, ink if out_of_reach else _Ink.SKY)
    if Action.STAND_GUARD <= fighter.action <= Action.AIR_GUARD_RECOV:
        shield = front + 4 * fighter.facing
        pen.line((shield, top, shield, bottom), _Ink.TEXT, 3)


def _draw_gauges(pen: ImageDraw.ImageDraw, arena: Arena, fighter: Fighter, side: int) -> None:
    edge, inward = (_WIDTH - _MARGIN, -1) if side else (_MARGIN, 1)
    for top, bottom, share, ink in (
        (10, 22, fighter.hp / arena.hp, _Ink.P1 + side),
        (26, 29, fighter.energy / MAX_ENERGY, _Ink.ENERGY),
    ):
        for length, colour in (_BAR, _Ink.GROUND), (math.ceil(_BAR * min(share, 1)), ink):
            if length > 0:
                left, right = sorted((edge, edge + inward * length))
                pen.rectangle((left, top, right, bottom), colour)
    _write(pen, f"{arena.p2 if side else arena.p1}  {max(fighter.hp, 0)}", edge, 33, align=side)
    _write(pen, fighter.action.name, edge, _GROUND + 3, align=side)


def _write(pen: ImageDraw.ImageDraw, text: str, x: int, y: int, *, align: float) -> None:
    stamp = _stamp(text)
    pen.bitmap((x - round(align * stamp.width), y), stamp, _Ink.TEXT)


@functools.lru_cache(maxsize=256)
def _stamp(text: str) -> Image.Image:
    """Setting type costs more than all the rest of a picture."""
    font = ImageFont.load_default(12)
    stamp = Image.new("1", (math.ceil(font.getlength(text, "1")) + 1, 16))
    ImageDraw.Draw(stamp).text((0, 0), text, 1, font)
    return stamp


def _shrunk(box: Box) -> tuple[int, int, int, int]:
    """Return Pillow's left, top, right and bottom. An attack's table may have them reversed."""
    (left, right), (top, bottom) = sorted(box[:2]), sorted(box[2:])
    return left // _SHRINK, top // _SHRINK, right // _SHRINK, bottom // _SHRINK
