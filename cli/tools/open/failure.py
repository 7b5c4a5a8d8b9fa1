"""Saying why the home page did not start, to someone who has no console to read."""

import tempfile
import webbrowser
from pathlib import Path

from cli.web.server.notices import notice_page


def show_failure(message: str) -> None:
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", prefix="karmaledger-", suffix=".html", delete=False
    ) as file:
        file.write(notice_page("karmaledger could not start", *message.splitlines()))
    webbrowser.open(Path(file.name).as_uri())
