"""The lines typed on earlier evenings. They may hold secrets, so only their owner can read the file."""

import json
import os
import re
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from prompt_toolkit.history import History

from cli.application.files.folders import state_file

MOST_LINES = 1000


class Recall(History):
    """A file that cannot be read or written costs only the recall."""

    def __init__(self, campaign: str) -> None:
        super().__init__()
        # The id is read from the campaign's file, so it is not trusted to be a plain name.
        self.path = state_file(re.sub(r"\W", "", campaign)[:64] + ".history")

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError, ValueError), self.path.open(encoding="ascii") as file:
            return [str(json.loads(line)) for line in reversed(deque(file, MOST_LINES))]
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with open(self.path, "a", encoding="ascii", opener=partial(os.open, mode=0o600)) as file:
                file.write(json.dumps(string) + "\n")
