"""Where a request waits for a thread, and whose turn it is.

Python runs one thread at a time, and threads that run together all finish late. So jobs are done in turn, and work
stands aside for any that is more urgent. Neither waits long for a job that is slow, or that waits for a lock itself.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar

from ledger import progress

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
# In seconds. A job holds up others for at most a turn.
TURN = 0.015
# Whatever stands aside looks again this often. After the longest wait it gets a turn of its own.
GLANCE, LONGEST_WAIT = 0.001, 0.1


class Work:
    """A kind of work, and how many threads it may take. One campaign, perhaps a locked one, never gets them all.

    It stands aside for the work that is `above` it, until that has been quiet for `lull` seconds.
    """

    def __init__(
        self, for_each_campaign: int, in_all: int, above: Sequence["Work"] = (), lull: float = 0
    ) -> None:
        self.for_each_campaign = for_each_campaign
        self._in_all = in_all
        self._above = above
        self._lull = lull
        self._places = RunVar[tuple[CapacityLimiter, asyncio.Lock]]("places")
        self._turns_end: list[float] = []
        self._busy_until = 0.0

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        self._places.set(places := self._places.get(None) or (CapacityLimiter(self._in_all), asyncio.Lock()))
        threads, line = places
        async with self._turn_in(line):
            with self._under_way():
                return await to_thread.run_sync(self.politely, job, *arguments, limiter=threads)

    @asynccontextmanager
    async def _turn_in(self, line: asyncio.Lock) -> AsyncIterator[None]:
        """The next in line goes ahead when the block ends, or when its turn is over.

        A turn that more urgent work cut into is given again. Else a busy server would start ever more threads at once.
        """
        await line.acquire()
        began, held, loop = time.monotonic(), [line], asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        def release() -> None:
            if held:
                held.pop().release()

        def end_turn() -> None:
            nonlocal timer
            if time.monotonic() < min(self._above_busy_until() + TURN, began + 2 * LONGEST_WAIT):
                timer = loop.call_later(TURN, end_turn)
            else:
                release()

        timer = loop.call_later(TURN, end_turn)
        try:
            yield
        finally:
            timer.cancel()
            release()

    def _above_busy_until(self) -> float:
        return max((work._busy_until for work in self._above), default=0)

    @contextmanager
    def _under_way(self) -> Iterator[None]:
        self._busy_until = end = time.monotonic() + TURN
        self._turns_end.append(end)
        try:
            yield
        finally:
            self._turns_end.remove(end)
            self._busy_until = max([time.monotonic(), *self._turns_end])

    def politely(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Does the job in this thread, standing aside between its steps."""
        own_turn_ends = 0.0

        def wait() -> None:
            nonlocal own_turn_ends
            now = began = time.monotonic()
            while own_turn_ends < now < self._above_busy_until() + self._lull:
                time.sleep(max(GLANCE, self._lull))
                if (now := time.monotonic()) > began + LONGEST_WAIT:
                    own_turn_ends = now + TURN

        if self._above:
            progress.waiter.set(wait)  # The thread has a copy of the context.
            wait()
        return job(*arguments)


# Separate, so that an audit never holds up a roll. The lull spans the gap between a tap and its pages.
WRITING = Work(3, 12)
# The news of a write, which a screen shows at once. Its whole page may take longer.
TELLING = Work(1, 12, [WRITING])
READING = Work(3, 12, [WRITING, TELLING])
_PLAYING = (WRITING, TELLING, READING)
# Pages that are looked up, not played from. Any may be far back in a long campaign, and none is likely to be kept.
BROWSING = Work(3, 12, _PLAYING, lull=0.003)
STUDYING = Work(2, 4, _PLAYING, lull=0.003)
# It takes many seconds, which no audit should have to wait for.
REPLAYING = Work(1, 2, [*_PLAYING, STUDYING], lull=0.003)
# Copying and verifying a whole campaign, for the home page, a download or a backup.
MANAGING = Work(1, 8, _PLAYING, lull=0.003)


class Queue:
    """One campaign's, for one kind of work."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._share = CapacityLimiter(work.for_each_campaign)

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        async with self._share:
            return await self._work.run(job, *arguments)
