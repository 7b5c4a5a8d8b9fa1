"""A log on its way in: its questions, its columns, and each row with what becomes of it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from cli.web.judge.uploads import Upload
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter, render
from ledger.errors import Malformed, Refusal
from ledger.importers import ImportReport, Options, Source
from ledger.importers.doubts import Doubt
from ledger.importers.logs.headers import LOG, likely_header
from ledger.importers.logs.lines import KINDS, LogLine
from ledger.importers.logs.reconciling import EDITABLE, NEW, NONE, edited, id_of_reason
from ledger.importers.report import LineReport
from projections.imports.report import outcome

# The fields of the address that say which rows are in view.
IN_VIEW = ("rows", "page")
ROWS_A_PAGE = 50
QUESTIONS_SHOWN = 10
STATES = {"doubt": "in doubt", "new": "new", "changed": "changed", "struck": "struck", "here": "already here"}
ROLES = {
    "date": "Date",
    "session": "Session",
    "reason": "Reason",
    "amount": "Amount",
    "gained": "Gained",
    "spent": "Spent",
    "lost": "Lost",
    "type": "Kind",
    "character": "Hero",
    "balance": "Running balance",
}
# One answer to all the questions about rows that take it.
TO_ALL = {"here": "Leave the books as they are", "correct": "Correct them", "new": "Add them"}
_NOTE, _USUAL = "answers", "usual"


class Columns(NamedTuple):
    """A table's headers, and the places of those that have each role."""

    header: Sequence[str]
    roles: Mapping[str, list[int]]

    def options(self) -> list[tuple[str, str]]:
        """The value and label of each. A header is named where it can be, since several files may have it."""
        counts = Counter(self.header)
        return [
            (header, header)
            if header and counts[header] == 1
            else (str(number), f"{header} (column {number})")
            for number, header in enumerate(self.header, 1)
        ]

    def found(self, role: str) -> str:
        return ", ".join(self.header[place] or f"column {place + 1}" for place in self.roles.get(role, ()))


def _answers_in(upload: Upload) -> dict[str, str]:
    """What the Judge has said so far, as `Options.answers`. It is too much for an address to hold."""
    return upload.noted(_NOTE) or {}


def with_answers(options: Options, upload: Upload) -> Options:
    said = _answers_in(upload)
    return replace(options, answers=said, usual=(said[_USUAL],) if _USUAL in said else ())


def keep_answers(upload: Upload, posted: Mapping[str, str]) -> str:
    """Returns the id of the part of the page to go back to. Raises `Malformed` for a change that cannot be."""
    if not posted.keys() & {"say", "row", "forget"}:
        return ""
    said = {} if "forget" in posted else _answers_in(upload)
    if "say" in posted:
        ids, _, answer = posted["say"].partition("=")
        said |= dict.fromkeys(ids.split(), answer)
        if answer == NEW and " " in ids:  # Or each doubt would pass to the next row that is like it.
            said[_USUAL] = NEW
    if row := posted.get("row"):
        edited(LogLine("the row", 0, ""), *map(posted.get, EDITABLE))
        said[row] = posted.get("answer", "")
        for part in EDITABLE:
            if (value := posted.get(part, "")) != posted.get(f"was_{part}", ""):
                said[f"{row}.{part}"] = value or NONE
        if (alike := posted.get("alike")) and "kind" in posted:
            said[f"{alike}.kind"] = posted["kind"]
    upload.note(_NOTE, {name: answer for name, answer in said.items() if answer})
    return f"row-{row}" if row else "next-question"


class LogPreview:
    """`address` holds the fields of the page's address, and `again` makes one with some of them changed."""

    def __init__(
        self,
        upload: Upload,
        report: ImportReport | None,
        address: Mapping[str, str],
        again: Callable[..., str],
    ) -> None:
        files = report.files if report else []
        self.lines = [line for file in files for line in file.lines]
        self.doubts = [doubt for file in files for doubt in file.doubts]
        self.said = _answers_in(upload)
        self._columns = next((Columns(file.header, file.columns) for file in files if file.header), None)
        if not report and len(upload.files) == 1:
            self._columns = _unknown_columns(upload, address)
        self.address = address
        self.again = again

    def questions(self) -> Markup:
        """The open ones. One that is about no row stays when it is answered, since only here can that be changed."""
        rows = {line.id for line in self.lines}
        of_rows = [doubt for doubt in self.doubts if doubt.id in rows and not doubt.answer]
        others = [doubt for doubt in self.doubts if doubt.id not in rows]
        return render(
            "judge/log_questions",
            prose=Typesetter(Addresses()).prose,
            log=self,
            shown=[*others, *of_rows[:QUESTIONS_SHOWN]],
            waiting=len(of_rows),
            to_all=_to_all(of_rows) if len(of_rows) > 1 else [],
        )

    def columns(self) -> Markup:
        if not (columns := self._columns):
            return Markup()
        replaced = [*IN_VIEW, *(f"column.{role}" for role in ROLES)]
        return render("judge/log_columns", log=self, columns=columns, roles=ROLES, replaced=replaced)

    def rows(self) -> Markup:
        if not self.lines:
            return Markup()
        counts = Counter[str](line.state for line in self.lines)
        state = wanted if (wanted := self.address.get("rows", "")) in counts else ""
        lines = [line for line in self.lines if state in ("", line.state)]
        pages, asked = ceil(len(lines) / ROWS_A_PAGE), self.address.get("page", "")
        page = min(max(1, int(asked[:9]) if asked.isdecimal() else 1), pages)
        return render(
            "judge/log_rows",
            log=self,
            states=STATES,
            counts=counts,
            state=state,
            lines=lines[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE],
            page=page,
            pages=[_page_label(number, lines[(number - 1) * ROWS_A_PAGE]) for number in range(1, pages + 1)],
            several=len({line.name for line in self.lines}) > 1,
            alike=Counter(line.reason for line in self.lines if line.state == "new"),
            kinds=KINDS,
            outcome=lambda line: Typesetter(Addresses()).prose(outcome(line)),
            id_of_reason=id_of_reason,
        )


def _unknown_columns(upload: Upload, address: Mapping[str, str]) -> Columns | None:
    """Those of a file that was refused, if it looks like a table."""
    options = Options(encoding=address.get("encoding", ""), sheet=address.get("sheet", ""))
    try:
        source = Source(*upload.files[0], options)
        header = likely_header(source)
    except (Refusal, Malformed):
        return None
    return Columns(header, LOG.columns(header, {})) if header else None


def _to_all(doubts: list[Doubt]) -> list[tuple[str, list[str], str]]:
    """Each button's label, the questions that it answers, and its answer."""
    takers = {answer: [doubt.id for doubt in doubts if answer in doubt.choices] for answer in TO_ALL}
    return [(TO_ALL[answer], ids, answer) for answer, ids in takers.items() if len(ids) > 1]


def _page_label(number: int, first: LineReport) -> str:
    when = first.day or (first.where if first.session is None else f"session {first.session}")
    return f"{number}: {first.name}, from {when}"
