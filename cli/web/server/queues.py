"""Where a request waits for a thread."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Work:
    """A kind of work, and how many threads it may take. One campaign, perhaps a locked one, never gets them all."""

    def __init__(self, for_each_campaign: int, in_all: int) -> None:
        self.for_each_campaign = for_each_campaign
        self._in_all = in_all
        self._threads = RunVar[CapacityLimiter]("threads")

    def threads(self) -> CapacityLimiter:
        """Those of the running event loop."""
        self._threads.set(found := self._threads.get(None) or CapacityLimiter(self._in_all))
        return found


# Separate, so that an audit never holds up a roll.
READING, STUDYING, WRITING = Work(3, 12), Work(2, 4), Work(3, 12)


class Queue:
    """One campaign's, for one kind of work."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._share = CapacityLimiter(work.for_each_campaign)

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        async with self._share:
            return await to_thread.run_sync(job, *arguments, limiter=self._work.threads())
