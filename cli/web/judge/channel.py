"""The Judge's page for playing on Discord, under `host` and `open`."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from cli.application.files.bot_token import PORTAL
from cli.application.files.channels import CODE_SECONDS, BotStatus, ChannelClaim
from cli.web.judge.host import Host
from cli.web.judge.messages import plain_lines
from cli.web.pages.markup import render
from cli.web.pages.renderer import Page
from cli.web.server.forms import posted
from ledger.errors import LedgerError


class Standing(NamedTuple):
    """`place` is the channel in words, and `trouble` what keeps the bot from posting there."""

    bot: BotStatus
    place: str
    trouble: str
    # False if the channel is that of another copy of the campaign, or of a terminal's bot.
    is_ours: bool = True

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode(errors="replace")).hexdigest()[:16]


class Connection(ABC):
    """One campaign's way to Discord. Its methods wait for a store."""

    @abstractmethod
    def claim(self) -> ChannelClaim: ...

    @abstractmethod
    def standing(self) -> Standing: ...

    def change(self, typed: Mapping[str, str], at_home: bool) -> None:
        """Does what a form asks, apart from making a code."""
        if "release" in typed:
            self.claim().release()


async def channel_page(host: Host, connection: Connection, request: Request) -> Response:
    if "standing" in request.query_params:  # An open page asks whether it is out of date.
        return PlainTextResponse((await to_thread.run_sync(connection.standing)).digest)
    typed = await posted(request, blanks=True) if request.method == "POST" else {}
    return await to_thread.run_sync(_answer, host, connection, typed, bool(request.scope.get("local")))


def _answer(host: Host, connection: Connection, typed: Mapping[str, str], at_home: bool) -> Response:
    fault: list[str] = []
    try:
        connection.change(typed, at_home)
        if typed and "code" not in typed:
            return RedirectResponse("discord", 303)
    except LedgerError as error:
        fault = plain_lines(error)
    standing = connection.standing()
    may_claim = standing.bot.invitation and standing.is_ours and not fault
    body = render(
        "judge/discord",
        standing=standing,
        code=connection.claim().offer() if "code" in typed and may_claim else "",
        minutes=CODE_SECONDS // 60,
        fault=fault,
        hosted=host.hosted,
        at_home=at_home,
        portal=PORTAL,
    )
    with host.pool.borrowed() as campaign:
        return host.judges_page(campaign, Page("Discord", "discord", body), 422 if fault else 200)
