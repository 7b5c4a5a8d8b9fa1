"""A log held against a character's books: each row is new, here already, changed, struck or in doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ledger.common.amending.shares import shares_in
from ledger.common.career import unit_of
from ledger.common.refiling import refiled
from ledger.entry import Entry
from ledger.errors import Malformed, Refusal
from ledger.grammar import MOST
from ledger.importers.doubts import Doubt, short_id
from ledger.importers.files import dates
from ledger.importers.files.cells import number_in, quoted
from ledger.importers.intake import Intake
from ledger.importers.logs.books import OPENING_CAUSES, Posting, Telling, postings_in
from ledger.importers.logs.lines import KINDS, LogLine
from ledger.importers.logs.pairing import Pair, Trust, logs_of, paired
from ledger.importers.origins import digest
from ledger.importers.report import LineReport, LineState
from ledger.importers.sessions import Sighting, bring_sessions
from ledger.log.history import History
from ledger.names import listed
from ledger.spans import EntryLink, say

# The answers about a row.
NEW, HERE, CORRECT = "new", "here", "correct"
# It follows a row's id in an answer that changes what the row says.
EDITABLE = ("date", "session", "kind")
NONE = "none"
OTHERS_OFFERED = 4


@dataclass
class Verdict:
    """What becomes of one row."""

    id: str
    line: LogLine
    # It tells this row's entries from those of a row that is just like it.
    origin: str
    state: LineState = "new"
    posting: Posting | None = None
    # Whether a person said that it is here already, which the books must remember.
    answered: bool = False


def reconciled(
    intake: Intake, logs: Mapping[str, Sequence[LogLine]], by_day: bool = True, again: bool = True
) -> list["Reconciliation"]:
    """`logs` has each character's lines, oldest first. The sessions of those that were not played here are made.

    Without `by_day`, a row that has only a date belongs to none.
    """
    report, swaps = intake.report, len(intake.state.swaps)
    known, listed_before, asked_before = report.known, len(report.lines), len(report.doubts)
    found = [Reconciliation(intake, who, _rows(intake, who, lines)) for who, lines in logs.items()]
    asked = len(report.doubts)
    sightings = (
        Sighting(row.line.session, row.line.day, books.who)
        for books in found
        for row in books.having("new", "here", "changed")
        if (row.state == "new" or not row.posting or row.posting.log)
        and (by_day or row.line.session is not None)
    )
    bring_sessions(intake, sightings)
    if len(intake.state.swaps) == swaps or not again:
        return found
    # Sessions have made way for the log's, so a number that a row shared with an entry may mean nothing now.
    report.known = known
    del report.lines[listed_before:], report.doubts[asked_before:asked]
    return reconciled(intake, logs, by_day, again=False)


def _rows(intake: Intake, who: str, lines: Sequence[LogLine]) -> list[Verdict]:
    """With whatever a person has changed in them."""
    rows = []
    repeats: Counter[object] = Counter()
    for line in lines:
        mark, place = digest("karma", *line.content), (line.where, line.amount, line.reason)
        repeats.update((mark, place))
        id_ = short_id(who, *place, repeats[place])
        if answers := intake.options.answers:
            day, session, kind = (answers.get(f"{id_}.{part}") for part in EDITABLE)
            line = edited(line, day, session, kind or answers.get(f"{id_of_reason(line.reason)}.kind"))
        rows.append(Verdict(id_, line._replace(mark=mark), f"{mark}.{repeats[mark]}"))
    return rows


def id_of_reason(reason: str) -> str:
    """It stands for all rows with this reason, in an answer about their kind."""
    return short_id("reason", reason)


def edited(line: LogLine, day: str | None, session: str | None, kind: str | None) -> LogLine:
    try:
        if day:
            line = line._replace(moment=None if day == NONE else dates.moment(day, "ymd"))
        if session:
            number = number_in(session)
            if session != NONE and (number is None or not 0 <= number <= MOST):
                raise Refusal(f"the session {quoted(session)} is not a number")
            line = line._replace(session=number)
        if kind and kind not in KINDS:
            raise Refusal(f"its kind is {listed(KINDS, 'or')}, not {quoted(kind)}")
    except Refusal as refusal:
        raise Malformed(f"In the change to {line.where}, {refusal.summary}.") from None
    return line.as_kind(kind) if kind else line


class Reconciliation:
    """Making it gives each row its verdict and asks what is in doubt. It posts nothing."""

    def __init__(self, intake: Intake, who: str, rows: list[Verdict]) -> None:
        self.intake, self.who = intake, who
        self.name = intake.state.name_of(who)
        self.postings = books_of(intake, who)
        self.verdicts = rows
        pairs = self._pairs()
        self._paired = {pair.posting for pair in pairs.values()}
        # The logs imported earlier of which this is another version.
        self.logs = logs_of(posting for posting, trust in pairs.values() if trust == Trust.SURE)
        for index, verdict in enumerate(self.verdicts):
            self._judge(verdict, pairs.get(index))
        self.logs |= logs_of(it.posting for it in self.verdicts if it.posting and it.answered)
        kept = {verdict.posting for verdict in self.verdicts if verdict.state != "new"}
        # What imports gave and no row accounts for.
        self.unmatched = [it for it in self.postings if it.log and it.amount and it not in kept]

    def stamped(self, origin: str) -> str:
        """The origin with the name of the log, if this is a later version of one."""
        return f"{origin}+{min(self.logs)}" if self.logs else origin

    def having(self, *states: LineState) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.state in states]

    def _pairs(self) -> dict[int, Pair]:
        """A row that is answered with an entry's number is that entry, whatever they have in common."""
        answers = [self.intake.options.answers.get(row.id, "") for row in self.verdicts]
        named: dict[int, Pair] = {}
        if any(map(str.isdecimal, answers)):
            free = {str(it.entry): it for it in reversed(self.postings) if it.amount}
            known = {mark for posting in self.postings if not posting.struck_by for mark in posting.marks}
            for index, answer in enumerate(answers):
                if answer in free and self.verdicts[index].line.mark not in known:
                    named[index] = Pair(free.pop(answer), Trust.DOUBTFUL)
        new = {index for index, answer in enumerate(answers) if answer == NEW}
        return paired([row.line for row in self.verdicts], self.postings, Trust.DOUBTFUL, named, new)

    def _differs(self, line: LogLine, posting: Posting) -> bool:
        """A log that lists the correction as a row of its own has the amount as it first was."""
        agrees = line.mark in posting.marks or line.amount in (*posting.right, *posting.overruled)
        return not agrees and self._paired.isdisjoint(posting.corrections)

    def _judge(self, verdict: Verdict, pair: Pair | None) -> None:
        line, doubt = verdict.line, None
        choices = {NEW: "Add it", HERE: "It is here already"}
        if pair:
            posting = verdict.posting = pair.posting
            differs = self._differs(line, posting)
            verdict.state = "struck" if posting.struck_by else "changed" if differs else "here"
            # Nothing is left to choose about a row that came in before, so repeating an answer is harmless.
            is_settled = line.mark in posting.marks and not posting.struck_by
            choices = {} if is_settled else self._choices(line, posting)
            if self.intake.answer_to(verdict.id, [number := str(posting.entry)]) and choices:
                choices[number] = f"It is #{number}"
            if pair.trust != Trust.SURE or (differs and not posting.stands_as_imported):
                choices |= self._alternatives(line, posting)
                doubt = Doubt(verdict.id, line.where, self._question(line, posting), choices)
        answer = self.intake.ask(doubt) if doubt else self.intake.answer_to(verdict.id, choices)
        if answer.isdecimal():
            answer = CORRECT if CORRECT in choices else HERE
        if answer == NEW:
            verdict.state = "new"
        elif answer:
            is_news = bool(doubt) or verdict.state in ("new", "changed")
            verdict.answered = is_news and (answer == HERE or bool(doubt))
            verdict.state = (
                "changed" if answer == CORRECT else "struck" if verdict.state == "struck" else "here"
            )
        elif doubt:
            verdict.state = "doubt"
        self._report(verdict, choices)

    def _choices(self, line: LogLine, posting: Posting) -> dict[str, str]:
        if posting.struck_by:
            return {HERE: "Leave it out", NEW: "Add it"}
        if not self._differs(line, posting):
            return {HERE: "It is here already", NEW: "Add it as well"}
        choices = {HERE: f"Keep {posting.amount:+,}", NEW: "Add it as well"}
        if posting.log or (line.amount * posting.amount >= 0 and self._can_be_corrected(posting)):
            return {CORRECT: f"Correct it to {line.amount:+,}", **choices}
        return choices

    def _can_be_corrected(self, posting: Posting) -> bool:
        past = self.intake.batch.past
        shares = shares_in(past, past.entry(posting.entry))
        return any(share.who == self.who and not share.counter for share in shares)

    def _question(self, line: LogLine, posting: Posting) -> str:
        row = described(line.amount, Telling(line.reason, line.day, line.session))
        struck = say(", which ", EntryLink(posting.struck_by), " struck") if posting.struck_by else ""
        here = described(posting.amount or posting.due, posting.told)
        return say(f"Is {self.name}'s {row} the same as ", EntryLink(posting.entry), f", {here}", struck, "?")

    def _alternatives(self, line: LogLine, posting: Posting) -> dict[str, str]:
        """The other entries of its evening that no row has, as answers."""
        spare = (it for it in self._spare.get(posting.told.day, ()) if it.amount * line.amount > 0)
        choices = {}
        for other in islice(spare, OTHERS_OFFERED):
            mended = f", corrected to {line.amount:+,}" * (CORRECT in self._choices(line, other))
            what = f"{other.amount:+,} for {quoted(other.told.reason)}"
            choices[str(other.entry)] = (
                f"It is #{other.entry}, {what}{mended}{', struck' * bool(other.struck_by)}"
            )
        return choices

    @cached_property
    def _spare(self) -> dict[str, list[Posting]]:
        spare = defaultdict(list)
        for posting in self.postings:
            if (
                not (posting in self._paired or posting.log or posting.cause in OPENING_CAUSES)
                and posting.earned
            ):
                spare[posting.told.day].append(posting)
        return spare

    def _report(self, verdict: Verdict, choices: dict[str, str]) -> None:
        line, report = verdict.line, self.intake.report
        posting = verdict.posting if verdict.state != "new" else None
        overruled = posting and line.amount not in posting.right and posting.overruled.get(line.amount)
        report.known += verdict.state == "here"
        report.lines.append(
            LineReport(
                verdict.id,
                line.where,
                self.name,
                line.amount,
                line.reason,
                line.day,
                line.session,
                line.kind,
                verdict.state,
                entry=posting.entry if posting else None,
                ledger=posting.amount if posting else None,
                by=posting.struck_by or overruled or None if posting else None,
                choices=choices,
            )
        )


def described(amount: int, told: Telling) -> str:
    when = f" on {told.day}" if told.day else "" if told.session is None else f" in session {told.session}"
    return f"{amount:+,} for {quoted(told.reason)}{when}"


def books_of(intake: Intake, who: str) -> list[Posting]:
    """With what this import has posted so far, and without what an import gave and took back again."""
    past, system = intake.batch.past, intake.system

    def struck_by(entry: Entry) -> int | None:
        return (
            None if entry.number > past.number or past.stands(entry.number) else past.struck_by(entry.number)
        )

    def entries() -> Iterator[Entry]:
        state = intake.state
        undoing: dict[int | None, bool] = {}
        for entry in past.entries(tag=f"who:{who}", struck=True):
            if (strike := struck_by(entry)) not in undoing:
                undoing[strike] = _is_undo(past, strike)
            if not (undoing[strike] and (entry.imported_row or entry.merged_from)):
                entry = refiled(entry, state) if state.swaps else entry
                yield (
                    entry._replace(day=state.redated[entry.session])
                    if entry.session in state.redated
                    else entry
                )
        yield from intake.batch.written.get(who, ())

    postings = postings_in(entries(), who, system, unit_of(system), struck_by)
    return [it for it in postings if not (it.corrected == 0 and it.stands_as_imported)]


def _is_undo(past: History, number: int | None) -> bool:
    """An import or a merge that was undone counts as never made. A merge passes an undo on as spans to strike."""
    if number is None:
        return False
    strike = past.entry(number)
    spans = (span.partition("-") for span in strike.command.get("strike", ()))
    return strike.verb == "undo" or any(first != last for first, _, last in spans)
