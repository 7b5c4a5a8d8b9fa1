"""Shows how far work has come, once it has taken a second."""

import time
from typing import IO, TYPE_CHECKING

from ledger.progress import READING

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 1.0


class ProgressBar:
    """It draws when it is told of progress, and `clear` is called before anything else is printed."""

    def __init__(self, stream: IO[str]) -> None:
        self.stream = stream
        self._bar: Progress | None = None
        self._task = ""
        self._next: float | None = None

    def __call__(self, task: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if self._next is None:
            self._next = now + PATIENCE
        if self._task in ("", READING):
            self._task = task
        if now >= self._next and (task == self._task or now >= self._next + PATIENCE):
            self._task, self._next = task, now + 0.1
            bar = self._bar or self._start()
            bar.update(bar.task_ids[0], description=task, completed=done, total=total, refresh=True)

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._task, self._next = None, "", None

    def _start(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            console=Console(file=self.stream),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._bar.add_task("")
        self._bar.start()
        return self._bar
