"""karmaledger's own CSV and xlsx exports, as the Karma history of characters who are here already."""

from collections import Counter

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.faserip.characters.adding import AddCharacter
from ledger.faserip.characters.editing import EditCharacter
from ledger.faserip.importers.logs.karma_logs import backfill
from ledger.faserip.importers.logs.lost_rows import OPENING, lost_rows, recognise_merged_rows, report_lost
from ledger.faserip.karma.advancement import Bank
from ledger.importers import Finding, Format, Intake, Row, Source
from ledger.importers.logs.exported import EXPORT, Exported, read_export
from ledger.importers.logs.lines import LogLine
from ledger.importers.own_files import EXPORT_WHOLE
from ledger.importers.postings import opened_with
from ledger.model.accounts import Transfer
from ledger.model.state import CHARACTER
from ledger.names import key

EARNED, BANKED, LUCK = "earned", "advancement", "luck"
_LOSSES = ("penalty", "defeat", "deed")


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
    left = []
    recognise_merged_rows(intake, who)
    # An export that a filter has cut down says nothing about the balances.
    whole = any(row.verb == AddCharacter.verb for row in rows)
    if whole:
        _open_alike(Row(intake, where), who, [row for row in moves if row.verb == AddCharacter.verb])
    for row in moves:
        if row.verb == AddCharacter.verb or row.account == LUCK:
            continue
        if row.account not in (EARNED, BANKED):
            left.append(Finding(row.line.where, f'there is no account "{row.account}"'))
        elif _is_entry_here(intake, who, row):
            intake.report.known += 1
        elif row.secret and not intake.state.roster[who].npc:
            left.append(Finding(row.line.where, "it is secret, and would be shown to the players"))
        else:
            _post(intake, who, row)
    if not whole:
        luck = (row.line for row in moves if row.account == LUCK)
        return left + [Finding(line.where, "luck cannot be imported") for line in luck]
    lost = lost_rows(intake, who, [row.line for row in moves if row.account == EARNED])
    report_lost(intake, who, lost, sum(row.amount for row in lost), "the export")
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
    draft = row.intake.batch.draft
    gaps = Counter({account: opened_with(draft, who, account) for account in (EARNED, BANKED)})
    for exported in opening:
        gaps[exported.account] -= exported.line.amount
    if not (gaps[EARNED] or gaps[BANKED]) or not row.is_new("exported opening", who=who):
        return
    with row.intake.row(row.where):
        if gaps[EARNED]:
            row.execute(backfill(who, LogLine(row.where, -gaps[EARNED], OPENING)))
        if gaps[BANKED]:
            _change_banked(row, who, -gaps[BANKED], OPENING)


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


def _post(intake: Intake, who: str, exported: Exported) -> None:
    line, banking = exported.line, exported.cause == Bank.verb
    if banking and exported.account == BANKED:
        return  # The other side of the same transfer brings it.
    with intake.row(line.where) as row:
        # Known as a log's row is, since a player's own log may repeat it.
        kind = "karma" if exported.account == EARNED else "banked Karma"
        if not row.is_new(kind, *line.content, who=who):
            return
        if banking:
            row.execute(Bank.of({"name": who, "amount": -line.amount, "imported": True}), line.note)
        elif exported.account == EARNED:
            lost = line.amount < 0 and exported.cause in _LOSSES
            row.execute(backfill(who, line._replace(lost=lost)), line.note)
        else:
            _change_banked(row, who, line.amount, line.reason)


def _change_banked(row: Row, who: str, amount: int, reason: str) -> None:
    banked = row.intake.state.balance(who, BANKED) + amount
    row.execute(EditCharacter.of({"name": who, "banked": banked}), f"from an export: {reason}")


OWN_EXPORT = Format(
    "karmaledger's CSV or xlsx export",
    lambda source: source.table(EXPORT) is not None,
    read,
    reads_export=True,
)
