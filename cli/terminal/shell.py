"""Where lines are run: the campaign at hand, and the place that answers go."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

from cli.terminal.printer import Printer, escape_controls
from cli.verbs.catalog import find_verb
from cli.verbs.verb import HelpWanted, Values, Verb
from cli.verbs.wording import LineWording
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Malformed, Refusal, StoreError, Unreadable
from ledger.log.fold import APPLY_ERRORS
from ledger.names import listed
from ledger.system import System, load_system
from projections.document import Report, Verbatim

DEFAULT_SYSTEM = "faserip"


def campaigns_here() -> list[str]:
    return sorted(path.name for path in Path().glob("*.karma") if not path.name.startswith("._"))


class Shell:
    # Whether every answer is for players, and whether a person is there to be asked a question.
    players = False
    interactive = False
    # Whether lines are typed at the table, where quotes slow the game.
    casual = False

    def __init__(self, given: str | None, out: Printer, err: Printer) -> None:
        self.given = given or os.environ.get("KARMALEDGER_CAMPAIGN") or None
        self.out = out
        self.err = err
        self.json = False
        self._held: ExitStack | None = None
        self._campaign: Campaign | None = None
        self._unopened: LedgerError | None = None

    @property
    def location(self) -> str:
        if self.given:
            return self.given
        found = campaigns_here()
        if len(found) > 1:
            raise StoreError(f"This folder holds {listed(found)}.\nChoose one with -f, before the verb.")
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

    def open(self) -> Campaign:
        return Campaign.open(self.location)

    def founding(self, location: str, system: str) -> AbstractContextManager[Campaign]:
        return Campaign.founding(location, system)

    def close(self) -> None:
        if self._campaign:
            self._campaign.close()
        self._campaign = self._unopened = None

    def permit(self, verb: Verb, values: Values) -> None:
        """Raise a `Refusal` for what may not be run here."""

    def say(self, text: str) -> None:
        """An aside, apart from the answer."""
        self.err.message(text, "dim")

    def ask(self, question: str) -> str:
        """A person's answer. Ctrl-C and Ctrl-D raise what they do in `input`."""
        self.let_go()
        self.out.stream.flush()
        return self.read(escape_controls(question) + " ").strip()

    def let_go(self) -> None:
        """Before waiting for a person: while a connection is open, a copy of the file lacks the latest entries."""
        if self._held:
            self._held.close()

    def read(self, prompt: str) -> str:
        try:
            return input(prompt)
        except UnicodeDecodeError:
            return "?"
        except (KeyboardInterrupt, EOFError):
            self.out.write("\n")
            raise

    def answer(self, words: Sequence[str]) -> tuple[Report | None, bool]:
        """What a line gives, and whether that is wanted as JSON."""
        try:
            try:
                verb, rest = find_verb(self.system, words)
            except Malformed:
                if self._unopened and self.given:
                    raise self._unopened from None  # It may be a verb of the campaign that did not open.
                raise
            values = verb.parse(rest, self.casual)
        except HelpWanted as wanted:
            return Report({"help": wanted.text}, [Verbatim(wanted.text)]), self.json
        self.permit(verb, values)
        # Not for players: an entry that was lost may have made an earlier one secret.
        if self._held and "as_of" in values and not (verb.local or self.players or "players" in values):
            self._rescue_if_broken(self._held)
        if self._held and self._campaign and not verb.local:
            # One connection serves the whole answer. A prompt or a server must not hold one while it waits.
            self._held.enter_context(self._campaign.store.connected())
        standing = self.json
        self.json = values.pop("json", False) or standing
        try:
            return verb.run(self, values), self.json
        finally:
            self.json = standing

    def _rescue_if_broken(self, held: ExitStack) -> None:
        """Lets one report look back into the intact part of a file that does not open."""
        if isinstance(self._unopened, Unreadable):
            from ledger.integrity.damage import intact_part

            self.close()
            self._campaign = held.enter_context(intact_part(self.location))
            held.callback(self.close)
            self.say(f"The file is damaged, so only entries 1 to {self._campaign.store.last()} are read.")

    def wording(self, words: Sequence[str] = ()) -> LineWording:
        def verb_of(name: str) -> Verb:
            return find_verb(self.system, name.split() or words)[0]

        return LineWording(verb_of)

    def run(self, words: Sequence[str]) -> None:
        """Run a line and print its answer. A failure is a `LedgerError`."""
        outer = self._held
        with self._blaming_forgeries(), ExitStack() as self._held:
            try:
                report, as_json = self.answer(words)
            except LedgerError as error:
                error.cause, error.advice = self.wording(words).error(error), ()
                raise
            finally:
                self._held = outer
            if report:
                self.out.report(report._replace(blocks=map(self.wording().block, report.blocks)), as_json)
        if report and report.failure:
            raise Refusal(report.failure, *report.advice)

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
