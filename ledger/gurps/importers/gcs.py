"""Sheets from GURPS Character Sheet (.gcs), versions 2 to 5."""

import re
from typing import Any

from ledger.errors import Refusal
from ledger.gurps.characters.editing import ATTRIBUTES, MOST_LABELS
from ledger.gurps.importers import points_record
from ledger.gurps.importers.inference import infer
from ledger.gurps.importers.placeholders import SPECIALTIES, filled
from ledger.gurps.importers.sheets import GurpsSheet
from ledger.gurps.importers.traits import container_notes, fits, leaves, notes_of, number, traits
from ledger.gurps.state import ROLLED_ATTRIBUTES
from ledger.importers import Finding, Intake, Row, Source, bring_sheet
from ledger.importers.files.cells import plain, quoted
from ledger.importers.files.documents import dig, members
from ledger.importers.files.keys import left_over
from ledger.model.state import CHARACTER
from ledger.names import key, listed, same

OLDEST, NEWEST = 2, 5
SAVE_AGAIN = "Open it in a current GCS, save it again, and import that file."
_XML = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<character\b", re.DOTALL)
_ROWS = ("traits", "advantages", "skills", "spells", "equipment", "other_equipment")
_USED = ("version", "total_points", "points_record", "attributes", "traits", "advantages", "skills", "spells",
         "profile.name", "profile.player_name")  # fmt: skip
# GCS's own bookkeeping, and figures that it derives from the rest.
_HARMLESS = ("type", "id", "created_date", "modified_date", "settings", "calc", "profile.portrait")

Sheet = dict[str, Any]


def _is_sheet(document: Any) -> bool:
    if not isinstance(document, dict) or "version" not in document:
        return False
    return isinstance(document.get("profile"), dict) and document.get("type", "character") == "character"


def recognises(source: Source) -> bool:
    return bool(_XML.match(source.text[:2000])) or any(map(_is_sheet, source.documents))


def read(source: Source, intake: Intake) -> None:
    if not source.documents:
        raise Refusal("It is in the old XML format of GCS, which holds no computed values.", SAVE_AGAIN)
    for sheet in filter(_is_sheet, source.documents):
        _check_version(sheet)
        name = source.options.character or plain(dig(sheet, "profile.name"))
        with intake.row(f"sheet {quoted(name)}") as row:
            _bring(row, sheet, name)


def _check_version(sheet: Sheet) -> None:
    version = number(sheet["version"], "Its version") or 0
    if version > NEWEST:
        raise Refusal(
            f"It is a version {version} sheet, and versions {OLDEST} to {NEWEST} can be read.",
            "Upgrade karmaledger.",
        )
    if version < OLDEST or not any(dig(it, "calc") for it in members(sheet.get("attributes"))):
        raise Refusal(f"It is a version {version} sheet without computed values.", SAVE_AGAIN)


def _bring(row: Row, document: Sheet, name: str) -> None:
    sheet = _understood(document, name)
    if name and (namesake := row.intake.resolver.exactly(name, CHARACTER)):
        sheet.points = points_record.as_ruled(sheet.points, row.intake, namesake)
    # Its commands are built once before any is run, so that a bad value leaves no half of a character.
    sheet.after_adding("")
    who, added = bring_sheet(row, sheet)
    if not added:
        sheet.lower_points(row, who)
        return
    for power in sheet.inference.powers.values():
        if not power.source:
            row.warn(f'{power.name} shows no source, so it is "{key(power.name)}": edit the power to set one')
        row.intake.explain(
            f"Inferred the power {power.name} ({power.source or key(power.name)}) with Talent {power.talent}, "
            f"from {listed(power.evidence)}. Its abilities: {listed(power.abilities) or 'none'}."
        )
    if powerless := [it["ability"] for it in sheet.inference.abilities.values() if "power" not in it]:
        row.intake.explain(f"Abilities of no power: {listed(powerless)}.")
    if not sheet.inference.powers:
        row.intake.explain("No power or Talent was found. One can be added to the sheet by hand.")


def _understood(document: Sheet, name: str) -> GurpsSheet:
    doubts: list[str] = []
    document = document | {part: filled(document[part], doubts) for part in _ROWS if part in document}
    held = list(traits(document.get("traits") or document.get("advantages")))
    if len(held) > MOST_LABELS:
        raise Refusal(f"it has more than the limit of {MOST_LABELS:,} traits")
    points = points_record.read_points(document, doubts)
    sheet = GurpsSheet(name=name, inference=infer(held), points=points, doubts=list(dict.fromkeys(doubts)))
    if key(player := plain(dig(document, "profile.player_name"))) not in ("", "npc"):
        sheet.player = player
    _read_scores(sheet, document)
    _read_skills(sheet, document)
    for part in ("traits", "advantages", "skills", "spells"):
        sheet.unread += container_notes(document.get(part))
    sheet.unread += [*sheet.inference.unread, *left_over(document, (*_USED, *_HARMLESS))]
    return sheet


def _read_scores(sheet: GurpsSheet, document: Sheet) -> None:
    stated = {key(plain(dig(it, "attr_id"))): dig(it, "calc") for it in members(document.get("attributes"))}
    for name in ATTRIBUTES:
        if (score := number(dig(stated.get(name.lower()), "value"), name)) is None:
            sheet.doubts.append(f"it states no {name}, so that has its default")
        else:
            sheet.scores[name] = max(score, 1 if name == "HT" else 0)
            if sheet.scores[name] != score:
                sheet.doubts.append(f"its {name} of {score} is too low, so it is {sheet.scores[name]}")
    for pool in ("FP", "HP"):
        current = number(dig(stated.get(pool.lower()), "current"), f"current {pool}")
        if current is not None and (full := sheet.scores.get(pool)) is not None:
            sheet.current[pool] = kept = min(max(current, -full) if pool == "FP" else current, full)
            if kept != current:
                sheet.doubts.append(f"its current {pool} of {current} is out of range, so it is {kept}")
    others = [
        f"{name} {plain(dig(calc, 'value'))}"
        for name, calc in stated.items()
        if calc and not same(name, ATTRIBUTES)
    ]
    if others:
        sheet.unread.append(Finding("attributes", ", ".join(others)))


def _read_skills(sheet: GurpsSheet, document: Sheet) -> None:
    """Spells are rolled as skills are."""
    levels: dict[str, tuple[int, str]] = {}
    for skill in (*leaves(document.get("skills")), *leaves(document.get("spells"))):
        name = plain(skill.get("name")).lstrip("= ")
        if special := ", ".join(filter(None, (plain(skill.get(part)) for part in SPECIALTIES))):
            name += f" ({special})"
        level = number(dig(skill, "calc.level"), f"the level of {quoted(name)}") or 0
        if not name or level < 1 or same(name, ROLLED_ATTRIBUTES) or not fits(f"{name}={level}"):
            sheet.doubts.append(f'the skill "{name}" has no usable name or level, so it is left out')
            continue
        earlier = levels.get(key(name), (level, name))
        if earlier[0] != level:
            sheet.doubts.append(
                f'the skill "{name}" is listed at {earlier[0]} and {level}, and the higher is kept'
            )
        levels[key(name)] = max((level, name), earlier)
        if notes := notes_of(skill):
            sheet.unread.append(Finding(f"details of {name}", notes))
    sheet.skills = {name: level for level, name in levels.values()}
