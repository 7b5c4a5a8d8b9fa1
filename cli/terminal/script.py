"""Running many lines as one: all are stored, or none."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from tempfile import SpooledTemporaryFile

from cli.application.files.restored import Ending, ending_of
from cli.application.files.session_backups import back_up_meanwhile, ends_a_session
from cli.terminal.journal_ending import JOURNAL, JournalEnding
from cli.terminal.printer import Printer
from cli.terminal.shell import Shell
from cli.verbs.catalog import Call
from cli.verbs.lines import split
from cli.verbs.verb import ToolVerb, Values, WriteVerb
from ledger import progress
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Refusal
from ledger.release import WITHOUT_DRAFTS
from ledger.store import Location, label
from projections.document import Line, Report

SPOOL = 2_000_000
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
        # Where the draft will be stored, and after which entry.
        self.destination: Location | None = None
        self._after = 0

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
        draft = self.staging.enter_context(self.parent.campaign.staged())
        self.destination, self._after = self.parent.campaign.location, draft.store.last()
        return draft

    def founding(self, location: str, system: str) -> AbstractContextManager[Campaign]:
        if self.begun:
            raise Refusal("`init` can only be a script's first command.")
        self._campaign, self._unopened = self.staging.enter_context(Campaign.founding(location, system)), None
        self.destination = location
        return nullcontext(self._campaign)

    def to_back_up(self) -> Location | None:
        """Where the campaign is, if the lines so far end a session."""
        wrote = self.entries() > self._after
        return self.destination if wrote and ends_a_session(self.campaign.history(), self._after) else None

    def entries(self) -> int:
        """How many the draft has."""
        return self._campaign.store.last() if self._campaign else 0

    def permit(self, verb: ToolVerb, values: Values) -> None:
        if not verb.tool.in_script:
            raise Refusal(
                f"`{verb.use(values)}` cannot be in a script, which is all or nothing. Run it by itself."
            )

    def say(self, text: str) -> None:
        """Nothing is printed before the commit."""


def run_script(
    shell: Shell,
    lines: Iterable[tuple[int, str]],
    quiet: bool = False,
    backs_up: bool = True,
    edited: bool = False,
) -> Ending | None:
    """`lines` are numbered. Their answers are printed once everything is stored.

    A journal that stops short is refused, unless it was `edited`. A script that is no journal gives None.
    """
    journal, replayed = JournalEnding(), None
    with SpooledTemporaryFile(SPOOL, "w+", encoding="utf-8", errors="backslashreplace") as spool:
        with ExitStack() as staging:
            script = ScriptShell(shell, Printer(spool, like=shell.out), staging)
            watched = journal.watching(lines)
            try:
                _run_lines(script, watched)
            except LedgerError:
                # A line that was cut in two fails in any number of ways, none of which names the cause.
                if not edited and journal.unfinished and not any(line for _, line in watched):
                    journal.check(script.entries())
                    shell.warn(journal.warning(script.entries()))
                raise
            if not script.begun:
                _check_for_a_campaign(script)
            if not edited:
                journal.check(script.entries())
            if script.release and script.entries():
                warning = "" if edited else journal.warning(script.entries())
                replayed = ending_of(script.campaign.history())._replace(warning=warning)
            due = script.to_back_up() if backs_up else None
        if due:
            shell.warn(back_up_meanwhile(due, None))
        spool.seek(0)
        while not quiet and (text := spool.read(65_536)):
            shell.out.write(text)
    if replayed and not quiet:
        if not shell.json:  # There, each command prints one line, and nothing else does.
            shell.out.blocks([Line(replayed.restored_to(label(script.destination or "")))])
            shell.out.stream.flush()
        shell.warn(replayed.warning)
    return replayed


def _run_lines(script: ScriptShell, lines: Iterable[tuple[int, str]]) -> None:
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


def _check_for_a_campaign(script: ScriptShell) -> None:
    """A script without commands can do no harm to a campaign. Where there is none, it was meant to make one."""
    try:
        script.open()
    except LedgerError:
        raise Refusal(
            "The script holds no commands, so no campaign was made.",
            "If it is a journal, it stops short of its first entry: find a whole copy.",
        ) from None
