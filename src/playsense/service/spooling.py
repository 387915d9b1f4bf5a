"""Answers that may be too large to hold in memory."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile

from starlette.responses import Response, StreamingResponse

from playsense.storage.errors import StorageError

_PART_BYTES = 1_000_000


def spooled_json(write: Callable[..., object], *arguments: object) -> Response:
    """Answer with what `write(*arguments, file)` writes.

    All is written before any is sent. So a slow client holds no transaction open, and a failure
    is an error and not half a document.
    """
    with ExitStack() as stack:
        file = stack.enter_context(SpooledTemporaryFile(_PART_BYTES))
        try:
            write(*arguments, file)
            size = file.tell()
            file.seek(0)
        except OSError as error:
            raise StorageError(f"Cannot write a temporary file: {error.strerror}.") from error
        if size <= _PART_BYTES:
            return Response(file.read(), media_type="application/json")
        closing = stack.pop_all()

    def parts() -> Iterator[bytes]:
        with closing:
            while part := file.read(_PART_BYTES):
                yield part

    return StreamingResponse(parts(), 200, {"Content-Length": str(size)}, "application/json")
