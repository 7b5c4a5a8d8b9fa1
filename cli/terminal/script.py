"""Running many lines as one: all are stored, or none."""

import codecs
import io
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from tempfile import SpooledTemporaryFile
from typing import IO

from cli.terminal.printer import Printer
from cli.terminal.shell import Shell
from cli.verbs.lines import split
from cli.verbs.verb import Values, Verb
from ledger import progress
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Refusal
from ledger.text import wide_or_marked

LONGEST_LINE = 1_000_000
SPOOL = 2_000_000


class ScriptShell(Shell):
    """Works on a draft, which is stored when `staging` closes."""

    def __init__(self, parent: Shell, out: Printer, staging: ExitStack) -> None:
        super().__init__(parent.given, out, parent.err)
        self.parent = parent
        self.staging = staging
        self.json = parent.json
        self.begun = False

    def open(self) -> Campaign:
        return self.staging.enter_context(self.parent.campaign.staged())

    def founding(self, location: str, system: str) -> AbstractContextManager[Campaign]:
        if self.begun:
            raise Refusal("`init` can only be a script's first command.")
        self._campaign, self._unopened = self.staging.enter_context(Campaign.founding(location, system)), None
        return nullcontext(self._campaign)

    def permit(self, verb: Verb, values: Values) -> None:
        if verb.local and verb.name not in ("init", "verify", "import", "statement --against"):
            raise Refusal(f"`{verb.name}` cannot be in a script, which is all or nothing. Run it by itself.")

    def say(self, text: str) -> None:
        """Nothing is printed before the commit."""


def run_script(
    shell: Shell, lines: Iterable[tuple[int, str]], total: int | None = None, quiet: bool = False
) -> None:
    """`lines` are numbered. Their answers are printed once everything is stored."""
    with SpooledTemporaryFile(SPOOL, "w+", encoding="utf-8", errors="backslashreplace") as spool:
        with ExitStack() as staging:
            script = ScriptShell(shell, Printer(spool, like=shell.out), staging)
            for number, line in lines:
                try:
                    if words := split(line):
                        script.run(words)
                        script.begun = True
                except LedgerError as error:
                    raise error.within(f"Line {number}", "Nothing from the script was stored.") from None
                progress.report("Running the script", number, total)
        spool.seek(0)
        while not quiet and (text := spool.read(65_536)):
            shell.out.write(text)


def numbered_lines(source: IO[bytes]) -> Iterator[tuple[int, str]]:
    """A file's lines, however it was saved. A backslash at the end joins a line to the next."""
    buffered = io.BufferedReader(source)  # type: ignore[type-var]
    encoding = wide_or_marked(buffered.peek(200))
    text = io.TextIOWrapper(buffered, encoding or "utf-8", "replace" if encoding else "karmaledger-cp1252")
    number, first, pending = 0, 1, ""
    try:
        while line := text.readline(LONGEST_LINE + 1):
            number += 1
            first, pending = first if pending else number, pending + line.removesuffix("\n")
            if len(pending) > LONGEST_LINE:
                raise Refusal(f"Line {first} is longer than {LONGEST_LINE:,} characters. Is this a script?")
            backslashes = len(pending) - len(pending.rstrip("\\"))
            if backslashes % 2 and not pending.lstrip().startswith("#"):
                pending = pending[:-1]
            else:
                yield first, pending
                pending = ""
        yield first, pending
    finally:
        if not text.closed:
            text.detach().detach()


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """A stream cannot be read twice, so bytes that are not UTF-8 are taken as Windows-1252 where they stand."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("karmaledger-cp1252", _as_cp1252)
