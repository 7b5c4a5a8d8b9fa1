"""The lines typed on earlier evenings. Secret ones are left out, and only its owner can read the file."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from prompt_toolkit.history import History

from cli.application.files.folders import state_file

MOST_LINES = 1000
_SECRET = re.compile(r"--(?:secret|whisper)")


class Recall(History):
    """A file that cannot be read or written costs only the recall. Tonight's secret lines are recalled from memory."""

    def __init__(self, campaign: str) -> None:
        super().__init__()
        # The id is read from the campaign's file, so it is not trusted to be a plain name.
        self.path = state_file(re.sub(r"\W", "", campaign)[:64] + ".history")

    def load_history_strings(self) -> Iterable[str]:
        return self.forget()[::-1][:MOST_LINES]

    def store_string(self, string: str) -> None:
        if not _SECRET.search(string):
            self._write([string], "a")

    def forget(self, *secrets: str) -> list[str]:
        """Takes these lines out of the file, with any secret that an earlier release kept. Returns the rest."""
        with suppress(OSError, ValueError):
            lines = [str(json.loads(line)) for line in self.path.read_text("ascii").splitlines()]
            kept = [line for line in lines if line not in secrets and not _SECRET.search(line)]
            if kept != lines:
                self._write(kept[-MOST_LINES:], "w")
            return kept
        return []

    def _write(self, lines: Iterable[str], mode: str) -> None:
        with suppress(OSError):
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with open(self.path, mode, encoding="ascii", opener=partial(os.open, mode=0o600)) as file:
                file.writelines(json.dumps(line) + "\n" for line in lines)
