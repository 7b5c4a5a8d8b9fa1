"""Running the web server from a terminal, and telling the table where it is."""

import io
import ipaddress
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

import segno

from cli.application.files.own_links import own_links
from cli.terminal.shell import Shell
from cli.tools.files.export import save_export
from cli.web.server.app import Web
from cli.web.server.links import PLAYERS, Keyring, holders
from cli.web.server.listening import Server, listen, origin_of
from cli.web.server.public import PublicAddress
from projections.view import View


def announce(shell: Shell, web: Web, exposed: bool) -> None:
    links = [(label, web.link(holder)) for holder, label in holders(View.of(shell.campaign)).items()]
    width = min(30, max(len(label) for label, _ in links))
    lines = [f"{label + ':':{width + 1}}  {link}" for label, link in links]
    if exposed:
        shell.err.message(
            "Warning: the traffic is not encrypted, so others on this network can read it, links included.\n"
            "Serve only on a network that you trust.",
            "warn",
        )
    if exposed or web.public:
        code = io.StringIO()
        segno.make(web.link(PLAYERS)).terminal(code, border=2, compact=True)
        lines.append(f"\nThe players' link, for phones:\n{code.getvalue().rstrip()}")
    shell.announce({"links": [{"for": label, "url": link} for label, link in links]}, *lines)
    if web.keyring.unsaved:
        shell.err.message(f"{web.keyring.unsaved}, so they will change at the next start.", "warn")
    reach = "" if exposed else " Only this computer can open them: add --host 0.0.0.0 for phones."
    if web.public:
        reach = f" The proxy must lead to {web.origin}."
    shell.say(f"Keep the Judge's link to yourself.{reach} Ctrl-C stops the server.")


def run_server(
    shell: Shell,
    host: str,
    port: int,
    names: Sequence[str],
    url: str | None,
    new_links: bool,
    player_dice: bool,
) -> None:
    public = None if url is None else PublicAddress.parse(url)
    # The file may be replaced by another campaign while it is served.
    links_of: Callable[[str], Path] = lru_cache(1)(lambda campaign_id: own_links(shell.location))
    keyring = Keyring(links_of(shell.campaign.log.entry(1).campaign))
    with listen(host, port) as listener:
        if new_links:
            keyring.replace()
        bound, port = listener.getsockname()[:2]
        exposed = not ipaddress.ip_address(bound).is_loopback
        own = [socket.gethostname(), f"{socket.gethostname()}.local"] if exposed else []
        origin, hosts = origin_of(bound, port, names), [host, *names, *own]
        web = Web(
            shell.location, keyring, origin, save_export, hosts, player_dice, shell.tools, public=public
        )
        web.pool.on_loan = lambda campaign_id: keyring.move_to(links_of(campaign_id))
        server = Server(web.app)
        with closing(web.pool), suppress(KeyboardInterrupt), server.capture_signals():
            announce(shell, web, exposed)
            server.run([listener])
    if server.terminated:
        sys.exit(0)  # Also from the prompt or a script.
