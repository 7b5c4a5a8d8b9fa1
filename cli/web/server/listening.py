"""Listening, and the address at which other devices reach this computer."""

import errno
import gc
import ipaddress
import signal
import socket
import sys
from collections.abc import Iterator, Sequence
from types import FrameType

import ifaddr
import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from cli.application.files.windows_setup import setup_is_waiting
from ledger.errors import Refusal

# How long a busy thread keeps the others waiting, at each of their calls to the system. Python's own is 5 ms.
SWITCH_SECONDS = 0.0001
# A command seldom collects garbage, which would stop a server for a tenth of a second at a time. This takes a moment.
COLLECTIONS = (5_000, 10, 100)


class Server(uvicorn.Server):
    """It gives each request a `stopping` function in its scope, by which a stream knows to end."""

    terminated = False

    def __init__(self, app: ASGIApp) -> None:
        async def application(scope: Scope, receive: Receive, send: Send) -> None:
            scope["stopping"] = lambda: self.should_exit
            await app(scope, receive, send)

        # There is no access log, because every address holds a token.
        config = uvicorn.Config(
            application,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.set_threshold(*COLLECTIONS)
        await super().startup(sockets)

    async def on_tick(self, counter: int) -> bool:
        if setup_is_waiting():
            self.handle_exit(signal.SIGTERM, None)
        return await super().on_tick(counter)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn would raise SIGTERM again once it has stopped, which kills the process with any backup under way.
        if sig == signal.SIGTERM:
            self.should_exit = self.terminated = True
        else:
            super().handle_exit(sig, frame)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, ValueError, TypeError) as error:
        reason = str(getattr(error, "strerror", "") or "it is not an address").partition(" (")[0]
        # Only a command that has --host can come with a bad address.
        is_the_port = getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES)
        way_out = "another --port" if is_the_port else "a --host that is an address of this computer"
        raise Refusal(f"Cannot listen on {host}, port {port}: {reason}.\nChoose {way_out}.") from None
    # Connections inherit this. Without it, every answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen_on_any(host: str, usual_port: int) -> socket.socket:
    """If the usual port is taken, any other will do."""
    try:
        return listen(host, usual_port)
    except Refusal:
        return listen(host, 0)


def own_addresses() -> Iterator[str]:
    """Read from this computer's own interfaces: nothing is sent to find them. An IPv6 address is a tuple."""
    return (it.ip for adapter in ifaddr.get_adapters() for it in adapter.ips if isinstance(it.ip, str))


def origin_of(bound: str, port: int, names: Sequence[str]) -> str:
    """The start of a link that other devices can follow."""
    host = bound
    if names:
        host = names[0]
    elif ipaddress.ip_address(bound).is_unspecified:
        own = () if ":" in bound else map(ipaddress.ip_address, own_addresses())
        found = (str(it) for it in own if not (it.is_loopback or it.is_link_local))
        host = next(found, socket.gethostname())
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
