"""What the Judge's pages need of the server that they are part of."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

from starlette.requests import Request
from starlette.responses import Response

from cli.application.files.campaign_pool import CampaignPool
from cli.web.pages.renderer import Page
from cli.web.server.network import Network
from cli.web.server.public import PublicAddress
from ledger.campaign import Campaign
from ledger.entry import Entry
from ledger.log.history import History
from projections.exports.selection import Selection

# Writes an export, of the named format, at a path.
SaveExport = Callable[[str, Selection, Path], None]


class Copier(Protocol):
    """The list of campaigns, which the scope's `library` gives where there is one."""

    can_add: bool

    def play_on(self, parent: History, name: str, entries: Iterable[Entry]) -> str: ...


class Host(Protocol):
    pool: CampaignPool
    player_dice: bool
    save_export: SaveExport
    public: PublicAddress | None
    # Under `serve` there is no switch, and no home page.
    network: Network | None
    home: str
    hosted: bool

    def link(self, holder: str) -> str: ...

    async def invite(self, request: Request) -> Response: ...

    def judges_page(
        self, campaign: Campaign, page: Page, status: int = 200, follows: bool = False
    ) -> Response:
        """The page in its frame. If it `follows`, it is drawn again at each entry."""
        ...
