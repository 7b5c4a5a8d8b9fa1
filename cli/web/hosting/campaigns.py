"""The hosted campaigns' pages, which are those of `serve` with other addresses."""

from collections.abc import Callable
from functools import partial
from threading import Lock

from starlette.requests import Request
from starlette.responses import Response

from cli.application.files.channels import BotStatus, ChannelClaim
from cli.application.files.switches import RecordedSwitches
from cli.verbs.catalog import Tools
from cli.web.hosting.door import HOME
from cli.web.hosting.invite import Inviting
from cli.web.hosting.records import HOST, RegisterRecords
from cli.web.hosting.register import Register
from cli.web.hosting.seats import Seat
from cli.web.judge.channel import Connection, Standing, channel_page
from cli.web.judge.host import SaveExport
from cli.web.judge.routes import judges_route
from cli.web.server.app import CampaignPages
from cli.web.server.public import PublicAddress


class SeatAddresses:
    def __init__(self, register: Register, campaign: str) -> None:
        self._campaign = campaign
        self.switches = RecordedSwitches(RegisterRecords(register, campaign))

    def token(self, holder: str) -> str:
        return Seat(self._campaign, holder).address

    def reread(self) -> None:
        """The addresses never change."""


class HostedConnection(Connection):
    def __init__(self, register: Register, campaign: str) -> None:
        self._records, self._shared = RegisterRecords(register, campaign), RegisterRecords(register, HOST)

    def claim(self) -> ChannelClaim:
        return ChannelClaim(self._records)

    def standing(self) -> Standing:
        return Standing(BotStatus.kept_in(self._shared), *self.claim().standing())


class HostedCampaign(CampaignPages):
    hosted = True

    def __init__(self, key: str, host: "HostedCampaigns") -> None:
        keys = SeatAddresses(host.register, key)
        channel = partial(channel_page, self, HostedConnection(host.register, key))
        own = [judges_route("discord", channel, "POST")]
        super().__init__(
            host.location(key), keys, host.save_export, tools=host.tools, public=host.public, own=own
        )
        self.key = key
        self.register = host.register
        self.home = f"{host.public}/{HOME}/"
        self._inviting = Inviting(self, key, host.register, host.public)

    def link(self, holder: str) -> str:
        return f"{self.public}/{self.keys.token(holder)}/"

    def is_welcome(self, request: Request) -> bool:
        return not request.scope["visit"].ended

    async def invite(self, request: Request) -> Response:
        return await self._inviting.answer(request)


class HostedCampaigns:
    """`location` gives the file or the address of a campaign, from its key."""

    def __init__(
        self,
        register: Register,
        public: PublicAddress,
        location: Callable[[str], str],
        tools: Tools,
        save_export: SaveExport,
    ) -> None:
        self.register = register
        self.public = public
        self.location = location
        self.tools = tools
        self.save_export = save_export
        self._pages: dict[str, HostedCampaign] = {}
        self._lock = Lock()

    def pages_of(self, key: str) -> HostedCampaign:
        with self._lock:
            if key not in self._pages:
                self._pages[key] = HostedCampaign(key, self)
            return self._pages[key]

    def close(self) -> None:
        for pages in self._pages.values():
            pages.pool.close()
