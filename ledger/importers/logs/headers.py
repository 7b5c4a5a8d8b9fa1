"""The headers by which a log is known."""

from collections.abc import Collection
from itertools import islice, pairwise

from ledger.advice import advise, retry
from ledger.importers.files.cells import number_in, plain
from ledger.importers.files.source import Source
from ledger.importers.files.tables import HEADER_WITHIN, SEPARATORS, Layout, separated

HINT = advise(
    "A log needs a header row that names an amount (or gained and spent) and a reason or date. "
    "For other headers",
    retry(column=("amount=HEADER", "reason=HEADER")),
)


def _with_unit(*words: str) -> tuple[str, ...]:
    forms = ("{}", "karma{}", "{}karma", "points{}", "amount{}", "xp{}")
    return tuple(form.format(word) for word in words for form in forms)


AMOUNTS = ("amount", "gained", "spent", "lost")


def _is_log(roles: Collection[str]) -> bool:
    return len(roles) > 1 and any(role in roles for role in AMOUNTS)


LOG = Layout(
    {
        "date": ("realdate", "date", "sessiondate", "dateplayed", "datetime", "timestamp", "datesession", "when"),
        "session": ("session", "sessionno", "sessionnumber", "sessionnum", "sess", "issue", "episode"),
        "character": ("character", "charactername", "hero", "heroname", "pc", "char", "who", "name"),
        "reason": ("reason", "description", "desc", "event", "what", "whathappened", "why", "for", "deed", "action",
                   "activity", "details", "detail", "item", "notes", "note", "comment", "comments", "memo"),
        "account": ("account",),
        "type": ("eventtype", "type", "category", "kind"),
        "amount": (*_with_unit("amount", "change", "points", "delta"), "karma", "+/-", "-/+", "+-", "±",
                   "amt", "pts", "xp", "value", "net", "gainloss", "earnedspent", "gainedspent", "gainedlost"),
        "gained": (*_with_unit("gained", "gain", "gains", "earned", "awarded", "award", "in"), "credit", "+"),
        "spent": (*_with_unit("spent", "spend", "used", "out"), "cost", "debit", "spentlost", "lostspent", "-"),
        "lost": _with_unit("lost", "loss", "losses", "penalty"),
        "balance": (*_with_unit("balance", "total", "remaining", "current"), "runningbalance", "runningtotal",
                    "newbalance", "newtotal", "bal"),
    },
    _is_log,
)  # fmt: skip
_ANY = Layout({}, lambda roles: True)


def likely_header(source: Source) -> list[str]:
    """For a person to say what the columns mean: the first of the widest rows that stand over a number."""
    if not source.is_workbook:
        tables = [
            list(islice(separated(source.text[:20_000], it, False), HEADER_WITHIN)) for it in SEPARATORS
        ]
    elif table := source.table(_ANY):
        tables = [[table.header, *(row.cells for row in table.rows[:HEADER_WITHIN])]]
    else:
        return []
    headers = (
        [plain(cell) for cell in row]
        for rows in tables
        for row, below in pairwise(rows)
        if len(row) == len(below) > 1 and any(map(number_in, below)) and not any(map(number_in, row))
    )
    return max(headers, key=lambda row: sum(map(bool, row)), default=[])
