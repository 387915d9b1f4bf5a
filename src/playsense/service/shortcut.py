"""Takes a well-formed event straight to the recorder.

FastAPI's routing and dependencies cost more than storing the event does. Whatever is in any way
unusual still goes to FastAPI, which alone explains what is wrong with a request.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, get_type_hints

from fastapi.routing import APIRoute
from starlette.responses import Response
from starlette.routing import BaseRoute, compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playsense.profiles.events import EVENTS, Event, checked_name
from playsense.service.context import PLAYER, Own, Service, Subject
from playsense.service.refusals import EXPLAINED, refusal

_ADDRESS = compile_path(PLAYER + "/{action}")[0]
_JSON = (b"content-type", b"application/json")


class Shortcut:
    """Serves each of `routes` that takes a `subject` and an event, by calling its function."""

    def __init__(self, app: ASGIApp, service: Service, routes: Iterable[BaseRoute]) -> None:
        self._app, self._service = app, service
        self._actions: dict[str, tuple[Any, type[Event], bool]] = {}
        for route in routes:
            if isinstance(route, APIRoute):
                hints = get_type_hints(route.endpoint, include_extras=True)
                for form in hints.values():
                    if form in EVENTS.values():
                        action = route.path.removeprefix(PLAYER + "/")
                        self._actions[action] = route.endpoint, form, hints["subject"] == Own

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address = scope.get("method") == "POST" and _ADDRESS.match(scope["path"])
        if not (address and address["action"] in self._actions and _JSON in scope["headers"]):
            return await self._app(scope, receive, send)
        try:
            message = await receive()
            response = await self._answer(scope, message, *address.groups())
        except EXPLAINED as error:
            response = refusal(error)
        if response is None:
            return await self._app(scope, _again(message, receive), send)
        return await response(scope, receive, send)

    async def _answer(
        self, scope: Scope, message: Message, game: str, player: str, action: str
    ) -> Response | None:
        endpoint, form, for_learners = self._actions[action]
        caller, event = scope["playsense.caller"], None
        if not message.get("more_body", True):
            with suppress(ValueError):
                game, player = checked_name(game), checked_name(player)
                event = form.model_validate_json(message["body"])
        if event is None:
            return None
        if for_learners:
            caller.check_reach(player)
        else:
            caller.check_operator()
        answer = await endpoint(Subject(self._service, caller, game, player), event)
        return Response(answer.model_dump_json(), media_type="application/json")


def _again(first: Message, receive: Receive) -> Receive:
    unread = [first]

    async def receive_again() -> Message:
        return unread.pop() if unread else await receive()

    return receive_again
