"""Running `host` from a terminal or a service manager."""

import sys
from contextlib import closing, suppress
from pathlib import Path

from cli.application.files.folders import data_folder
from cli.terminal.shell import Shell
from cli.tools.files.export import save_export
from cli.tools.files.journals import play_journal
from cli.verbs.catalog import Tools
from cli.web.hosting.app import Hosting
from cli.web.hosting.database import SQLiteDatabase
from cli.web.hosting.joining import invitation_link
from cli.web.hosting.library.stacks import Stacks
from cli.web.hosting.library.stores import Files
from cli.web.hosting.register import Register
from cli.web.server.listening import Server, listen
from cli.web.server.public import PublicAddress
from ledger.errors import Malformed, Refusal

LOOPBACK = "127.0.0.1"


def hosting_at(public: PublicAddress, data: Path | None, database: str | None, tools: Tools) -> Hosting:
    if database is not None:
        raise Refusal("--database is not supported.", "Use --data.")
    folder = (data or data_folder() / "host").resolve()
    try:
        (folder / "campaigns").mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"Cannot write in {folder}: {error.strerror}.",
            "Give --data a folder that this user may write in.",
        ) from None
    register = Register(SQLiteDatabase(folder / "register.sqlite"))
    return Hosting(Stacks(register, Files(folder), play_journal), public, tools, save_export)


def run_host(
    shell: Shell, url: str, port: int, data: str | None, database: str | None, new_owner: bool
) -> None:
    public = PublicAddress.parse(url)
    if data is not None and database is not None:
        raise Malformed("Everything is kept in one place.", "Give --data or --database, but not both.")
    hosting = hosting_at(public, Path(data) if data else None, database, shell.tools)
    with closing(hosting), listen(LOOPBACK, port) as listener, suppress(KeyboardInterrupt):
        server = Server(hosting.app)
        token = hosting.invitations.for_owner(new_owner)
        link, back_end = token and invitation_link(public, token), f"{LOOPBACK}:{listener.getsockname()[1]}"
        lines = [f"The owner's invitation: {link}"] if link else []
        lines.append(f"Hosting {public}/ on {back_end}.")
        shell.announce({"url": f"{public}/", "listening": back_end, "invitation": link}, *lines)
        server.run([listener])
        if server.terminated:
            sys.exit(0)  # Also from a script.
