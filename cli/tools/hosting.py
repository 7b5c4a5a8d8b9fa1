"""Running `host` from a terminal or a service manager."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from cli.application.files.channels import STATUS
from cli.application.files.database import SQLiteDatabase
from cli.application.files.folders import data_folder
from cli.terminal.shell import Shell
from cli.tools.discord import TOKEN, bot_token
from cli.tools.files.export import save_export
from cli.tools.files.journals import play_journal
from cli.tools.leading import Alone, Duty, Lead, every, leading
from cli.verbs.catalog import Tools
from cli.web.hosting.app import Hosting
from cli.web.hosting.joining import invitation_link
from cli.web.hosting.library.stacks import Stacks
from cli.web.hosting.library.stores import Files, Schemas, Stores
from cli.web.hosting.records import HOST, RegisterRecords, prune
from cli.web.hosting.recovery import RegisterCopy
from cli.web.hosting.register import Register
from cli.web.server.listening import Server, listen
from cli.web.server.public import PublicAddress
from ledger.errors import Malformed, Refusal
from ledger.store import require_driver

LOOPBACK = "127.0.0.1"
CHORE_SECONDS = 600
# Whatever takes no right away is in the register's copy within this time.
COPY_SECONDS = 10


def hosting_at(public: PublicAddress, data: Path | None, database: str | None, tools: Tools) -> Hosting:
    stores: Stores
    copy = None
    if database is None:
        folder = _folder(data)
        register, stores = Register(SQLiteDatabase(folder / "register.sqlite")), Files(folder)
        copy = RegisterCopy(register, folder)
        copy.recover()
    else:
        require_driver()
        from cli.web.hosting.postgres import PostgresDatabase

        register = Register(PostgresDatabase(database))
        stores = Schemas(database, register.database)
    return Hosting(Stacks(register, stores, play_journal), public, tools, save_export, copy)


def run_host(
    shell: Shell, url: str, port: int, data: str | None, database: str | None, new_owner: bool
) -> None:
    public, folder = PublicAddress.parse(url), Path(data) if data else None
    if data is not None and database is not None:
        raise Malformed("Everything is kept in one place.", "Give --data or --database, but not both.")
    bots_token = bot_token() if os.environ.get(TOKEN, "").strip() else ""
    with ExitStack() as stack:
        hosting = stack.enter_context(closing(hosting_at(public, folder, database, shell.tools)))
        is_free = database is not None or stack.enter_context(_held(_folder(folder)))
        try:
            if not is_free:
                raise Refusal(
                    f"Another karmaledger is hosting {_folder(folder)}.",
                    "Stop that one first. Several processes can share only a --database.",
                )
            listener = stack.enter_context(listen(LOOPBACK, port))
        except Refusal:
            if not new_owner or (is_free and database is None):
                raise
            _announce(shell, hosting, new_owner, None)  # The running one honours the invitation.
            return
        server = Server(hosting.app)
        stack.enter_context(suppress(KeyboardInterrupt))
        stack.enter_context(server.capture_signals())  # One may come as soon as it has announced itself.
        _announce(shell, hosting, new_owner, f"{LOOPBACK}:{listener.getsockname()[1]}")
        _log_to_stderr()
        if hosting.register_copy:
            stack.callback(hosting.register_copy.save)
        stack.enter_context(leading(_lead(database), _duties(hosting, bots_token)))
        server.run([listener])
        if server.terminated:
            sys.exit(0)  # Also from a script.


def _announce(shell: Shell, hosting: Hosting, new_owner: bool, back_end: str | None) -> None:
    public, token = hosting.public, hosting.invitations.for_owner(new_owner)
    link = token and invitation_link(public, token)
    lines = [f"The owner's invitation: {link}"] if link else []
    lines.append(f"Hosting {public}/ on {back_end}." if back_end else "The server is running already.")
    shell.announce({"url": f"{public}/", "listening": back_end, "invitation": link}, *lines)


def _folder(data: Path | None) -> Path:
    folder = (data or data_folder() / "host").resolve()
    try:
        (folder / "campaigns").mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"Cannot write in {folder}: {error.strerror}.",
            "Give --data a folder that this user may write in.",
        ) from None
    return folder


@contextmanager
def _held(folder: Path) -> Iterator[bool]:
    """False if another process has it. The system frees the lock when its process ends, however it ends."""
    lock = FileLock(folder / "host.lock")
    try:
        with suppress(Timeout):
            lock.acquire(timeout=0)
        yield lock.is_locked
    finally:
        lock.release()


def _lead(database: str | None) -> Lead:
    if database is None:
        return Alone()
    from cli.web.hosting.postgres import register_at
    from ledger.store.leadership import Leadership

    return Leadership(register_at(database))


def _duties(hosting: Hosting, bots_token: str) -> list[Duty]:
    duties = [
        every(CHORE_SECONDS, hosting.stacks.back_up_due),
        every(CHORE_SECONDS, lambda stopping: hosting.stacks.sweep()),
        every(CHORE_SECONDS, lambda stopping: prune(hosting.register)),
    ]
    if copy := hosting.register_copy:
        duties.append(every(COPY_SECONDS, lambda stopping: copy.save()))
    if not bots_token:  # An earlier run may have had one.
        shared = RegisterRecords(hosting.register, HOST)
        return [*duties, every(CHORE_SECONDS, lambda stopping: shared.drop(STATUS))]
    from cli.tools.hosted_bot import HostedBot

    return [*duties, partial(HostedBot(hosting).run, bots_token)]


def _log_to_stderr() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("cli").setLevel(logging.INFO)
