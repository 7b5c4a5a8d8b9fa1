"""A Foundry actor's powers, talents, contacts and equipment, and the words about it."""

import html
import re
from typing import Any

from ledger.faserip.importers.sheets import Sheet
from ledger.importers.files.cells import plain
from ledger.importers.files.documents import dig, members
from ledger.importers.files.foundry import sheet_of, unread_items
from ledger.importers.files.keys import left_over
from ledger.importers.report import Finding
from ledger.names import key

_KINDS = ("power", "talent", "contact", "equipment")
_RANK = ("rank", "value", "number", "rankNumber")
# What Foundry gives every new item.
_DEFAULTS = {
    "isActive": True, "source": "natural", "areasPerRound": 1, "bonus": "+1CS", "disposition": "Friendly",
    "rank": "Typical", "value": 6, "category": "gear", "materialStrength": "Typical", "price": "Poor",
    "legality": "legal", "rate": "1", "ammoType": "Standard", "burstScatter": "none", "coverage": "partial",
    "powerRank": "Typical", "linkedAbility": "reason", "grenadeRadius": 1, "missileType": "Standard",
}  # fmt: skip


def items_of(actor: Any, kind: str) -> list[Any]:
    return [item for item in members(actor.get("items")) if key(plain(dig(item, "type"))) == kind]


def ranked(trait: Any) -> str:
    """A trait as a stat block has it. Foundry leaves the number at 0 until someone fills it in."""
    if not isinstance(trait, dict):
        return plain(trait)
    number = next((trait[name] for name in ("value", "number", "rankNumber") if trait.get(name)), "")
    rank = plain(trait.get("rank"))
    return f"{rank} ({plain(number)})" if rank and number else rank or plain(number)


def prose(value: Any) -> str:
    """Foundry's editor saves HTML."""
    return plain(html.unescape(re.sub(r"</?[a-z][^<>]*>", " ", plain(value))))


def read_items(sheet: Sheet, actor: Any) -> None:
    sheet.stated |= {"powers", "talents", "contacts", "gear"}
    for item in items_of(actor, "power"):
        sheet.read_power(plain(dig(item, "name")), ranked(sheet_of(item)))
        _account_for(sheet, item, (*_RANK, "stunts", "magic.successAbility"))
    for kind in ("talent", "contact"):
        # The older system lists them on the sheet itself.
        for item in (*items_of(actor, kind), *members(dig(sheet_of(actor), f"{kind}s.list"))):
            sheet.read_name(f"{kind}s", plain(dig(item, "name") or item))
            _account_for(sheet, item, ())
    for item in items_of(actor, "equipment"):
        _account_for(sheet, item, _read_equipment(sheet, plain(dig(item, "name")), sheet_of(item)))
    sheet.unread += unread_items(actor, _KINDS)


def _read_equipment(sheet: Sheet, name: str, data: Any) -> tuple[str, ...]:
    """Returns the keys used. Only armor has a rank that someone must have chosen."""
    worn = key(plain(dig(data, "category"))) == "armor"
    protection = sheet.rank(name, plain(dig(data, "protection"))) if worn else None
    sheet.read_gear(name, protection.number if protection else None)
    if not (protection and name in sheet.gear):
        return ()
    if "armor" in sheet.protection or any(re.search(r"(?i)\barmou?r\b", it) for it in sheet.powers):
        sheet.doubts.append(f'"{name}" is gear only, since the sheet has other armor')
    else:
        sheet.protection["armor"] = protection.number
    return "category", "protection"


def _account_for(sheet: Sheet, item: Any, used: tuple[str, ...]) -> None:
    data = sheet_of(item) or item
    if not isinstance(data, dict):
        return
    name = plain(dig(item, "name"))
    if description := prose(data.get("description")):
        sheet.describe(f"{name}: {description}")
    chosen = {part: value for part, value in data.items() if _DEFAULTS.get(part) != value}
    known = [*used, "description", "name", "_id", "img"]
    if data is item:
        known += ["type", "system", "data"]
    if rest := ", ".join(f"{it.where} {it.text}" for it in left_over(chosen, known)):
        sheet.unread.append(Finding(name, rest))
