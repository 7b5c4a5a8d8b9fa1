"""The switch that lets other devices in: a second listener, which never leads to the home page."""

import asyncio
import ipaddress
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from starlette.types import ASGIApp

from cli.application.files.switches import Switches
from cli.web.server.listening import Server, listen_on_any, own_addresses
from ledger.errors import Refusal


def network_addresses() -> list[str]:
    """This computer's, with the likeliest for a home network first: 172.x is more often a virtual machine's."""
    found = [ipaddress.ip_address(address) for address in dict.fromkeys(own_addresses())]
    local = [str(it) for it in found if not (it.is_loopback or it.is_global or it.is_link_local)]
    return sorted(local, key=lambda it: (not it.startswith("192.168."), not it.startswith("10.")))


class _SecondServer(Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to the first server."""
        yield


class Network:
    """It is switched in the first server's event loop. `origin` is empty while it is off."""

    def __init__(
        self,
        app: ASGIApp,
        port: int,
        switches: Switches,
        addresses: Callable[[], list[str]] = network_addresses,
    ) -> None:
        self.switches = switches
        self.app = app
        self.port = port
        self.addresses = addresses
        self.origin = ""
        self._running: tuple[Server, asyncio.Task[None]] | None = None
        self._switching = asyncio.Lock()

    async def resume(self) -> None:
        """On again if it was left on, unless this computer has another address now, as on another network."""
        if address := self.switches.get("network"):
            with suppress(Refusal):
                await self.switch_on(address)

    async def switch_on(self, address: str) -> None:
        if address not in await asyncio.to_thread(self.addresses):
            raise Refusal("This computer is not on that network any more.", "Join the Wi-Fi, and try again.")
        async with self._switching:
            await self._stop()
            self.switches.set("network", address)
            try:
                listener = listen_on_any(address, self.port)
            except Refusal:
                self.switches.set("network", "")
                raise Refusal(
                    "This computer would not let karmaledger use the network.",
                    "Allow it in the firewall's settings, and try again.",
                ) from None
            server = _SecondServer(self.app)
            self.origin = f"http://{address}:{listener.getsockname()[1]}"
            self._running = server, asyncio.create_task(server.serve([listener]))
            # A server that is told to stop before it has started leaves its listener open.
            while not (server.started or self._running[1].done()):
                await asyncio.sleep(0.01)

    async def switch_off(self) -> None:
        await self.close()
        self.switches.set("network", "")

    async def close(self) -> None:
        async with self._switching:
            await self._stop()

    async def _stop(self) -> None:
        if self._running:
            server, task = self._running
            self._running, self.origin, server.should_exit = None, "", True
            await task
