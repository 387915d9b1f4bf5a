"""How a service is set up, and the limits that it holds requests to."""

import sys
from dataclasses import dataclass, field

BODY_BYTES = 1_000_000
BATCH_BYTES = 4_000_000
CONTENT_BYTES = 32_000_000
IMPORT_BYTES = 128_000_000
MESSAGE_BYTES = 4096  # over a WebSocket
MOST_IN_BATCH = 1000
MOST_WAITING = 50_000  # events queued for the disk
MOST_SIMULATIONS = 200_000
MOST_STORIES = 500
SOCKETS_A_PLAYER = 3
# On Windows `select` watches at most 512 sockets, and one more would stop the service.
MOST_CONNECTIONS = 500 if sys.platform == "win32" else sys.maxsize

CLIENT_TIMEOUT = 10.0  # seconds for a request's headers, and for a pause in its body
SLOWEST_BODY = 1000  # bytes a second
SEND_TIMEOUT = 30.0  # seconds for a client to take some of what it is sent
SAVE_TIMEOUT = 60.0  # seconds that a player waits for their match's report
REFIT_CHECK = 10.0  # seconds between looks for a content that is due to be fitted again
COMPILE_TIMEOUT = 300.0  # seconds; a compile takes under one minute

# Requests a second. A caller may spend ten seconds' worth at once.
ADDRESS_RATE = 500
LEARNER_RATE = 30
MESSAGE_RATE = 200
EVENTS_A_REQUEST = 5  # what a learner's batch counts as


@dataclass(frozen=True, kw_only=True)
class Settings:
    database: str | None = None
    token: str | None = field(default=None, repr=False)
    """The operator's. Without one, every caller is the operator, and only loopback is served."""
    hosts: tuple[str, ...] = ()
    """Names, besides its addresses, that the service may be called by."""
    origins: tuple[str, ...] = ()
    """Other sites whose pages may call it."""
    experiments: tuple[str, ...] = ()
    """The files of those to run."""
    live_matches: int = 40
    rate: int = 10_000
    """The operator's requests a second."""
