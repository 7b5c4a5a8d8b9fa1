"""Long work whose progress and result are sent in one page, so that no other request has to find it."""

import time
from collections.abc import Callable

from anyio import create_task_group, sleep
from markupsafe import Markup
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from cli.web.pages.markup import render
from cli.web.server.queues import Queue
from ledger import progress

# Where the progress and the result go in the page. Nothing that a person typed can look like it.
GAP = Markup("<!-- streamed -->")
TICK_SECONDS = 0.1
# A bar is sent again this often though it has not moved, or a proxy would take the answer for dead.
BEAT_SECONDS = 5


class _Left(BaseException):
    """Nobody waits for the result. It passes whatever catches errors on the way."""


class Streamed(Response):
    """`page` has the `GAP`. `work` waits in the `queue`, and its reports of the `task` move the bar."""

    def __init__(self, page: Response, queue: Queue, work: Callable[[], str], task: str) -> None:
        self.start, _, self.end = bytes(page.body).partition(GAP.encode())
        self.queue, self.work, self.task = queue, work, task
        self.status_code, self.background = 200, None
        self.init_headers({"Content-Type": "text/html; charset=utf-8", "X-Accel-Buffering": "no"})
        self._reached = (0, 1)
        self._left = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(part: bytes, more: bool = True) -> None:
            await send({"type": "http.response.body", "body": part, "more_body": more})

        async def show_progress() -> None:
            shown, at = None, 0.0
            while not scope["stopping"]():
                done, total = self._reached
                if 100 * done // total != shown or time.monotonic() > at + BEAT_SECONDS:
                    shown, at = 100 * done // total, time.monotonic()
                    await write(render("judge/rules/progress", done=done, total=total).encode())
                await sleep(TICK_SECONDS)
            self._left = True

        async def notice_leaving() -> None:
            try:
                while (await receive())["type"] != "http.disconnect":
                    pass
            finally:
                self._left = True

        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        await write(self.start)
        async with create_task_group() as helpers:
            helpers.start_soon(show_progress)
            helpers.start_soon(notice_leaving)
            result = await self.queue.run(self._run)
            helpers.cancel_scope.cancel()
        await write(result.encode() + self.end, more=False)

    def _run(self) -> str:
        def watch(task: str, done: int, total: int | None) -> None:
            if self._left:
                raise _Left
            if task == self.task and total:
                self._reached = done, total

        progress.watcher.set(watch)  # The thread has a context of its own.
        try:
            return "" if self._left else self.work()
        except _Left:
            return ""
