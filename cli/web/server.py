"""Listening, and telling the table where."""

import io
import ipaddress
import socket
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import FrameType

import segno
import uvicorn

from cli.terminal.shell import Shell
from cli.web.app import Web
from cli.web.links import PLAYERS, Keyring, holders, links_file
from ledger.errors import Refusal
from projections.document import Block, Report, Verbatim
from projections.view import View

SIOCGIFADDR = 0x8915


class Server(uvicorn.Server):
    def __init__(self, web: Web) -> None:
        # There is no access log, because every address holds a token.
        config = uvicorn.Config(
            web.app,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self.web = web

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.web.feed.closed = True
        super().handle_exit(sig, frame)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, ValueError, TypeError) as error:
        reason = str(getattr(error, "strerror", "") or "it is not an address").partition(" (")[0]
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {reason}.\n"
            "Choose another --port, or a --host that is an address of this computer."
        ) from None
    # Connections inherit this. Without it, every answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def own_addresses() -> Iterator[str]:
    """Read from this computer's own interfaces: nothing is sent to find them."""
    if sys.platform == "linux":
        import fcntl

        with socket.socket(type=socket.SOCK_DGRAM) as handle:
            for _, name in socket.if_nameindex():
                with suppress(OSError):
                    yield socket.inet_ntoa(
                        fcntl.ioctl(handle, SIOCGIFADDR, struct.pack("256s", name.encode()))[20:24]
                    )
    else:
        with suppress(OSError):
            yield from socket.gethostbyname_ex(socket.gethostname())[2]


def origin_of(bound: str, port: int, names: Sequence[str]) -> str:
    """The start of a link that other devices can follow."""
    host = bound
    if names:
        host = names[0]
    elif ipaddress.ip_address(bound).is_unspecified:
        found = (
            it for it in own_addresses() if not ipaddress.ip_address(it).is_loopback and ":" not in bound
        )
        host = next(found, socket.gethostname())
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def announce(shell: Shell, web: Web, exposed: bool) -> None:
    links = [(label, web.link(holder)) for holder, label in holders(View.of(shell.campaign)).items()]
    width = min(30, max(len(label) for label, _ in links))
    blocks: list[Block] = [Verbatim(f"{label + ':':{width + 1}}  {link}") for label, link in links]
    if exposed:
        shell.err.message(
            "Warning: the traffic is not encrypted, so others on this network can read it, links included.\n"
            "Serve only on a network that you trust.",
            "warn",
        )
        code = io.StringIO()
        segno.make(web.link(PLAYERS)).terminal(code, border=2, compact=True)
        blocks.append(Verbatim(f"\nThe players' link, for phones:\n{code.getvalue().rstrip()}"))
    shell.out.report(
        Report({"links": [{"for": label, "url": it} for label, it in links]}, blocks), shell.json
    )
    shell.out.stream.flush()
    if web.keyring.unsaved:
        shell.err.message(f"{web.keyring.unsaved}, so they will change at the next start.", "warn")
    reach = "" if exposed else " Only this computer can open them: add --host 0.0.0.0 for phones."
    shell.say(f"Keep the Judge's link to yourself.{reach} Ctrl-C stops the server.")


def serve(
    shell: Shell, host: str, port: int, names: Sequence[str], new_links: bool, player_dice: bool
) -> None:
    keyring = Keyring(links_file(shell.campaign.log.entry(1).campaign))
    with listen(host, port) as listener:
        if new_links:
            keyring.replace()
        bound, port = listener.getsockname()[:2]
        exposed = not ipaddress.ip_address(bound).is_loopback
        own = [socket.gethostname(), f"{socket.gethostname()}.local"] * exposed
        web = Web(shell.location, keyring, origin_of(bound, port, names), [host, *names, *own], player_dice)
        try:
            with suppress(KeyboardInterrupt):
                announce(shell, web, exposed)
                Server(web).run([listener])
        finally:
            web.pool.close()
