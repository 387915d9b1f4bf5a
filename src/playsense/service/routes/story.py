"""A built-in text world over a WebSocket. The player's place and taste outlive the connection."""

import asyncio
import dataclasses
from typing import Annotated

from fastapi import APIRouter, WebSocket
from pydantic import Field

from playsense.profiles.fields import Strict
from playsense.saving import Json
from playsense.service.context import GameId, PlayerId
from playsense.service.open_stories import OpenStory
from playsense.service.routes.taste import TasteView
from playsense.service.sockets import Hello, open_session
from playsense.storage.errors import NotFoundError
from playsense.story import WORLDS, prose

router = APIRouter()

_LEAVE_AFTER = 1800.0
_PLAIN_FIELDS = "text", "kind", "target", "leads_to"


class Typed(Strict):
    command: Annotated[str, Field(max_length=200)] | None = None
    """Words, or a command's number in the scene, from 1. With none, the scene is sent again."""


def _scene(opened: OpenStory) -> Json:
    story, saved = opened.story, opened.saved
    scene, taste = story.scene(), TasteView.of(opened.taste)
    shown = {
        "title": story.world.title,
        "reply": saved.log[-1].reply,
        "log": saved.log,
        "scene": scene,
        "surroundings": "" if story.over else prose.surroundings(scene),
        "over": story.over,
        "added": story.manager.distractions,
        "probe": opened.manager.probe,
        "taste": taste,
        "liking": prose.liking(taste.estimate),
        "turns": saved.turns,
        "shares": [*saved.shares, (taste.turns, opened.shares())],
    }
    if not opened.blind:
        return shown
    # What the manager has added would tell a participant their arm.
    commands = [{it: getattr(command, it) for it in _PLAIN_FIELDS} for command in scene.commands]
    plain = {"scene": dataclasses.asdict(scene) | {"commands": commands}}
    return shown | plain | {"added": [], "probe": None, "turns": []}


def _answer(opened: OpenStory, command: str | None) -> Json:
    if command is None:
        opened.load()
        return _scene(opened)
    reply, turn = opened.answer(command)
    turn = None if opened.blind else turn
    return _scene(opened) | {"said": command, "reply": reply} | ({"turn": turn} if turn else {})


@router.websocket("/v1/games/{game}/players/{player}/story")
async def tell(socket: WebSocket, game: GameId, player: PlayerId) -> None:
    async with open_session(socket) as session:
        await session.sign_in(Hello, player)
        if game not in WORLDS:
            raise NotFoundError(f"The worlds are {', '.join(WORLDS)}.")
        with session.service.stories.slot_for(player):
            store, experiments = session.service.store, session.service.experiments
            story = await asyncio.to_thread(OpenStory, store, game, player, experiments)
            scene = await asyncio.to_thread(_scene, story)
            while True:
                await session.send("scene", **scene)
                typed = await session.receive(Typed, _LEAVE_AFTER)
                await session.check_token(player)
                scene = await asyncio.to_thread(_answer, story, typed.command)
