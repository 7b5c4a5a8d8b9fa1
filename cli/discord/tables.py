"""The campaigns that one bot plays: the one that it was started for, or all that claim a channel on their pages."""

import secrets
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import RLock
from typing import NamedTuple, Protocol

from pydantic import ValidationError

from cli.application.files.access import links_file
from cli.application.files.campaign_pool import CampaignPool
from cli.application.files.channels import BINDING, CODE, ChannelClaim, digest_of, new_code
from cli.application.files.local_channels import LocalChannels, key_of
from cli.application.files.records import Records
from cli.discord import slash
from cli.discord.answers import Answer
from cli.discord.bindings import Binding, Bindings
from cli.discord.messages import said
from cli.discord.offers import Offers
from cli.discord.slash import Slash
from cli.discord.table import DiscordTable
from cli.verbs.catalog import Tools
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Refusal

RETRY_SECONDS = 30


class Tables(Protocol):
    """The attributes can be read on the event loop. The methods wait for a store."""

    playing: Sequence[DiscordTable]
    # The commands that every server has. Any others are given to the servers that need them.
    everywhere: Sequence[Slash]
    # Without this table's channel, the bot has no reason to run.
    essential: DiscordTable | None
    wrong_code: str

    def refresh(self) -> None:
        """Brings `playing` up to date. It is called every second."""

    def opened_by(self, code: str) -> DiscordTable | None: ...

    def use(self, code: str, table: DiscordTable) -> bool:
        """True only once. The table is then among those playing."""

    def vacate(self, channel: int) -> None:
        """Takes it from any campaign that is put away, which would otherwise come back to share it."""


class Place(NamedTuple):
    guild: int
    channel: int
    judge: int
    words: str


def table_in(tables: Tables, channel: int | None) -> DiscordTable | None:
    return next((table for table in tables.playing if table.bindings.now.channel == channel), None)


def claim(tables: Tables, table: DiscordTable, code: str, place: Place) -> Answer:
    """A code moves its own campaign, and never puts another out of its channel."""
    if (present := table_in(tables, place.channel)) and present.key != table.key:
        advice = "Its Judge can disconnect it, on its page. Your code still works in another channel."
        return Answer(said("Another campaign plays in this channel.", advice))
    seal = table.seal()
    if not tables.use(code, table):
        return Answer(said(tables.wrong_code))
    tables.vacate(place.channel)
    table.bindings.move(*place, seal)
    return Answer(
        said(
            "You are the Judge, and the game is in this channel.",
            "Now /give each hero to a member. /help says what else you can do.",
        )
    )


class OneTable:
    """Its records are in the user's own folder. `code` claims a channel once, and is never stored."""

    wrong_code = "That code is wrong, or has been used. For a new one, start the bot with --new-code."

    def __init__(
        self,
        location: str,
        warn: Callable[[str], None],
        tools: Tools | None = None,
        player_dice: bool = False,
        moving: bool = False,
    ) -> None:
        with Campaign.open(location) as campaign:
            campaign_id = campaign.log.entry(1).campaign
        records = LocalChannels().records(key_of(campaign_id))
        bindings = Bindings(records)
        bindings.reread()
        _take_up_file(links_file(campaign_id), bindings, moving)
        self.table = DiscordTable(CampaignPool(location), bindings, Offers(records), warn, tools)
        self.table.player_dice = player_dice
        self.code = new_code() if moving or not bindings.now.channel else ""
        self.playing: Sequence[DiscordTable] = [self.table]
        self.everywhere: Sequence[Slash] = self.table.commands
        self.essential = None if self.code else self.table

    def refresh(self) -> None:
        pass

    def opened_by(self, code: str) -> DiscordTable | None:
        is_right = self.code and secrets.compare_digest(digest_of(code), digest_of(self.code))
        return self.table if is_right else None

    def use(self, code: str, table: DiscordTable) -> bool:
        if is_right := bool(self.opened_by(code)):
            self.code = ""
        return is_right

    def vacate(self, channel: int) -> None:
        pass


def _take_up_file(links: Path, bindings: Bindings, may_start_afresh: bool) -> None:
    """An earlier release kept the channel and the buttons in files, beside the campaign's links."""
    if not (path := links.with_suffix(".discord.json")).is_file():
        return
    try:
        if not bindings.now.channel and (filed := Binding.model_validate_json(path.read_bytes())).channel:
            bindings.change(**dict(filed))
        path.unlink()
        links.with_suffix(".buttons.json").unlink(missing_ok=True)
    except (OSError, ValidationError):
        if not (may_start_afresh or bindings.now.channel):
            raise Refusal(
                f"{path} cannot be read, so the bot does not know its channel.",
                "Add --new-code, and claim the channel again. The campaign is not affected.",
            ) from None


class HostedCampaigns(Protocol):
    """What the bot needs of `host` or `open`. Campaigns go by their keys, and a deleted one has no records."""

    def version(self) -> object:
        """From memory. It differs after anything was announced."""

    def holding(self, kind: str, name: str = "") -> list[str]: ...

    def dormant(self) -> list[str]:
        """Those that have a channel, and are not in play."""

    def records(self, key: str) -> Records: ...

    def pool(self, key: str) -> CampaignPool: ...

    def player_dice(self, key: str) -> bool: ...


class HostedTables:
    """A campaign that cannot be opened is left out and tried again, while the others play on."""

    wrong_code = "That code is wrong, used or too old. Get a new one on the campaign's page, under Discord."

    def __init__(
        self, host: HostedCampaigns, warn: Callable[[str], None], tools: Tools | None = None
    ) -> None:
        self._host = host
        self._warn = warn
        self._tools = tools
        self.playing: Sequence[DiscordTable] = []
        self.everywhere: Sequence[Slash] = slash.IN_EVERY_GAME
        self.essential: DiscordTable | None = None
        self._tables: dict[str, DiscordTable] = {}
        self._version: object = None
        self._retry: float | None = 0.0
        self._lock = RLock()

    def refresh(self) -> None:
        version = self._host.version()
        is_due = self._retry is not None and time.monotonic() >= self._retry
        if version == self._version and not is_due and not any(it.is_replaced for it in self.playing):
            return
        with self._lock:
            self._retry, tables = None, {}
            for key in self._host.holding(BINDING):
                try:
                    tables[key] = self._table(key)
                except LedgerError as error:
                    self._warn(f"Campaign {key} is not on Discord just now: {error}")
                    self._retry = time.monotonic() + RETRY_SECONDS
            self._tables, self.playing, self._version = tables, [*tables.values()], version

    def opened_by(self, code: str) -> DiscordTable | None:
        for key in self._host.holding(CODE, digest_of(code)):
            if ChannelClaim(self._host.records(key)).accepts(code):
                with self._lock:
                    return self._table(key)
        return None

    def use(self, code: str, table: DiscordTable) -> bool:
        with self._lock:
            if is_right := ChannelClaim(self._host.records(table.key)).use(code):
                table.bindings.change()  # With a record, it outlasts a refresh.
                self._tables[table.key] = table
                self.playing = [*self._tables.values()]
            return is_right

    def vacate(self, channel: int) -> None:
        for key in self._host.dormant():
            if (held := ChannelClaim(self._host.records(key))).channel() == channel:
                held.release()

    def _table(self, key: str) -> DiscordTable:
        records, pool, table = self._host.records(key), self._host.pool(key), self._tables.get(key)
        if table and not table.is_replaced and table.pool is pool:
            table.bindings.reread()
        else:
            bindings = table.bindings if table else Bindings(records)
            bindings.reread()

            def warn(text: str) -> None:
                self._warn(f"Campaign {key}: {text}")

            table = DiscordTable(pool, bindings, Offers(records), warn, self._tools, key)
        table.player_dice = self._host.player_dice(key)
        return table
