"""Server-sent events: one for each entry, whichever process wrote it."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable

from cli.application import Actor, Application
from cli.application.files.campaign_pool import CampaignPool
from cli.application.files.session_backups import failure_of
from cli.verbs.words import in_words
from cli.web.server.file_watch import FileWatch
from cli.web.server.links import JUDGE, view_for
from ledger.common.amending.secrecy import EntryHidden
from ledger.common.amending.strikes import EntriesStruck
from ledger.entry import Entry
from ledger.errors import LedgerError
from ledger.story.wording import Reworded
from projections.wording.news import is_news, revealed_by

POLL_SECONDS = 0.1
# live.js gives up on a stream after two of these have passed in silence.
BEAT_SECONDS = 5.0
# A viewer who is further behind, as after an import, hears only of the latest.
LONGEST_BACKLOG = 1000
MOST_REMEMBERED = 64


def _withdrawn(shown: Entry) -> list[int]:
    """The entries whose words it takes back. Of a run, only the first."""
    altered = (event.entry for event in shown.events if isinstance(event, EntryHidden | Reworded))
    return [*altered, *(event.first for event in shown.events_of(EntriesStruck))]


class Feed:
    """SQLite cannot announce a write, so the head is polled: once for all viewers, and only while there are any."""

    def __init__(self, pool: CampaignPool) -> None:
        self.pool = pool
        self._watch = FileWatch(pool.location)
        # Empty while the campaign cannot be read.
        self._seal = ""
        self._polled = 0.0
        self._told: dict[tuple[str, int | None], tuple[int, str]] = {}
        self._lock = asyncio.Lock()

    async def stream(
        self, holder: str, after: int | None, welcome: Callable[[], bool], beats: bool = False
    ) -> AsyncIterator[str]:
        """Begins after an entry, or from now. It ends when the viewer is no longer `welcome`.

        With `beats`, a `head` event gives the seal after each change and every few seconds, so that a page
        can tell a quiet table from a dead connection.
        """
        seen, spoke, opening = "", time.monotonic(), "retry: 1000\n\n"
        while welcome():
            text, changed = "", False
            async with self._lock:
                try:
                    await self._poll()
                    if self._seal not in ("", seen) and welcome():
                        after, text = await self._news(holder, after)
                        seen, changed = self._seal, True
                except LedgerError:  # A busy or absent store is tried again at the next poll.
                    self._seal = ""
                seal = self._seal
            if not welcome():  # Reading may have shown that the campaign was replaced, with its links.
                return
            if changed or time.monotonic() - spoke > BEAT_SECONDS:
                beat = f"event: head\ndata: {json.dumps(self._head(holder, seal))}\n\n" if beats else ""
                # A ping only ever says that there is nothing else to say.
                yield (opening + text + beat) or ": ping\n\n"
                spoke, opening = time.monotonic(), ""
            await asyncio.sleep(POLL_SECONDS)

    def _head(self, holder: str, seal: str) -> dict[str, object]:
        # A backup can fail after its answer has gone, and that makes no entry.
        alarm = {"alarm": True} if holder == JUDGE and failure_of(self.pool.location) else {}
        return {"seal": seal, **alarm}

    async def _poll(self) -> None:
        if time.monotonic() - self._polled < POLL_SECONDS:
            return
        try:
            seal = await asyncio.to_thread(self._read_seal)
        finally:
            self._polled = time.monotonic()
        if seal != self._seal:
            self._seal, self._told = seal, {}

    async def _news(self, holder: str, after: int | None) -> tuple[int, str]:
        if (holder, after) not in self._told:
            if len(self._told) > MOST_REMEMBERED:
                self._told.clear()
            self._told[holder, after] = await asyncio.to_thread(self._read_news, holder, after)
        return self._told[holder, after]

    def _read_seal(self) -> str:
        self._watch.location = self.pool.location  # A rename moves the file.
        if not self._watch.may_have_changed() and self._seal:
            return self._seal
        with self.pool.borrowed() as campaign:
            return campaign.log.seal()

    def _read_news(self, holder: str, after: int | None) -> tuple[int, str]:
        with self.pool.borrowed() as campaign:
            view = view_for(self.pool.view(campaign, holder != JUDGE), holder)
            if after is None:
                after = view.number
            elif after > view.number:  # The file was replaced by a shorter one.
                after = view.number - 1
            events = []
            application = Application(campaign, Actor.the_judge() if holder == JUDGE else Actor.onlooker())
            for entry, lines in application.since(max(after, view.number - LONGEST_BACKLOG), view):
                text = [line.text for line in lines]
                announced = [*lines, *revealed_by(view, entry)] if is_news(view, entry) else []
                data = {
                    "entry": entry.number,
                    "text": text,
                    "words": [in_words(line.text) for line in announced],
                }
                data["whisper"] = view.players and bool(entry.whisper)
                if strikes := entry.events_of(EntriesStruck):
                    data["struck"] = [(event.first, event.last) for event in strikes]
                if withdrawn := _withdrawn(entry):
                    data["withdraws"] = min(withdrawn)
                events.append(f"id: {entry.number}\ndata: {json.dumps(data)}\n\n")
            return view.number, "".join(events)
