"""A built-in text world over a WebSocket. The player's taste outlives the connection."""

import asyncio
import functools
from typing import Annotated

from fastapi import APIRouter, WebSocket
from pydantic import Field

from playsense.profiles.fields import Strict
from playsense.profiles.playing import StoredTaste
from playsense.profiles.store import Store
from playsense.saving import Json
from playsense.service.context import GameId, PlayerId
from playsense.service.routes.taste import TasteView
from playsense.service.sockets import Hello, open_session
from playsense.storage.errors import NotFoundError
from playsense.story import WORLDS, Story, load_world
from playsense.story.managers import TasteManager
from playsense.story.parser import NotUnderstoodError

router = APIRouter()

_LEAVE_AFTER = 1800.0
_load_world = functools.cache(load_world)


class Typed(Strict):
    command: Annotated[str, Field(max_length=200)]
    """Words, or a command's number in the scene, from 1."""


class _StorySession:
    def __init__(self, store: Store, name: str, player: str) -> None:
        world = _load_world(WORLDS[name])
        self._taste = StoredTaste.of(store, name, player)
        self._manager = TasteManager(world.kinds, 0, self._taste)
        self._story = Story(world, self._manager)

    def opening(self) -> Json:
        file = self._story.world.file
        return self._scene(file.intro) | {"title": file.title}

    def answer(self, typed: str) -> Json:
        story = self._story
        try:
            reply = story.play(typed)
        except NotUnderstoodError as complaint:
            return self._scene(str(complaint))
        turn = story.manager.history[-1]
        played = {"offered": turn.offered, "chosen": turn.chosen, "probe": self._manager.probe}
        if story.over:
            story.play_again()
        return self._scene(reply) | {"turn": played}

    def _scene(self, reply: str) -> Json:
        scene = self._story.scene()
        self._taste.keep()
        return {
            "reply": reply,
            "scene": scene,
            "added": self._story.manager.distractions,
            "probe": self._manager.probe,
            "taste": TasteView.of(self._taste),
        }


@router.websocket("/v1/games/{game}/players/{player}/story")
async def tell(socket: WebSocket, game: GameId, player: PlayerId) -> None:
    async with open_session(socket) as session:
        await session.sign_in(Hello, player)
        if game not in WORLDS:
            raise NotFoundError(f"The worlds are {', '.join(WORLDS)}.")
        with session.service.stories.slot_for(player):
            story = await asyncio.to_thread(_StorySession, session.service.store, game, player)
            scene = await asyncio.to_thread(story.opening)
            while True:
                await session.send("scene", **scene)
                typed = await session.receive(Typed, _LEAVE_AFTER)
                await session.check_token(player)
                scene = await asyncio.to_thread(story.answer, typed.command)
