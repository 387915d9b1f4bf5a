"""Opens the port and runs the service, in one process or several."""

import dataclasses
import gc
import json
import os
import re
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from playsense.errors import InputError
from playsense.groups.experiments.design import read_design
from playsense.groups.experiments.participants import Experiments
from playsense.groups.experiments.registry import Experiment
from playsense.groups.tokens import new_token
from playsense.matches.calibrations import data_folder
from playsense.profiles.store import Store
from playsense.saving import replacing
from playsense.service.access import is_loopback
from playsense.service.app import create_app
from playsense.service.settings import MESSAGE_BYTES, SEND_TIMEOUT, Settings
from playsense.service.timeouts import HeaderTimeoutProtocol
from playsense.service.warming import warm_now

_HANDOVER = "PLAYSENSE_WORKER_SETTINGS"
# Windows' usual loop closes the port for good if a client drops a connection as it is accepted.
_LOOP = "asyncio:SelectorEventLoop" if sys.platform == "win32" else "auto"
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def settings_for(
    host: str, *, tokens: bool, hosts: Sequence[str], origins: Sequence[str]
) -> Settings:
    """Tokens are needed as soon as anything but this machine could call."""
    shared = tokens or hosts or "PLAYSENSE_TOKEN" in os.environ or not is_loopback(host)
    return Settings(
        token=_operator_token() if shared else None,
        hosts=(*map(_host_name, hosts), host.lower(), socket.gethostname().lower()),
        origins=tuple(map(_origin, origins)),
    )


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    designs = [*map(read_design, settings.experiments)]
    with Store(settings.database) as store:
        if workers > 1 and store.database.is_sqlite:
            raise InputError("Several workers need PostgreSQL: --database postgresql://…")
        running = [*Experiments(store, designs).running.values()]
        first_needed = ["taste", "director"] if store.contents.any_stored() else ["taste"]
    _listen(host, port).close()  # a port that is taken is refused before any wait
    os.environ[_HANDOVER] = json.dumps(dataclasses.asdict(settings))
    app = worker() if workers == 1 else f"{__name__}:worker"
    warm_now(*first_needed)
    with _listen(host, port) as listener:
        _announce(settings, host, listener.getsockname()[1], store.database.name, running)
        config = uvicorn.Config(
            app,
            factory=workers > 1,
            workers=workers,
            loop=_LOOP,
            http=HeaderTimeoutProtocol,
            log_level="warning",
            access_log=False,
            server_header=False,
            ws_max_size=MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=3,
            timeout_worker_healthcheck=60,
        )
        with suppress(KeyboardInterrupt):
            if workers > 1:
                Multiprocess(config, sockets=[listener]).run()
            else:
                uvicorn.Server(config).run([listener])


def worker() -> FastAPI:
    app = create_app(Settings(**json.loads(os.environ[_HANDOVER])))
    # A frame is due every 17 ms. It must not wait for another thread's turn to end, nor for the
    # collector to walk through all that the compiler has left in memory.
    sys.setswitchinterval(0.001)
    app.state.service.warm_up.everything.add_done_callback(lambda _: gc.freeze())
    return app


def _operator_token() -> str:
    """Return PLAYSENSE_TOKEN, or else the one in the data folder, which is made if need be."""
    path = data_folder() / "token"
    try:
        token = given = os.environ.get("PLAYSENSE_TOKEN")
        if token is None:
            token = path.read_text("utf-8-sig", "replace").strip() if path.exists() else ""
        if given is None and not token:
            token = new_token()
            with replacing(path) as draft:
                draft.touch()
                draft.chmod(0o600)
                draft.write_text(token)
    except OSError as error:
        raise InputError(f"Cannot keep the token in {path}: {error.strerror}.") from error
    if not re.fullmatch(r"[!-~]{16,200}", token):
        source = path if given is None else "PLAYSENSE_TOKEN"
        raise InputError(f"{source} must hold 16 to 200 ASCII characters, with no spaces.")
    return token


def _host_name(text: str) -> str:
    if not re.fullmatch(r"[^:/*\s]+", text):
        raise InputError(f"A host name is like example.org, with no scheme or port; not {text!r}.")
    return text.lower()


def _origin(text: str) -> str:
    """Spell an origin as browsers send it."""
    parts = re.fullmatch(r"([a-z][a-z0-9+.-]*)://([^/*\s]+)/?", text.strip().lower())
    if not parts:
        raise InputError(f"An origin is like https://example.org:8080, with no path; not {text!r}.")
    return f"{parts[1]}://{parts[2].removesuffix(_USUAL_PORTS.get(parts[1], ''))}"


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}:{port}: {reason}. Try another --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":  # closing would wait for ever on a client that has stopped reading
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(1000 * SEND_TIMEOUT))
    return listener


def _announce(
    settings: Settings, host: str, port: int, database: str, experiments: list[Experiment]
) -> None:
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
    address = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
    lines = [f"playsense is at {address}  (Ctrl-C stops it)", f"Records are kept in {database}"]
    if "PLAYSENSE_TOKEN" in os.environ:
        lines.append("Tokens are required. The instructor's is in PLAYSENSE_TOKEN.")
    elif settings.token:
        lines.append(f"Tokens are required. The instructor's is in {data_folder() / 'token'}")
        if sys.stdout.isatty():  # a log is no place for it
            lines.append(f"Sign in with {address}/class.html#token={settings.token}")
    for it in experiments:
        joining = f"at {address}/join.html#{it.code}" if it.design.by_link else "by playing"
        lines.append(f"Players join {it.design.name} {joining}")
    if experiments:
        lines.append(f"The results are at {address}/experiment.html")
    print("\n".join(lines), flush=True)
