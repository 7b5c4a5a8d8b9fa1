"""karmaledger's own CSV and xlsx exports, as the Karma history of characters who are here already."""

from collections import Counter

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.faserip.characters.adding import AddCharacter
from ledger.faserip.characters.editing import EditCharacter
from ledger.faserip.importers.logs.openings import Covered
from ledger.faserip.importers.logs.posting import Settlement, ask_of_lacking, backfill, lacking, to_add
from ledger.faserip.karma.advancement import Bank
from ledger.importers import Finding, Format, Intake, Row, Source
from ledger.importers.logs.books import OPENING_CAUSES
from ledger.importers.logs.exported import EXPORT, Exported, read_export
from ledger.importers.logs.lines import LogLine
from ledger.importers.logs.reconciling import books_of, reconciled
from ledger.importers.own_files import EXPORT_WHOLE
from ledger.model.accounts import LOGGED, Transfer
from ledger.model.state import CHARACTER
from ledger.names import key

EARNED, BANKED, LUCK = "earned", "advancement", "luck"
_LOSSES = ("penalty", "defeat", "deed")
_SECRET = "it is secret, and would be shown to the players"


def read(source: Source, intake: Intake) -> None:
    table = source.table(EXPORT)
    assert table
    export = read_export(table, source.options.date_format)
    if foreign := {row.unit for row in export.rows if row.account} - {"", intake.system.accounts[EARNED]}:
        raise Refusal(f"It is a spreadsheet export of another game, counted in {min(foreign)}.", EXPORT_WHOLE)
    intake.report.bad += export.bad
    intake.report.unread += export.unread
    owners: dict[str, list[Exported]] = {}
    for row in export.rows:
        if row.account or row.verb == AddCharacter.verb:
            owners.setdefault(key(row.line.character), []).append(row)
    if wanted := source.options.character:
        name = intake.state.name_of(intake.resolver.find(wanted, CHARACTER))
        owners = {key(name): owners[key(name)]} if key(name) in owners else {}
    if not any(row.account for rows in owners.values() for row in rows):
        raise Refusal("It is a spreadsheet export that holds no Karma to bring in.", EXPORT_WHOLE)
    intake.explain("An export brings earned and banked Karma only: no sheets, rolls, Health or story.")
    left = [it for rows in owners.values() for it in _bring(intake, rows)]
    if left and not intake.batch.skip_bad:
        raise Refusal(
            "It is a spreadsheet export, and not all of it can be read back:"
            + "".join(f"\n  {it}" for it in left),
            EXPORT_WHOLE,
            advise("Or bring in the rest", retry(skip_bad=True)),
        )
    intake.report.bad += left


def _bring(intake: Intake, rows: list[Exported]) -> list[Finding]:
    """Posts one owner's rows. Returns what cannot be carried over."""
    name, where = rows[0].line.character, rows[0].line.where
    moves = [row for row in rows if row.account]
    if not (who := intake.resolver.exactly(name, CHARACTER)):
        stranger = Finding(where, f"{name} is not a character here, and it holds no sheets or pools")
        return [stranger] if moves else []
    # An export that a filter has cut down says nothing about the balances.
    whole = any(row.verb == AddCharacter.verb for row in rows)
    later = [row for row in moves if row.cause not in OPENING_CAUSES and row.account != LUCK]
    unknown = (row for row in later if row.account not in (EARNED, BANKED))
    left = [Finding(row.line.where, f'there is no account "{row.account}"') for row in unknown]
    if whole:
        _open_alike(Row(intake, where), who, [row for row in moves if row.cause in OPENING_CAUSES])
    deposits = {row.entry for row in later if _is_deposit(row)}
    earned = [row._replace(line=_sorted(row, deposits)) for row in later if row.account == EARNED]
    left += _bring_earned(intake, who, earned, whole)
    if intake.is_held_up:
        return left
    for row in later:
        # The earned side of the same transfer brings what was banked.
        if row.account == BANKED and not _is_deposit(row):
            left += _bring_banked(intake, who, row)
    if not whole:
        luck = (row.line for row in moves if row.account == LUCK)
        return left + [Finding(line.where, "luck cannot be imported") for line in luck]
    for account in (EARNED, BANKED, LUCK):
        total = sum(row.line.amount for row in moves if row.account == account)
        if (held := intake.state.balance(who, account)) != total:
            text = f"{name}'s {account} Karma is {total:,} in the export and {held:,} here"
            if account == LUCK:
                left.append(Finding(where, f"{text}, and luck cannot be imported"))
            else:
                intake.warn(f"{text}.")
    return left


def _open_alike(row: Row, who: str, opening: list[Exported]) -> None:
    """The character has an opening balance here too, so only the difference is posted."""
    gaps: Counter[str] = Counter()
    for posting in books_of(row.intake, who):
        if posting.cause in OPENING_CAUSES and not posting.struck_by:
            gaps[posting.account] -= posting.whole
    for exported in opening:
        gaps[exported.account] += exported.line.amount
    if (gaps[EARNED] or gaps[BANKED]) and row.is_new("exported opening", who=who):
        with row.intake.row(row.where):
            for account in filter(gaps.get, (EARNED, BANKED)):
                line = LogLine(row.where, gaps[account], "as the export has it", banked=account == BANKED)
                row.execute(backfill(who, line, opening=True))


def _bring_earned(intake: Intake, who: str, rows: list[Exported], whole: bool) -> list[Finding]:
    books = reconciled(intake, {who: [row.line for row in rows]}, by_day=False)[0]
    secret = {row.line.where for row in rows if _would_show(intake, who, row)}
    new = to_add(books)
    lost = [posting for posting in lacking(books) if whole and posting.log in books.logs]
    public = [verdict for verdict in new if verdict.line.where not in secret]
    Settlement(books, public, lost, ask_of_lacking(books, lost)).post(Covered())
    return [Finding(verdict.line.where, _SECRET) for verdict in new if verdict.line.where in secret]


def _is_deposit(row: Exported) -> bool:
    return row.account == BANKED and row.cause in (Bank.verb, LOGGED)


def _sorted(row: Exported, deposits: set[int]) -> LogLine:
    """Its line, as a gain, a loss, a deposit or spending."""
    if row.line.amount < 0 and row.entry in deposits and row.cause in (Bank.verb, LOGGED):
        return row.line.as_kind("banked")
    if row.line.amount < 0 and row.cause in _LOSSES:
        return row.line.as_kind("lost")
    return row.line.by_its_words(may_be_banked=False) if row.cause == LOGGED else row.line


def _would_show(intake: Intake, who: str, row: Exported) -> bool:
    return row.secret and not intake.state.roster[who].npc


def _is_entry_here(intake: Intake, who: str, row: Exported) -> bool:
    """Whether the export was made from this campaign, or a copy of it, after this very entry."""
    past = intake.batch.past
    if not (1 <= row.entry <= past.number and past.stands(row.entry)):
        return False
    entry = past.entry(row.entry)
    return (not row.verb or entry.verb == row.verb) and any(
        (f"{who}:{row.account}", row.line.amount) in event.postings()
        and key(event.reason or event.cause) == key(row.line.reason)
        for event in entry.events
        if isinstance(event, Transfer)
    )


def _bring_banked(intake: Intake, who: str, exported: Exported) -> list[Finding]:
    """What was paid from the fund, which no log has."""
    line = exported.line
    if _is_entry_here(intake, who, exported):
        intake.report.known += 1
    elif _would_show(intake, who, exported):
        return [Finding(line.where, _SECRET)]
    else:
        with intake.row(line.where) as row:
            if row.is_new("banked Karma", *line.content, who=who):
                banked = intake.state.balance(who, BANKED) + line.amount
                row.execute(
                    EditCharacter.of({"name": who, "banked": banked}), f"from an export: {line.reason}"
                )
    return []


OWN_EXPORT = Format(
    "karmaledger's CSV or xlsx export",
    lambda source: source.table(EXPORT) is not None,
    read,
    reads_export=True,
)
