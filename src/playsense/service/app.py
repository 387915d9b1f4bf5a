"""Puts the service together."""

import asyncio
import logging
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from playsense.errors import InputError
from playsense.profiles.errors import ConflictError, NotFoundError, StorageError
from playsense.profiles.events import complaint
from playsense.service.context import Service
from playsense.service.guard import Guard
from playsense.service.routes import arena, classroom, matches, players, skill, story, taste
from playsense.service.settings import BODY_BYTES, Settings

_WARM_WITHIN = 5.0  # cached code loads in less; a first compile goes on behind the open door

_DESCRIPTION = """Tells a game how good its player is and what that player likes now.

Games, players and kinds come into being on first use. Every event has an `event_id`: a retry
counts once and gets the same answer. The arena (`/v1/games/arena/players/{player}/live`) and the
text worlds (`/v1/games/{world}/players/{player}/story`) are WebSockets."""


@dataclass(frozen=True)
class Refusal:
    detail: str


_STATUSES: dict[type[Exception], int] = {NotFoundError: 404, ConflictError: 409}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": meaning}
    for status, meaning in {
        400: "The body cannot be read, or the Host is not allowed.",
        401: "The token is missing or unknown.",
        403: "The token does not reach this, or the Origin is not allowed.",
        404: "There is no such thing.",
        409: "It contradicts what is stored, as an id with other content does.",
        413: "The body is too large.",
        422: "The request is wrong, and nothing was changed.",
        429: "Too many requests. Send it again later.",
        503: "The database cannot be reached. Send it again later.",
    }.items()
}


def create_app(settings: Settings) -> FastAPI:
    service = Service(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await asyncio.wait([asyncio.wrap_future(service.all_ready)], timeout=_WARM_WITHIN)
        yield
        service.close()

    app = FastAPI(
        title="playsense",
        version=version("playsense"),
        description=_DESCRIPTION,
        docs_url=None,  # both viewers load their scripts from another site
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        lifespan=lifespan,
        max_body_size=BODY_BYTES,
        responses=_REFUSALS,
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
    )
    app.state.service = service
    for topic in taste, skill, matches, players, classroom, arena, story:
        app.include_router(topic.router)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which stops modules
    app.frontend("/", directory=Path(__file__).with_name("pages"), fallback=None)
    for error in InputError, StorageError, RequestValidationError, ClientDisconnect:
        app.add_exception_handler(error, _explain)
    app.add_middleware(Guard, settings=settings, doorman=service.doorman)
    if settings.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.origins,
            allow_methods=["GET", "POST", "PUT", "DELETE"],
            allow_headers=["Authorization"],
            allow_private_network=True,
            expose_headers=["Retry-After"],
        )
    _declare_tokens(app)
    return app


async def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, StorageError):
        logging.getLogger("uvicorn.error").error("%s", error)
        return JSONResponse({"detail": _REFUSALS[503]["description"]}, 503, {"Retry-After": "1"})
    if not isinstance(error, RequestValidationError):
        detail = str(error)
    elif isinstance(error.body, bytes):
        detail = "Send the body as JSON, with Content-Type: application/json."
    else:
        detail = complaint(list(error.errors()))
    status = _STATUSES.get(type(error), 422)
    return JSONResponse({"detail": detail[:1000].encode(errors="replace").decode()}, status)


def _declare_tokens(app: FastAPI) -> None:
    """The guard reads tokens before any route does, so FastAPI has to be told of them."""
    describe = app.openapi

    def with_tokens() -> dict[str, Any]:
        document = describe()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return document | {"security": [{"token": []}, {}]}

    app.openapi = with_tokens  # type: ignore[method-assign]
