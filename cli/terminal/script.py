"""Running many lines as one: all are stored, or none."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from tempfile import SpooledTemporaryFile

from cli.terminal.printer import Printer
from cli.terminal.shell import Shell
from cli.verbs.catalog import Call
from cli.verbs.lines import split
from cli.verbs.verb import ToolVerb, Values, WriteVerb
from ledger import progress
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Refusal
from ledger.release import WITHOUT_DRAFTS
from projections.document import Report

SPOOL = 2_000_000
JOURNAL = "# karmaledger journal, up to seal"
# Its journals are known only by their first line. Later ones state their release in `init`.
FIRST_RELEASE = "1.0.0"


class ScriptShell(Shell):
    """Works on a draft, which is stored when `staging` closes."""

    def __init__(self, parent: Shell, out: Printer, staging: ExitStack) -> None:
        super().__init__(parent.given, out, parent.err, parent.tools)
        self.parent = parent
        self.staging = staging
        self.json = parent.json
        self.begun = False
        # The release that wrote the script, if it is a journal.
        self.release = ""

    def answer(self, call: Call) -> Report | None:
        if call.verb.name == "init" and (release := call.values.get("release", self.release)):
            self.release, call = release, call._replace(values={**call.values, "release": release})
        elif self.release in WITHOUT_DRAFTS and isinstance(call.verb, WriteVerb):
            call = call._replace(values={"under": self.release, **call.values})
        report = super().answer(call)
        # A journal's checks are dry runs so as to add no entries. Saying "nothing was stored" would read as failure.
        checks_the_replay = self.release and call.verb.name == "check" and call.values.get("dry_run")
        return None if checks_the_replay and not self.json else report

    def open(self) -> Campaign:
        return self.staging.enter_context(self.parent.campaign.staged())

    def founding(self, location: str, system: str) -> AbstractContextManager[Campaign]:
        if self.begun:
            raise Refusal("`init` can only be a script's first command.")
        self._campaign, self._unopened = self.staging.enter_context(Campaign.founding(location, system)), None
        return nullcontext(self._campaign)

    def permit(self, verb: ToolVerb, values: Values) -> None:
        if not verb.tool.in_script:
            raise Refusal(
                f"`{verb.use(values)}` cannot be in a script, which is all or nothing. Run it by itself."
            )

    def say(self, text: str) -> None:
        """Nothing is printed before the commit."""


def run_script(shell: Shell, lines: Iterable[tuple[int, str]], quiet: bool = False) -> None:
    """`lines` are numbered. Their answers are printed once everything is stored."""
    with SpooledTemporaryFile(SPOOL, "w+", encoding="utf-8", errors="backslashreplace") as spool:
        with ExitStack() as staging:
            script = ScriptShell(shell, Printer(spool, like=shell.out), staging)
            for number, line in lines:
                if number == 1 and line.startswith(JOURNAL):
                    script.release = FIRST_RELEASE
                try:
                    if words := split(line):
                        script.run(words)
                        script.begun = True
                except LedgerError as error:
                    raise error.within(f"Line {number}", "Nothing from the script was stored.") from None
                progress.report("Running the script", number, None)
        spool.seek(0)
        while not quiet and (text := spool.read(65_536)):
            shell.out.write(text)
