"""Saying why the home page did not start, to someone who has no console to read."""

import sys
import tempfile
import webbrowser
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

from cli.web.server.notices import notice_page

TITLE = "karmaledger could not start"


def show_failure(message: str) -> None:
    page = notice_page(TITLE, *message.splitlines())
    for folder in _folders():
        with suppress(OSError):
            (file := folder / f"{TITLE}.html").write_text(page, encoding="utf-8")
            webbrowser.open(file.as_uri())
            return


def _folders() -> Iterator[Path]:
    """Best first. A snap's browser reads no temporary or hidden folder, and a Flatpak's only the downloads."""
    if sys.platform == "linux":
        yield from (platformdirs.user_downloads_path(), Path.home())
    yield Path(tempfile.mkdtemp(prefix="karmaledger-"))
