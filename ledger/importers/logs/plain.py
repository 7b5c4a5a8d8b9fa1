"""A log kept in lines of text, such as `Session 1 3/14/26 - ferry rescue 60 - good play 10 = 70`."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from ledger.errors import Refusal
from ledger.importers import limits
from ledger.importers.files import dates
from ledger.importers.files.cells import number_in, plain, quoted
from ledger.importers.files.tables import is_total
from ledger.importers.logs.lines import LogLine, PlayerLog, checked_amount
from ledger.importers.logs.wording import NO_REASON
from ledger.importers.report import Finding

LONGEST_LINE = 2_000
_HEADING = re.compile(r"[#*_=\s]*karma (?:log|history|record|ledger|journal)[:#*_=\s]*", re.IGNORECASE)
_BULLET = re.compile(r"[-*\u2022] +(?!\d+\s*$)|#+ ")
_MONTH = f"(?:{'|'.join(month[:3] for month in dates.MONTHS)})[a-z]*\\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|{_DAY} {_MONTH},? \d{{4}}|{_MONTH} {_DAY},? \d{{4}}"
_WHEN = re.compile(
    rf"\(?(?:(?:session|game|issue|episode) ?#?(?P<session>\d{{1,4}})(?![/\d])|(?P<date>{_DATE}))\b\)?"
    r"(?:[:,;.]| [-\u2013\u2014](?= |$))? *",
    re.IGNORECASE,
)
_NUMBER = r"\d(?:[\d,.]*\d)?"
_SIGNED = rf"[-+\u2212\u2013]{_NUMBER}"
_UNIT = r" (?:karma|kp|points|pts)\b\.?"
_PARTING = re.compile(r" [-\u2013\u2014] |[;|] ?|, ")
# A bare number at the start is more often a count, as in "3 thugs beaten".
_AMOUNT_FIRST = re.compile(
    rf"(?P<amount>{_SIGNED}|{_NUMBER}(?={_UNIT}|:| for ))(?:{_UNIT})?(?:(?::| for)? (?P<reason>.+))?",
    re.IGNORECASE,
)
_AMOUNT_LAST = re.compile(
    rf"(?:(?P<reason>.*?):? )?(?P<amount>\(?(?:{_SIGNED}|{_NUMBER})\)?)(?:{_UNIT})?\.?", re.IGNORECASE
)
_DEBIT = re.compile(
    r"\b(?:(?P<lost>lost|loss|penalty)|spent|spend|paid|used|bought|cost|banked)\b", re.IGNORECASE
)
_VERB_FIRST = re.compile(
    rf"(?P<verb>spent|paid|lost|used|gained|earned) (?P<amount>{_NUMBER})(?:{_UNIT})? (?P<reason>(?:on|for|to) .+)",
    re.IGNORECASE,
)
_STATED = re.compile(rf"(?P<items>.*?) ?= ?(?P<total>{_SIGNED}|{_NUMBER})(?:{_UNIT})?", re.IGNORECASE)

Numbered = list[tuple[int, str]]


@dataclass
class Section:
    """The lines under a heading such as "Karma log". `start` is the heading's own line."""

    start: int
    lines: Numbered = field(default_factory=list)


def numbered(text: str) -> Numbered:
    limits.check_extent(text.count("\n"))
    return [(number, plain(line)) for number, line in enumerate(text.split("\n"), 1)]


def sections(text: str) -> list[Section]:
    """A log runs until a line that is no entry and has a blank line before it, or ends in a colon."""
    found: list[Section] = []
    inside = after_blank = False
    for number, line in numbered(text):
        if len(line) < 80 and _HEADING.fullmatch(line):
            found.append(Section(number))
            inside = True
        elif inside and line.strip("-=_* "):
            parted = (after_blank and found[-1].lines) or line.endswith(":")
            if parted and not (is_entry(line) or _is_total(line)):
                inside = False
            else:
                found[-1].lines.append((number, line))
        after_blank = not line
    return [it for it in found if it.lines]


def is_plain_log(text: str) -> bool:
    """Whether most of its lines are entries."""
    lines = [line for _, line in numbered(text) if line]
    return 2 * sum(map(is_entry, lines)) > len(lines)


def is_entry(line: str) -> bool:
    """Whether a line can only belong to a log: it is dated, or has an amount with a sign."""
    text = _without_bullet(line[:LONGEST_LINE])
    return bool(_WHEN.match(text) or re.search(rf"(?:^| ){_SIGNED}(?: |$)", text))


def _without_bullet(line: str) -> str:
    bullet = _BULLET.match(line)
    return (line[bullet.end() :] if bullet else line).replace("**", "")


def _is_total(line: str) -> bool:
    return is_total(line.rstrip("0123456789,.+-=: "))


def read_plain(lines: Numbered, date_format: str) -> PlayerLog:
    written = (found for _, line in lines for found in re.findall(_DATE, line[:60], re.IGNORECASE))
    reader = _Reader(dates.column_order(written, date_format))
    for number, line in lines:
        try:
            reader.read(number, line)
        except Refusal as refusal:
            reader.log.bad.append(Finding(f"line {number}", refusal.summary))
    return reader.log


class _Reader:
    def __init__(self, order: str) -> None:
        self.order = order
        self.log = PlayerLog()
        self.running = 0
        # A line with only a date or a session files the lines below it.
        self.moment: datetime | None = None
        self.session: int | None = None

    def read(self, number: int, line: str) -> None:
        where = f"line {number}"
        if len(line) > LONGEST_LINE:
            raise Refusal(f"it is longer than the limit of {LONGEST_LINE:,} characters")
        text = self._after_when(_without_bullet(line))
        if _is_total(text):
            self._check(where, number_in(text.split()[-1]), self.running)
        elif re.search(r"\d", text):
            stated = _STATED.fullmatch(text)
            blank = LogLine(where, 0, "", "", self.moment, self.session, row=number)
            items = _items(blank, stated["items"] if stated else text)
            self.log.lines += [item.by_its_words() for item in items]
            self.running += (added := sum(it.amount for it in items))
            self._check(where, number_in(stated["total"]) if stated else None, added)
        elif text:
            self.log.unread.append(Finding(where, line))

    def _after_when(self, text: str) -> str:
        if _WHEN.match(text):
            self.moment = None
        while found := _WHEN.match(text):
            if found["date"]:
                self.moment = dates.moment(found["date"], self.order)
            else:
                self.session = int(found["session"])
            text = text[found.end() :]
        return text

    def _check(self, where: str, stated: int | None, added: int) -> None:
        """A stated figure may be the line's own sum, or the running balance."""
        if stated not in (None, added, self.running):
            text = f"the total is given as {stated:,}, but the amounts add up to {added:,}"
            self.log.warnings.append(Finding(where, text))


def _items(blank: LogLine, text: str) -> list[LogLine]:
    """Words without an amount begin the next reason, or at the end of the line are the last item's note."""
    items: list[LogLine] = []
    words: list[str] = []
    for part in filter(None, map(str.strip, _PARTING.split(text))):
        found = _VERB_FIRST.fullmatch(part) or _AMOUNT_FIRST.fullmatch(part) or _AMOUNT_LAST.fullmatch(part)
        if not found:
            if re.search(r"\d", part):
                raise Refusal(f"it cannot be told whether {quoted(part)} holds an amount: end it with one")
            words.append(part)
            continue
        reason = ", ".join(filter(None, (*words, found["reason"])))
        items.append(_item(blank._replace(reason=reason or NO_REASON), found, " ".join((*words, part))))
        words = []
    if not items:
        raise Refusal("the amount is missing")
    last, rest = items[-1], ", ".join(words)
    items[-1] = last._replace(reason=rest) if rest and last.reason == NO_REASON else last._replace(note=rest)
    return items


def _item(line: LogLine, found: re.Match[str], said: str) -> LogLine:
    written, debit = found["amount"], _DEBIT.search(said)
    amount, reason = checked_amount(written), found["reason"] or ""
    if re.search(rf"(?:^| )(?:{_SIGNED}|{_NUMBER}{_UNIT})", reason, re.IGNORECASE):
        raise Refusal(f"{quoted(said)} has two amounts: part them with a semicolon")
    if not re.search(_SIGNED, written):
        verb_first = found.re is _VERB_FIRST
        unclear_debit = debit and (debit.start() or not (verb_first or _pays(said)))
        # "Bribe - 20", "rescue (20)" and "found the lost dog 20" may each be a gain or a cost.
        if written.startswith("(") or not reason or unclear_debit:
            raise Refusal(
                f"it cannot be told whether {quoted(said)} is gained or spent: write + or - before it"
            )
        if not verb_first and re.search(r"\d", reason):
            raise Refusal(
                f"it cannot be told which number in {quoted(said)} is the amount: write + or - before it"
            )
        if debit:
            amount = -amount
    return line._replace(amount=amount, lost=amount < 0 and bool(debit and debit["lost"]))


def _pays(said: str) -> bool:
    """Whether its first word can only mean a cost. "Used his wits 10" is a gain."""
    return said.lower().startswith(("spent", "spend", "paid", "bought", "penalty", "banked"))
