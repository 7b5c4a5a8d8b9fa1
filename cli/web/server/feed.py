"""Server-sent events: one for each entry, whichever process wrote it."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from cli.application import Actor, Application
from cli.application.files.campaign_pool import CampaignPool
from cli.application.files.file_watch import watch_on
from cli.application.files.session_backups import failure_of
from cli.verbs.words import in_words
from cli.web.server.links import JUDGE, view_for
from cli.web.server.queues import TELLING, Queue
from cli.web.server.watcher import watcher
from ledger.campaign import Campaign
from ledger.common.amending.secrecy import EntryHidden
from ledger.common.amending.strikes import EntriesStruck
from ledger.entry import Entry
from ledger.errors import LedgerError
from ledger.story.wording import Reworded
from projections.view import View
from projections.wording.news import is_news, what_follows

# live.js gives up on a stream after two of these have passed in silence.
BEAT_SECONDS = 5.0
# A viewer who is further behind, as after an import, hears only of the latest.
LONGEST_BACKLOG = 1000
MOST_REMEMBERED = 64
# By a holder and the last entry that they were told of: the last entry now, and the events since.
_News = dict[tuple[str, int | None], tuple[int, str]]


def _withdrawn(shown: Entry) -> list[int]:
    """The entries whose words it takes back. Of a run, only the first."""
    altered = (event.entry for event in shown.events if isinstance(event, EntryHidden | Reworded))
    return [*altered, *(event.first for event in shown.events_of(EntriesStruck))]


@dataclass(eq=False)
class _Viewer:
    holder: str
    # The last entry that it was told of.
    after: int | None
    welcome: Callable[[], bool]
    spoke: float = field(default_factory=time.monotonic)
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    def is_owed_a_beat(self) -> bool:
        return time.monotonic() - self.spoke > BEAT_SECONDS


class Feed:
    """Its streams sleep until it is told of a write: by this process at once, or else by the watcher.

    `reread_links` brings up to date whatever the streams' `welcome` goes by.
    """

    def __init__(self, pool: CampaignPool, reread_links: Callable[[], object]) -> None:
        self.pool = pool
        self._reread_links = reread_links
        self._was_written = watch_on(pool, self.tell_from_a_thread)
        self._loop: asyncio.AbstractEventLoop | None = None
        # Empty while the campaign cannot be read.
        self._seal = ""
        self._stale = True
        self._viewers: set[_Viewer] = set()
        self._told: _News = {}
        self._lock = asyncio.Lock()
        self._reading = Queue(TELLING)

    async def stream(
        self, holder: str, after: int | None, welcome: Callable[[], bool], beats: bool = False
    ) -> AsyncIterator[str]:
        """Begins after an entry, or from now. It ends when the viewer is no longer `welcome`.

        That is asked often, so it must answer from memory. With `beats`, a `head` event gives the seal after
        each change and every few seconds, so that a page can tell a quiet table from a dead connection.
        """
        viewer, seen, opening = _Viewer(holder, after, welcome), "", "retry: 1000\n\n"
        self._stale = True  # Perhaps nobody was watching.
        self._viewers.add(viewer)
        self._loop = asyncio.get_running_loop()
        try:
            with watcher().watching(self):
                while welcome():
                    viewer.woken.clear()
                    text, changed = "", False
                    async with self._lock:
                        try:
                            await self._catch_up()
                            if self._seal not in ("", seen) and welcome():
                                viewer.after, text = await self._news(holder, viewer.after)
                                seen, changed = self._seal, True
                        except (
                            LedgerError
                        ):  # A busy or absent store is tried again at the watcher's next round.
                            self._seal = ""
                        seal = self._seal
                    if (
                        not welcome()
                    ):  # Reading may have shown that the campaign was replaced, with its links.
                        return
                    if changed or viewer.is_owed_a_beat():
                        beat = (
                            f"event: head\ndata: {json.dumps(self._head(holder, seal))}\n\n" if beats else ""
                        )
                        # A ping only ever says that there is nothing else to say.
                        yield (opening + text + beat) or ": ping\n\n"
                        viewer.spoke, opening = time.monotonic(), ""
                    await viewer.woken.wait()
        finally:
            self._viewers.remove(viewer)

    def tell(self) -> None:
        """That the campaign or its links may have changed. Call it in the event loop."""
        self._stale = True
        for viewer in self._viewers:
            viewer.woken.set()

    def tell_from_a_thread(self) -> None:
        if self._loop and self._viewers:
            with suppress(RuntimeError):  # The server has just stopped.
                self._loop.call_soon_threadsafe(self.tell)

    def may_have_changed(self) -> bool:
        self._reread_links()
        return self._was_written() or not self._seal

    def wake_if_due(self) -> bool:
        due = [viewer for viewer in self._viewers if viewer.is_owed_a_beat() or not viewer.welcome()]
        for viewer in due:
            viewer.woken.set()
        return bool(due)

    def _head(self, holder: str, seal: str) -> dict[str, object]:
        # A backup can fail after its answer has gone, and that makes no entry.
        alarm = {"alarm": True} if holder == JUDGE and failure_of(self.pool.location) else {}
        return {"seal": seal, **alarm}

    async def _catch_up(self) -> None:
        if not self._stale:
            return
        self._stale = False
        try:
            listeners = {(viewer.holder, viewer.after) for viewer in self._viewers}
            seal, told = await self._reading.run(self._read_changes, listeners, self._seal)
        except asyncio.CancelledError:  # This viewer has left, so the next one must read.
            self._stale = True
            raise
        if seal != self._seal:
            self._seal, self._told = seal, told

    async def _news(self, holder: str, after: int | None) -> tuple[int, str]:
        if (holder, after) not in self._told:
            if len(self._told) > MOST_REMEMBERED:
                self._told.clear()
            self._told |= (await self._reading.run(self._read_changes, {(holder, after)}, ""))[1]
        return self._told[holder, after]

    def _read_changes(self, listeners: Iterable[tuple[str, int | None]], known: str) -> tuple[str, _News]:
        """The seal and, unless that is the `known` one, everyone's news. One loan serves them all."""
        if known:
            self._was_written()  # What is read here need not be read again when the watcher sees it.
        with self.pool.borrowed() as campaign:
            now = self.pool.view(campaign, False)
            if (seal := now.history.seal) == known:
                return seal, {}
            told = {
                (holder, after): (now.number, _events(campaign, _view_of(now, holder), after))
                for holder, after in listeners
            }
        self._reread_links()  # A link that was replaced before these entries must not hear of them.
        return seal, told


def _view_of(now: View, holder: str) -> View:
    return now if holder == JUDGE else view_for(now.for_players(), holder)


def _events(campaign: Campaign, view: View, after: int | None) -> str:
    if after is None:
        after = view.number
    elif after > view.number:  # The file was replaced by a shorter one.
        after = view.number - 1
    events = []
    application = Application(campaign, Actor.onlooker() if view.players else Actor.the_judge())
    for entry, lines in application.since(max(after, view.number - LONGEST_BACKLOG), view):
        text = [line.text for line in lines]
        announced = [*lines, *what_follows(view, entry)] if is_news(view, entry) else []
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
    return "".join(events)
