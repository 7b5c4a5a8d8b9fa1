"""The links to hand out, and the switches for the network and for players' own dice."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import segno
from anyio import to_thread
from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from cli.application.files.access import hero_of
from cli.web.judge.host import Host
from cli.web.judge.messages import plain_lines
from cli.web.pages.markup import render
from cli.web.pages.renderer import Page
from cli.web.server.forms import posted
from cli.web.server.guard import LOOPBACK
from cli.web.server.links import JUDGE, PLAYERS, Keyring, holders
from ledger.errors import Refusal
from projections.view import View


class Link(NamedTuple):
    holder: str
    hero: str | None
    label: str
    anchor: str
    address: str
    code: Markup


async def invite(host: Host, keyring: Keyring, request: Request) -> Response:
    at_home, fault = bool(request.scope.get("local")), []
    if request.method == "POST":
        try:
            return RedirectResponse(await _change(host, keyring, await posted(request), at_home), 303)
        except Refusal as refusal:
            fault = plain_lines(refusal)
    return await to_thread.run_sync(
        _page, host, keyring, request.query_params.get("replaced"), at_home, fault
    )


async def _change(host: Host, keyring: Keyring, typed: Mapping[str, str], at_home: bool) -> str:
    """Does what the form asks, and returns the address to show next."""
    if "network" in typed:
        if not (host.network and at_home):
            raise HTTPException(403, "The network is switched only in the browser that karmaledger opened.")
        if typed["network"] == "on":
            await host.network.switch_on(typed.get("address", ""))
        else:
            await host.network.switch_off()
        return "invite"
    if "dice" in typed:
        host.player_dice = typed["dice"] == "on"
        return "invite#dice"
    holder = typed.get("holder", "")
    keyring.replace(holder)
    return f"../{keyring.token(JUDGE)}/invite?{urlencode({'replaced': holder})}#{anchor_of(holder)}"


def _page(host: Host, keyring: Keyring, replaced: str | None, at_home: bool, fault: list[str]) -> Response:
    addresses = host.network.addresses() if host.network and at_home else []
    listening = urlsplit(host.network.origin).hostname if host.network and at_home else None
    with host.pool.borrowed() as campaign:
        view = View.of(campaign)
        links = [
            Link(it, hero_of(view, it), label, anchor_of(it), host.link(it), qr_code(host.link(it)))
            for it, label in holders(view).items()
        ]
        body = render(
            "judge/invite",
            view=view,
            links=sorted(links, key=lambda it: (it.holder == JUDGE, it.holder == PLAYERS)),
            replaced=replaced,
            fault=fault,
            unsaved=keyring.unsaved,
            moved=listening and listening not in addresses,
            public=host.public,
            reachable=host.public or urlsplit(links[0].address).hostname not in LOOPBACK,
            network=host.network,
            at_home=at_home,
            addresses=addresses,
            player_dice=host.player_dice,
        )
        return host.judges_page(campaign, Page("Invite", "invite", body), 422 if fault else 200, not fault)


def anchor_of(holder: str) -> str:
    return f"link-{hashlib.sha256(holder.encode()).hexdigest()[:8]}"


def qr_code(link: str) -> Markup:
    return Markup(segno.make(link).svg_inline(omitsize=True, light="#fff", title="QR code of the link"))
