"""One watcher for all the streams of a process, so that a stream can sleep until it is told."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from anyio.lowlevel import RunVar

# The pause between rounds grows with the campaigns, so that idling stays cheap. A stop must be seen in a second.
PAUSE_FOR_EACH, SHORTEST_PAUSE, LONGEST_PAUSE = 0.0025, 0.1, 0.5


class Watched(Protocol):
    def may_have_changed(self) -> bool:
        """Called in a thread, so it may ask the disk."""

    def tell(self) -> None: ...

    def wake_if_due(self) -> bool:
        """Whether any stream was woken."""


class Watcher:
    """It runs only while there is a stream."""

    def __init__(self) -> None:
        self._streams: dict[Watched, int] = {}
        self._tasks: list[asyncio.Task[None]] = []

    @contextmanager
    def watching(self, feed: Watched) -> Iterator[None]:
        if not self._streams:
            # Apart, so that a slow disk holds up neither a beat nor a stop.
            self._tasks = [
                asyncio.create_task(work) for work in (self._notice_writes(), self._wake_viewers())
            ]
        self._streams[feed] = self._streams.get(feed, 0) + 1
        try:
            yield
        finally:
            self._streams[feed] -= 1
            if not self._streams[feed]:
                del self._streams[feed]
            if not self._streams:
                for task in self._tasks:
                    task.cancel()

    async def _notice_writes(self) -> None:
        while True:
            await self._pause()
            for feed in await asyncio.to_thread(_changed, [*self._streams]):
                feed.tell()

    async def _wake_viewers(self) -> None:
        while True:
            await self._pause()
            for feed in [*self._streams]:
                if feed.wake_if_due():
                    await asyncio.sleep(0)  # Beats fall due together, and a tap must not wait for them all.

    async def _pause(self) -> None:
        await asyncio.sleep(min(LONGEST_PAUSE, max(SHORTEST_PAUSE, PAUSE_FOR_EACH * len(self._streams))))


def _changed(feeds: list[Watched]) -> list[Watched]:
    return [feed for feed in feeds if feed.may_have_changed()]


_watcher = RunVar[Watcher]("watcher")


def watcher() -> Watcher:
    """That of the running event loop."""
    _watcher.set(found := _watcher.get(None) or Watcher())
    return found
