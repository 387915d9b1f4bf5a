"""Checks each request's Host, Origin, token and rate before anything else reads it."""

import asyncio
import ipaddress
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playsense.groups import tokens
from playsense.profiles.fields import Sender
from playsense.profiles.store import Store
from playsense.service.rates import RateLimit
from playsense.service.refusals import EXPLAINED, refusal
from playsense.service.settings import ADDRESS_RATE, EVENTS_A_REQUEST, LEARNER_RATE, Settings
from playsense.service.timeouts import with_body_timeout

OPERATOR_ONLY = "This needs the token of the instructor or the game's server."

_POLICY = b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"private, no-cache"),
]


@dataclass(frozen=True)
class Caller:
    learner: str | None
    """None for the operator: the instructor, or a game's server."""

    @property
    def sender(self) -> Sender:
        return "game" if self.learner is None else "learner"

    def check_access(self, player: str) -> None:
        if self.learner not in (None, player):
            raise HTTPException(403, "A learner's token reaches only that learner's data.")

    def check_operator(self) -> None:
        if self.learner is not None:
            raise HTTPException(403, OPERATOR_ONLY)


_OPERATOR = Caller(None)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Authenticator:
    """Identifies a caller by their token, and applies their rate limit."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._token, self._store = settings.token, store
        self._operator = RateLimit(settings.rate)
        self._addresses, self._learners = RateLimit(ADDRESS_RATE), RateLimit(LEARNER_RATE)

    async def identify(self, token: str, scope: Scope) -> Caller:
        if self._token is None or secrets.compare_digest(token.encode(), self._token.encode()):
            _charge(self._operator, "")
            return _OPERATOR
        self.limit_address(scope)
        learner = await asyncio.to_thread(tokens.token_owner, self._store, token) if token else None
        if not learner:
            detail = "Send a valid token, as Authorization: Bearer TOKEN."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        _charge(self._learners, learner)
        return Caller(learner)

    def limit_batch(self, caller: Caller, events: int) -> None:
        """Without this, one learner's batches could keep the disk from all the others."""
        if caller.learner:
            _charge(self._learners, caller.learner, events / EVENTS_A_REQUEST)

    def limit_address(self, scope: Scope) -> None:
        _charge(self._addresses, (scope.get("client") or [""])[0])


def _charge(limit: RateLimit, caller: str, requests: float = 1) -> None:
    if not limit.allows(caller, requests):
        detail = f"Too many requests. The limit is {limit.per_second:,} a second."
        raise HTTPException(429, detail, {"Retry-After": "1"})


class AccessMiddleware:
    """A page cannot give a WebSocket headers, so `SocketSession` checks its token instead."""

    def __init__(self, app: ASGIApp, settings: Settings, authenticator: Authenticator) -> None:
        self._app, self._settings, self._authenticator = app, settings, authenticator
        self._good_host = ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            await self._admit(scope)
        except EXPLAINED as error:
            response = refusal(error)
        else:
            in_time = with_body_timeout(receive) if scope["type"] == "http" else receive
            return await self._app(scope, in_time, send_marked)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        return await response(scope, receive, send_marked)

    async def _admit(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        self._check_host(host)
        if origin not in (None, f"http://{host}", f"https://{host}", *self._settings.origins):
            raise HTTPException(403, "This origin is not allowed. Name it with --allow-origin.")
        if scope["type"] == "http" and scope["path"].startswith("/v1"):
            scheme, _, token = headers.get("authorization", "").partition(" ")
            token = token.strip() if scheme.lower() == "bearer" else ""
            scope["playsense.caller"] = await self._authenticator.identify(token, scope)
        else:
            self._authenticator.limit_address(scope)

    def _check_host(self, host: str) -> None:
        """Prevent DNS rebinding: a site can point its own name at this machine, but not an IP."""
        if host and host == self._good_host:
            return
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        shared = self._settings.token and (_address(name) or name in self._settings.hosts)
        if not (is_loopback(name) or shared):
            raise HTTPException(400, "This host name is not allowed. Name it with --allow-host.")
        self._good_host = host
