"""From errors to statuses and words, for requests and sockets alike."""

import logging
from dataclasses import dataclass
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from playsense.errors import PlaysenseError
from playsense.profiles.fields import describe_errors
from playsense.storage.errors import (
    ConflictError,
    ErasedError,
    NotAllowedError,
    NotFoundError,
    StorageError,
)

EXPLAINED = (HTTPException, PlaysenseError, RequestValidationError, ClientDisconnect)


@dataclass(frozen=True)
class Refusal:
    detail: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": meaning}
    for status, meaning in {
        400: "The body cannot be read, or the Host is not allowed.",
        401: "The token is missing or unknown.",
        403: "The token does not reach this, or the Origin is not allowed.",
        404: "There is no such thing.",
        408: "The body came too slowly.",
        409: "It contradicts what is stored, as an id with other content does.",
        413: "The body is too large.",
        422: "The request is wrong, and nothing was changed.",
        429: "Too many requests. Send it again later.",
        503: "The database is busy or cannot be reached. Send it again later.",
    }.items()
}
_STATUSES: dict[type[Exception], int] = {
    NotAllowedError: 403,
    NotFoundError: 404,
    ErasedError: 404,
    ConflictError: 409,
}


def refusal(error: Exception) -> JSONResponse:
    body = {"detail": reason(error)}
    if isinstance(error, HTTPException):
        return JSONResponse(body, error.status_code, error.headers)
    if isinstance(error, StorageError):
        return JSONResponse(body, 503, {"Retry-After": "1"})
    return JSONResponse(body, status_of(error))


def status_of(error: Exception) -> int:
    """Return the status for bad input."""
    return _STATUSES.get(type(error), 422)


def reason(error: Exception) -> str:
    match error:
        case HTTPException():
            words = error.detail
        case StorageError():  # the cause may name a file or a host, so it goes only to the log
            logging.getLogger("uvicorn.error").error("%s", error)
            words = REFUSALS[503]["description"]
        case RequestValidationError(body=bytes()):
            words = "Send the body as JSON, with Content-Type: application/json."
        case RequestValidationError():
            words = describe_errors(list(error.errors()))
        case _:
            words = str(error)
    return words[:1000].encode(errors="replace").decode()
