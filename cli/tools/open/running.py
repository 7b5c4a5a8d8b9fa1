"""Running the home page's server, once for each user."""

import asyncio
import json
import logging
import socket
import sys
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Thread
from urllib.parse import urlencode

from filelock import FileLock, Timeout

from cli.application.files.access import save_privately
from cli.application.files.channels import BotStatus
from cli.application.files.folders import campaigns_folder, data_folder
from cli.application.files.windows_setup import came_from_setup
from cli.terminal.shell import Shell
from cli.tools.campaigns import init
from cli.tools.files.export import save_export
from cli.tools.files.journals import play_journal
from cli.tools.open.icon import add_icon
from cli.verbs.catalog import Tools
from cli.web.desktop.app import Computer, Desktop
from cli.web.desktop.bot import PlayedHere
from cli.web.server.listening import Server, listen_on_any
from ledger.errors import Refusal
from ledger.store import is_url

LOOPBACK = "127.0.0.1"
# How long a second start waits for the first to say where it is, or to finish stopping.
STARTING_SECONDS = 30


def home_at(
    listener: socket.socket, folder: Path, elsewhere: Callable[[], list[Path]], tools: Tools
) -> Desktop:
    origin = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
    icon = None if came_from_setup() else add_icon
    bot = partial(_run_bot, tools)
    home = Desktop(
        Computer(folder, elsewhere, tools, save_export, init.file_named, play_journal, icon, bot), origin
    )
    home.serve_all()  # Pages that were left open, and players' links, work again at once.
    return home


def _run_bot(
    tools: Tools, played: PlayedHere, token: str, report: Callable[[BotStatus], None], stop: Event
) -> None:
    from cli.discord.client.bot import Bot
    from cli.discord.client.running import run_until
    from cli.discord.tables import HostedTables

    warn = logging.getLogger(__name__).warning
    run_until(stop, lambda: Bot(HostedTables(played, warn, tools), report), token, report)


async def serve_home(home: Desktop, listener: socket.socket) -> bool:
    """Until Quit is pressed, or a signal comes. Returns whether that was SIGTERM."""
    server = Server(home)
    home.stop = lambda: setattr(server, "should_exit", True)
    try:
        await home.network.resume()
        home.bot.start()
        await server.serve([listener])
    finally:
        await home.network.close()
        home.bot.stop()
        home.campaigns.close()
    return server.terminated


def run_home(shell: Shell, port: int, browser: bool, file: str | None) -> None:
    """With a `file`, the address that is shown leads to that campaign."""
    if any(place and is_url(place) for place in (shell.given, file)):
        raise Refusal("The home page lists files.", "For a campaign on PostgreSQL, use `serve`.")
    if shell.given and not Path(shell.given).is_file():
        raise Refusal(f"There is no campaign at {shell.given}.", "Check where it is, or leave out -f.")
    # A double click starts in the file's folder, whose other campaigns were not asked for.
    here = [str(Path(place).resolve()) for place in (None if file else ".", shell.given) if place]
    page = "file?" + urlencode({"path": Path(file).absolute()}, errors="replace") if file else ""
    record = data_folder() / "running.json"
    # The system frees the lock when its process ends, however it ends.
    lock = FileLock(data_folder() / "running.lock")
    try:
        data_folder().mkdir(0o700, parents=True, exist_ok=True)
        if address := _already_running(lock, record, here):
            _show(shell, address + page, browser, "karmaledger is already running.").join(STARTING_SECONDS)
            return
        record.unlink(missing_ok=True)  # A crash may have left one.
        listener = listen_on_any(LOOPBACK, port)
        home = home_at(
            listener, campaigns_folder(), lambda: [Path(it) for it in (*here, *_read(record)[1])], shell.tools
        )
        save_privately(record, {"address": home.address, "places": here})
    except OSError as error:
        lock.release()
        raise Refusal(
            f"Cannot write in {data_folder()}: {error.strerror}.", "Check that the disk has room."
        ) from None
    try:
        with listener, suppress(KeyboardInterrupt):
            remark = "Keep this address to yourself. Quit on the page, or Ctrl-C, stops it."
            _show(shell, home.address + page, browser, remark)
            if asyncio.run(serve_home(home, listener)):
                sys.exit(0)  # Also from the prompt or a script.
    finally:
        with suppress(OSError):
            record.unlink()
        lock.release()


def _already_running(lock: FileLock, record: Path, here: list[str]) -> str:
    """The running server's address, once it has been told to list `here` too. Otherwise the lock is taken."""
    deadline = time.monotonic() + STARTING_SECONDS
    while time.monotonic() < deadline:
        with suppress(Timeout):
            lock.acquire(timeout=0.5)
            return ""
        address, places = _read(record)
        if address:
            if new := [place for place in here if place not in places]:
                save_privately(record, {"address": address, "places": places + new})
            return address
    raise Refusal(
        "karmaledger is already running, but does not answer.", "Restart the computer, and try again."
    )


def _read(record: Path) -> tuple[str, list[str]]:
    try:
        found = json.loads(record.read_bytes())
        return str(found["address"]), [str(it) for it in found["places"]]
    except (OSError, ValueError, LookupError, TypeError):
        return "", []


def _show(shell: Shell, address: str, browser: bool, remark: str) -> Thread:
    """Returns the thread that opens the browser, since some do not return until they are closed."""
    shell.announce({"url": address}, address)
    shell.say(remark)
    opener = Thread(target=lambda: browser and webbrowser.open(address), daemon=True)
    opener.start()
    return opener
