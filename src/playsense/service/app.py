"""Puts the service together."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse

from playsense.service.access import AccessMiddleware
from playsense.service.context import Service
from playsense.service.refusals import EXPLAINED, REFUSALS, refusal
from playsense.service.routes import (
    arena,
    classroom,
    content,
    experiments,
    matches,
    offline,
    players,
    skill,
    story,
    taste,
)
from playsense.service.settings import BODY_BYTES, Settings

_DESCRIPTION = """Tells a game how good its player is and what that player likes now.

Games, players and kinds come into being on first use. Every event has an `event_id`: a retry
counts once and gets the same answer. The arena (`/v1/games/arena/players/{player}/live`) and the
text worlds (`/v1/games/{world}/players/{player}/story`) are WebSockets."""

# Python asks the system, and Windows' registry may say text/plain, which browsers then refuse.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def create_app(settings: Settings) -> FastAPI:
    service = Service(settings)

    app = FastAPI(
        title="playsense",
        version=version("playsense"),
        description=_DESCRIPTION,
        docs_url=None,  # both viewers load their scripts from another site
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        lifespan=lambda _: service.running(),
        max_body_size=BODY_BYTES,
        responses=REFUSALS,
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
    )
    app.state.service = service
    models = taste, skill, content, offline
    for topic in *models, matches, players, classroom, experiments, arena, story:
        app.include_router(topic.router)
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.frontend("/", directory=Path(__file__).with_name("pages"), fallback=None)
    for error in EXPLAINED:
        app.add_exception_handler(error, _explain)
    app.add_exception_handler(Exception, _explain_failure)
    app.add_middleware(AccessMiddleware, settings=settings, authenticator=service.authenticator)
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
    return refusal(error)


async def _explain_failure(request: Request, _: Exception) -> JSONResponse:
    """Answer for an error that we did not foresee. It still goes to the log."""
    if problem := request.app.state.service.warm_up.problem:
        return JSONResponse({"detail": problem}, 503, {"Retry-After": "5"})
    return JSONResponse({"detail": "The service failed. See its log."}, 500)


def _declare_tokens(app: FastAPI) -> None:
    """The middleware reads tokens before any route does, so FastAPI has to be told of them."""
    describe = app.openapi

    def with_tokens() -> dict[str, Any]:
        document = describe()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return document | {"security": [{"token": []}, {}]}

    app.openapi = with_tokens  # type: ignore[method-assign]
