"""Server-sent events: one for each entry, whichever process wrote it."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from cli.application import Actor, Application
from cli.application.campaign_pool import CampaignPool, seal_of
from ledger.errors import LedgerError

POLL_SECONDS = 0.1
PING_SECONDS = 15
# A viewer who is further behind, as after an import, hears only of the latest.
LONGEST_BACKLOG = 1000


class Feed:
    """SQLite cannot announce a write, so the head is polled: once for all viewers, and only while there are any."""

    def __init__(self, pool: CampaignPool) -> None:
        self.pool = pool
        self.closed = False
        self._seal = ""
        self._polled = 0.0
        self._told: dict[tuple[bool, int | None], tuple[int, str]] = {}
        self._lock = asyncio.Lock()

    async def stream(
        self, players: bool, after: int | None, welcome: Callable[[], bool]
    ) -> AsyncIterator[str]:
        """Begins after an entry, or from now. It ends when the viewer's link is no longer `welcome`."""
        seen, spoke = "", time.monotonic()
        while not self.closed and welcome():
            text = ""
            async with self._lock:
                with suppress(LedgerError):  # A busy or absent store is tried again at the next poll.
                    await self._poll()
                    if self._seal != seen and welcome():
                        after, text = await self._news(players, after)
                        text, seen = text if seen else f"retry: 1000\n\n{text}", self._seal
            if text or time.monotonic() - spoke > PING_SECONDS:
                spoke = time.monotonic()
                yield text or ": ping\n\n"
            await asyncio.sleep(POLL_SECONDS)

    async def _poll(self) -> None:
        if time.monotonic() - self._polled < POLL_SECONDS:
            return
        try:
            seal = await asyncio.to_thread(self._read_seal)
        finally:
            self._polled = time.monotonic()
        if seal != self._seal:
            self._seal, self._told = seal, {}

    async def _news(self, players: bool, after: int | None) -> tuple[int, str]:
        if (players, after) not in self._told:
            if len(self._told) > 16:
                self._told.clear()
            self._told[players, after] = await asyncio.to_thread(self._read_news, players, after)
        return self._told[players, after]

    def _read_seal(self) -> str:
        with self.pool.borrowed() as campaign:
            return seal_of(campaign)

    def _read_news(self, players: bool, after: int | None) -> tuple[int, str]:
        with self.pool.borrowed() as campaign:
            view = self.pool.view(campaign, players)
            if after is None:
                after = view.number
            elif after > view.number:  # The file was replaced by a shorter one.
                after = view.number - 1
            events = []
            application = Application(campaign, Actor.onlooker() if players else Actor.the_judge())
            for entry, lines in application.since(max(after, view.number - LONGEST_BACKLOG), view):
                data = {"entry": entry.number, "text": [line.text for line in lines]}
                events.append(f"id: {entry.number}\ndata: {json.dumps(data)}\n\n")
            return view.number, "".join(events)
