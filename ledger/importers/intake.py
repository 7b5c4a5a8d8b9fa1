"""Where a format hands in its rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

from ledger import progress
from ledger.campaign import Campaign, Receipt
from ledger.command import Command
from ledger.common.lists import with_items_whole
from ledger.entry import Entry
from ledger.errors import LedgerError, Malformed, Refusal
from ledger.grammar import LONGEST_NAME, LONGEST_TEXT
from ledger.importers import limits
from ledger.importers.doubts import Doubt
from ledger.importers.files.cells import plain
from ledger.importers.files.source import Options
from ledger.importers.origins import Origins, digest
from ledger.importers.report import FileReport, Finding
from ledger.model.resolver import NameResolver
from ledger.names import RESERVED, key
from ledger.spans import FieldName, say
from ledger.telling import in_one_line

ROWS_SHOWN = 200


class Batch:
    """The entries of one import, on a draft of the campaign."""

    def __init__(self, draft: Campaign, remarks: Mapping[str, Any], skip_bad: bool) -> None:
        self.past = past = draft.history()
        self.draft = draft
        self.skip_bad = skip_bad
        self.state = past.state
        self.origins = Origins(past)
        self.entries = range(past.number + 1, past.number + 1)
        # Its entries so far, by whom they concern.
        self.written: dict[str, list[Entry]] = defaultdict(list)
        self._remarks = {name: value for name, value in remarks.items() if value}

    @property
    def is_secret(self) -> bool:
        return not self._remarks.keys().isdisjoint(("secret", "whisper"))

    @contextmanager
    def in_secret(self) -> Iterator[None]:
        """For one file of an import that is otherwise public."""
        self._remarks["secret"] = True
        try:
            yield
        finally:
            del self._remarks["secret"]

    def execute(self, command: Command, origin: str, note: str, **own: Any) -> Receipt:
        if self.past.keyed(taken := self._remarks.get("key")):
            # Not a Refusal, which would only make this row bad.
            raise LedgerError(
                f'The key "{taken}" belongs to an earlier entry.',
                say("Give this import another ", FieldName("key"), "."),
                field="key",
            )
        remarks: dict[str, Any] = self._remarks | own | {"batch": self.entries.start, "origin": origin}
        if note:
            remarks["note"] = "; ".join(filter(None, (self._remarks.get("note"), note)))[:LONGEST_TEXT]
        try:
            receipt = self.draft.execute(with_items_whole(command, self.state), **remarks)
        except Refusal:
            self.state = self.draft.history().state
            raise
        self._remarks.pop("key", None)  # A key names one entry: the first.
        self.state = receipt.state
        self.entries = range(self.entries.start, receipt.entry.number + 1)
        self.origins.add(receipt.entry.imported_row, receipt.entry)
        for who in receipt.entry.names:
            self.written[who].append(receipt.entry)
        return receipt


class Intake:
    """One file's part in an import."""

    def __init__(self, batch: Batch, report: FileReport, options: Options) -> None:
        self.batch = batch
        self.options = options
        self.report = report
        self.system = batch.draft.system
        self.occurrences: Counter[tuple[str, str]] = Counter()
        self.numbering: Counter[str] = Counter()
        # The characters that this file's rows have turned out to be.
        self.claimed: set[str] = set()
        self._done = 0
        self._total: int | None = None

    @property
    def state(self) -> Any:
        """The campaign with the rows so far. Look again after each command, and never change it."""
        return self.batch.state

    @property
    def resolver(self) -> NameResolver:
        return NameResolver(self.system, self.state)

    def expect(self, rows: int) -> None:
        """Say how many more rows are coming, for the progress bar."""
        self._total = (self._total or self._done) + rows
        limits.check_extent(self._total)

    def explain(self, text: str) -> None:
        """Report something that was inferred about the file."""
        self.report.understood.append(text)

    def warn(self, text: str, where: str = "") -> None:
        self.report.warnings.append(Finding(where, text))

    def not_read(self, text: str, where: str = "") -> None:
        """Report a line, cell or key that went into nothing. Those of one sheet go in its `unread`."""
        self.report.unread.append(Finding(where, text))

    def reject(self, text: str, where: str) -> None:
        """Report a bad row."""
        self.report.bad.append(Finding(where, text))

    def ask(self, doubt: Doubt) -> str:
        """The answer, or "" while there is none. The import is then not stored, unless the doubt is optional."""
        answer = self.said_of(doubt)
        self.report.doubts.append(doubt._replace(answer=answer))
        return answer

    def said_of(self, doubt: Doubt) -> str:
        """The answer that a question has already, without asking it."""
        if doubt.id in self.options.answers:
            return self.answer_to(doubt.id, doubt.choices)
        return next((usual for usual in self.options.usual if usual in doubt.choices), "")

    def answer_to(self, id_: str, choices: Collection[str]) -> str:
        """What a person said about a question or a row. An answer that does not fit, or no longer does, is none."""
        given = self.options.answers.get(id_, "")
        return given if given in choices else ""

    @property
    def is_held_up(self) -> bool:
        """Whether this file cannot be stored as it is."""
        report = self.report
        return bool(report.open_doubts(self.options.attended) or (report.bad and not self.batch.skip_bad))

    @contextmanager
    def row(self, where: str) -> Iterator["Row"]:
        """Check all that can be checked before the first `execute`: a row that goes bad keeps what it did."""
        self._done += 1
        limits.check_extent(self._done)
        if self._done % 100 == 0:
            progress.report("Importing rows", self._done, self._total and max(self._total, self._done))
        try:
            yield Row(self, where)
        except (Refusal, Malformed) as error:
            self.reject(error.summary.partition("\n")[0], where)


class Row:
    """One row or record of a file. It may become several entries."""

    def __init__(self, intake: Intake, where: str) -> None:
        self.intake = intake
        self.where = where
        self._origin = ""
        self._first: int | None = None

    def is_new(self, kind: str, *content: object, who: str = "") -> bool:
        """Identify the row by plain values. False if a standing entry already came from it.

        The id of the character whose row it is goes in `who`, never in the content, because a merge changes ids.
        """
        # Releases up to 1.1.0 put the id in the origin.
        released = bool(who) and self.came_before(kind, who, *content)
        known = self.came_before(kind, *content, who=who) or released
        if known:
            self.intake.report.known += 1
        return not known

    def came_before(self, *content: object, who: str = "") -> bool:
        """The opposite of `is_new`, without counting the row in the report."""
        mark = digest(*content)
        self.intake.occurrences[mark, who] += 1
        self._origin = f"{mark}.{self.intake.occurrences[mark, who]}"
        self._first = self.intake.batch.origins.find(self._origin, who)
        return self._first is not None

    def known_as(self, origin: str) -> Self:
        """For a row that has been identified in another way than `is_new`."""
        self._origin = origin
        return self

    def start_afresh(self) -> None:
        """Treat the row as new, although an entry has its origin."""
        self._first = None

    def overrule(self, reading: str) -> None:
        """Record that a person changed what was read, of which `reading` is the digest."""
        self._origin += f"+{reading}"

    @property
    def overruled(self) -> str:
        """The reading that a person changed when the row came in, if they did."""
        assert self._first is not None
        return self.intake.batch.draft.log.entry(self._first).imported_as.partition("+")[2]

    def amend(self, command: Command, note: str) -> Receipt:
        """Change what is here already. The row does not count as added."""
        return self.intake.batch.execute(command, self._origin, note)

    def execute(self, command: Command, note: str = "", **remarks: Any) -> Receipt:
        if not self._origin:
            raise TypeError("call is_new before execute")
        receipt = self.intake.batch.execute(command, self._origin, note, **remarks)
        report, entry = self.intake.report, receipt.entry
        if self._first is None:
            self._first = entry.number
            report.added += 1
        if len(report.rows) < ROWS_SHOWN:
            told = (in_one_line(entry, event).strip() for event in entry.events)
            report.rows.append(Finding(self.where, "; ".join(filter(None, told))))
        return receipt

    @property
    def who(self) -> str:
        """The id of whoever the row's first entry concerns, whatever they are called now."""
        if self._first is None:
            raise TypeError("the row has no entry yet")
        return next(iter(self.intake.batch.draft.log.entry(self._first).names))

    def warn(self, text: str) -> None:
        self.intake.warn(text, self.where)

    def free_name(self, wanted: object) -> str:
        """A name that a new character can have. A blank or taken one is numbered, with a warning."""
        given = plain(wanted)
        stem = plain(re.sub(r",|@(?=\d)", " ", given))
        name = stem = stem if len(stem) <= LONGEST_NAME else stem[: LONGEST_NAME - 8].strip()
        while not name or key(name) in self.intake.state.ids or key(name) in RESERVED:
            self.intake.numbering[key(stem)] += 1
            number = self.intake.numbering[key(stem)] + (1 if stem else 0)
            name = f"{stem[: LONGEST_NAME - 8].strip() or 'Unnamed'} {number}"
        if name != given:
            fault = "is taken" if stem == given else "cannot be a name"
            self.warn(f'"{given}" {fault}, so this is "{name}"' if given else f'no name, so this is "{name}"')
        return name
