"""How each campaign's backups have gone. It is noted apart from them, since their folder may be what fails."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cli.application.files.access import save_privately
from cli.application.files.folders import state_file


class Note(NamedTuple):
    """`latest` is the digest of the latest backup. `failure` is why the last try failed, if it did."""

    latest: str = ""
    failure: str = ""
    # Whether the cause lies in the campaign's own entries.
    damaged: bool = False


# The notes that could not be saved, as on a full disk, by file.
_unsaved: dict[Path, Note] = {}


def read_note(place: str) -> Note:
    if (path := _file(place)) in _unsaved:
        return _unsaved[path]
    with suppress(OSError, ValueError, TypeError):
        return Note(**json.loads(path.read_bytes()))
    return Note()


def write_note(place: str, note: Note) -> None:
    path = _file(place)
    try:
        save_privately(path, note._asdict())
        _unsaved.pop(path, None)
    except OSError:
        _unsaved[path] = note


def _file(place: str) -> Path:
    return state_file("backup-notes", f"{hashlib.sha256(json.dumps(place).encode()).hexdigest()[:32]}.json")
