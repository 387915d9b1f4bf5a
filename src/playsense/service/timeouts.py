"""Ends the wait for a client that sends its request slowly, or never."""

import asyncio

from fastapi import HTTPException
from starlette.types import Message, Receive
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from playsense.service.settings import CLIENT_TIMEOUT, MOST_CONNECTIONS, SLOWEST_BODY


class HeaderTimeoutProtocol(HttpToolsProtocol):
    """Closes a connection on which no headers have come in time, or that is one too many.

    uvicorn's own timer starts only after a first answer, and any byte stops it.
    """

    _closing: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_headers()
        if len(self.connections) > MOST_CONNECTIONS:
            transport.abort()

    def on_headers_complete(self) -> None:
        self._closing.cancel()
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.cycle.response_complete:  # or else the next request is here already
            self._await_headers()

    def connection_lost(self, exc: Exception | None) -> None:
        self._closing.cancel()
        super().connection_lost(exc)

    def _await_headers(self) -> None:
        self._closing = self.loop.call_later(CLIENT_TIMEOUT, self.transport.close)


def with_body_timeout(receive: Receive) -> Receive:
    """Refuse a body that stops or trickles. Each byte received adds to the time allowed."""
    left: float | None = CLIENT_TIMEOUT

    async def receive_in_time() -> Message:
        nonlocal left
        try:
            async with asyncio.timeout(left) as timer:
                message = await receive()
        except TimeoutError:
            detail = f"The body stopped, or came at under {SLOWEST_BODY:,} bytes a second."
            raise HTTPException(408, detail, {"Connection": "close"}) from None
        if message.get("more_body") and (due := timer.when()):
            unspent = due - asyncio.get_running_loop().time()
            left = min(unspent + len(message["body"]) / SLOWEST_BODY, CLIENT_TIMEOUT)
        else:
            left = None
        return message

    return receive_in_time
