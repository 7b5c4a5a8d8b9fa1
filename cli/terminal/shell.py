"""Running lines against the campaign at hand."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from cli.application import Actor, Application, Presence, Request
from cli.terminal.console import Console
from cli.terminal.paths import as_paths, check_word_ends, file_params, with_paths
from cli.terminal.printer import Printer
from cli.verbs.catalog import Call, Catalog, Tools, UnknownVerb
from cli.verbs.parsing import HelpWanted
from cli.verbs.verb import ReportVerb, ToolVerb, Values, Verb, WriteVerb
from cli.verbs.wording import LineWording
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Refusal, StoreError, Unreadable
from ledger.log.fold import APPLY_ERRORS
from ledger.names import listed
from ledger.system import System, load_system
from projections.document import Report, Verbatim

DEFAULT_SYSTEM = "faserip"


def campaigns_here() -> list[str]:
    return sorted(path.name for path in Path().glob("*.karma") if not path.name.startswith("._"))


class Shell(Console):
    """The Judge's own command line. `given` is the campaign's location, if one was named."""

    # Whether lines are typed at the table, where quotes slow the game.
    casual = False

    def __init__(self, given: str | None, out: Printer, err: Printer, tools: Tools | None = None) -> None:
        super().__init__(out, err)
        self.given = given or os.environ.get("KARMALEDGER_CAMPAIGN") or None
        self.tools = tools or {}
        self._held: ExitStack | None = None
        self._campaign: Campaign | None = None
        self._unopened: LedgerError | None = None

    @property
    def location(self) -> str:
        if self.given:
            return self.given
        found = campaigns_here()
        if len(found) > 1:
            raise StoreError(
                f"This folder holds {listed(found)}.\nChoose one with -f, before the verb. "
                "If they are copies of one campaign, `merge` joins them."
            )
        if not found:
            raise StoreError(
                "There is no campaign in this folder.\n"
                'Start one with `karmaledger init "Its Name"`, try `karmaledger demo`, or name a file with -f.'
            )
        return found[0]

    @property
    def campaign(self) -> Campaign:
        if self._unopened:
            raise self._unopened
        if self._campaign is None:
            try:
                self._campaign = self.open()
            except LedgerError as error:
                self._unopened = error
                raise
        return self._campaign

    @property
    def system(self) -> System[Any]:
        """Help and `init` need verbs before there is a campaign."""
        try:
            return self.campaign.system
        except LedgerError:
            return load_system(DEFAULT_SYSTEM)

    @property
    def catalog(self) -> Catalog:
        return Catalog(self.system, self.tools)

    @property
    def application(self) -> Application:
        return Application(self.campaign, Actor.the_judge())

    def open(self) -> Campaign:
        return Campaign.open(self.location)

    def founding(self, location: str, system: str) -> AbstractContextManager[Campaign]:
        return Campaign.founding(location, system)

    def close(self) -> None:
        if self._campaign:
            self._campaign.close()
        self._campaign = self._unopened = None

    def permit(self, verb: ToolVerb, values: Values) -> None:
        """Raise a `Refusal` for a tool that may not be run here."""

    def ask(self, question: str) -> str:
        # Windows lets no sync replace the file while it is open.
        if self._held:
            self._held.close()
        return super().ask(question)

    def run(self, words: Sequence[str]) -> None:
        """Run a line and print its answer. A failure is a `LedgerError`, worded for the terminal."""
        outer, standing, verb = self._held, self.json, None
        given: Values = {}
        try:
            with self._blaming_forgeries(), ExitStack() as self._held:
                call = self._parse(words)
                verb, given, self.json = call.verb, call.values, call.json or standing
                if report := self.answer(call):
                    self._print(report, verb)
                    if report.failure:
                        raise Refusal(report.failure, *report.advice)
        except HelpWanted as wanted:
            self._print(Report({"help": str(wanted)}, [Verbatim(str(wanted))]))
        except LedgerError as error:
            if isinstance(error, StoreError):
                from cli.application.files.backups import offer_backup_if_lost

                with suppress(LedgerError):  # There may be no campaign at hand.
                    offer_backup_if_lost(error, self.location)
            LineWording(self.catalog, verb, given).reword(error)
            raise
        finally:
            self._held, self.json = outer, standing

    def answer(self, call: Call) -> Report | None:
        verb, values, _ = call
        if isinstance(verb, ToolVerb):
            self.permit(verb, values)
            return verb.tool.of(values).run(self)
        # Not for players: an entry that was lost may have made an earlier one secret.
        if self._held and "as_of" in values and "players" not in values:
            self._rescue_if_broken(self._held)
        if self._held and self._campaign:
            # One connection serves the whole answer, which may be read as it is printed.
            self._held.enter_context(self._campaign.store.connected())
        return self._submit(verb, values)

    def _submit(self, verb: Verb, values: Values) -> Report:
        if isinstance(verb, ReportVerb):
            return self.application.read(verb, values)
        assert isinstance(verb, WriteVerb)
        from cli.terminal.writing import write

        person = Presence.TABLE if self.casual else Presence.SHELL
        request = Request.of(verb.command, values, person if self.interactive else Presence.NOBODY)
        return write(self, self.application, request, LineWording(self.catalog, verb))

    def _parse(self, words: Sequence[str]) -> Call:
        try:
            call = self.catalog.parse(words, self.casual)
        except UnknownVerb:
            if self._unopened and self.given:
                raise self._unopened from None  # It may be a verb of the campaign that did not open.
            raise
        if not any(param.name in call.values for param in file_params(call.verb)):
            return call
        check_word_ends(call.verb, words)
        return with_paths(call, self.catalog.parse(as_paths(words), self.casual))

    def _print(self, report: Report, verb: Verb | None = None) -> None:
        if self.json:
            self.out.data(report.data)
        else:
            self.out.blocks(map(LineWording(self.catalog, verb).block, report.blocks))

    def _rescue_if_broken(self, held: ExitStack) -> None:
        """Lets one report look back into the intact part of a file that does not open."""
        if isinstance(self._unopened, Unreadable):
            from ledger.integrity.damage import intact_part

            self.close()
            self._campaign = held.enter_context(intact_part(self.location))
            held.callback(self.close)
            self.say(f"The file is damaged, so only entries 1 to {self._campaign.store.last()} are read.")

    @contextmanager
    def _blaming_forgeries(self) -> Iterator[None]:
        """A failure that no forged entry explains is a fault of this program, and is left to show as one."""
        try:
            yield
        except APPLY_ERRORS:
            if self._campaign:
                from ledger.integrity.forgery import check_genuine

                check_genuine(self._campaign.log)
            raise
