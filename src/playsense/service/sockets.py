"""What the WebSockets share: the first message, which signs in, and errors that are explained."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.status import WS_1000_NORMAL_CLOSURE, WS_1008_POLICY_VIOLATION

from playsense.errors import InputError
from playsense.groups.tokens import token_owner
from playsense.profiles.fields import Strict, describe_errors
from playsense.service.context import Service
from playsense.service.rates import RateLimit
from playsense.service.refusals import EXPLAINED, reason
from playsense.service.settings import MESSAGE_RATE
from playsense.storage.errors import StorageError

_Message = TypeVar("_Message", bound=Strict)
_Hello = TypeVar("_Hello", bound="Hello")
_HELLO_WITHIN = 5.0


class Hello(Strict):
    token: str | None = None


class SocketSession:
    def __init__(self, socket: WebSocket) -> None:
        self.service: Service = socket.app.state.service
        self._socket, self._rate = socket, RateLimit(MESSAGE_RATE)
        self._token, self._is_learner = "", False

    async def sign_in(self, form: type[_Hello], player: str) -> _Hello:
        hello = await self.receive(form, _HELLO_WITHIN)
        self._token = hello.token or ""
        await self.check_token(player)
        return hello

    async def check_token(self, player: str) -> None:
        """Call this before each write, as the token may have been replaced or erased since."""
        caller = await self.service.authenticator.identify(self._token, self._socket.scope)
        caller.check_access(player)
        self._is_learner = caller.learner is not None

    async def token_has_ended(self, player: str) -> bool:
        """Unlike `check_token`, this never fails for a rate limit or a busy database."""
        if not self._is_learner:
            return False
        try:
            return await asyncio.to_thread(token_owner, self.service.store, self._token) != player
        except StorageError:
            return False

    async def receive(self, form: type[_Message], within: float) -> _Message:
        try:
            async with asyncio.timeout(within):
                message = await self._socket.receive()
        except TimeoutError:
            raise InputError(f"Nothing was heard for {within:.0f} seconds.") from None
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if not self._rate.allows():
            raise InputError(f"Too many messages. The limit is {MESSAGE_RATE} a second.")
        try:
            return form.model_validate_json(message.get("text") or message.get("bytes") or "")
        except ValidationError as error:
            raise InputError(describe_errors(error.errors())) from error

    async def send(self, type: str, **fields: Any) -> None:
        try:
            await self._socket.send_text(to_json({"type": type, **fields}).decode())
        except RuntimeError as error:  # how the server says that the socket has closed
            raise WebSocketDisconnect from error


@asynccontextmanager
async def open_session(socket: WebSocket) -> AsyncIterator[SocketSession]:
    await socket.accept()
    session, refusal = SocketSession(socket), None
    with suppress(WebSocketDisconnect):
        try:
            yield session
        except EXPLAINED as error:
            refusal = reason(error)
        except Exception as error:
            refusal = session.service.warm_up.problem
            if refusal is None or isinstance(error, WebSocketDisconnect):
                raise
        if refusal:
            await session.send("error", detail=refusal)
        with suppress(RuntimeError):
            await socket.close(WS_1008_POLICY_VIOLATION if refusal else WS_1000_NORMAL_CLOSURE)
