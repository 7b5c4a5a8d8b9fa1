"""Sheets from GURPS Character Sheet (.gcs), versions 2 to 5."""

import re
from typing import Any

from ledger.errors import Refusal
from ledger.gurps.characters.ability_editing import AddAbility
from ledger.gurps.characters.editing import ATTRIBUTES, MOST_LABELS, AddCharacter
from ledger.gurps.characters.points import Award, Deduct, Spend
from ledger.gurps.characters.powers import AddPower
from ledger.gurps.importers import points_record
from ledger.gurps.importers.inference import InferredPower, infer
from ledger.gurps.importers.traits import label, leaves, number, traits
from ledger.gurps.state import ROLLED_ATTRIBUTES
from ledger.importers import Intake, Row, Source
from ledger.importers.files.cells import quoted
from ledger.importers.files.documents import dig, members
from ledger.names import counted, key, listed, same

OLDEST, NEWEST = 2, 5
SAVE_AGAIN = "Open it in a current GCS, save it again, and import that file."
_XML = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<character\b", re.DOTALL)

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
        name = source.options.character or label(dig(sheet, "profile.name"))
        with intake.row(f"sheet {quoted(name)}") as row:
            if row.is_new("gcs", name, sheet):
                _add(row, sheet, name, source.options.npc)


def _check_version(sheet: Sheet) -> None:
    version = number(sheet["version"], "Its version") or 0
    if version > NEWEST:
        raise Refusal(
            f"It is a version {version} sheet, and versions {OLDEST} to {NEWEST} can be read.",
            "Upgrade karmaledger.",
        )
    if version < OLDEST or not any(dig(it, "calc") for it in members(sheet.get("attributes"))):
        raise Refusal(f"It is a version {version} sheet without computed values.", SAVE_AGAIN)


def _add(row: Row, sheet: Sheet, name: str, npc: bool) -> None:
    held = list(traits(sheet.get("traits") or sheet.get("advantages")))
    if len(held) > MOST_LABELS:
        raise Refusal(f"it has more than the limit of {MOST_LABELS:,} traits")
    inference = infer(held)
    player = label(dig(sheet, "profile.player_name"))
    values = {
        "name": row.free_name(name),
        "npc": npc,
        "skills": _skills(row, sheet),
        "traits": inference.traits,
    }
    values |= _scores(row, sheet) | ({"player": player} if key(player) not in ("", "npc") else {})
    # All are built before any is executed, so that a bad value leaves no half of a character.
    character = AddCharacter.of(values)
    rest = [
        *(AddPower.of(_power(row, power)) for power in inference.powers.values()),
        *(AddAbility.of({"name": "", **ability}) for ability in inference.abilities.values()),
        *_points(row, sheet),
    ]
    row.execute(character)
    who = row.who
    for command in rest:
        row.execute(
            command.model_copy(update={"who": (who,)} if isinstance(command, Award) else {"name": who})
        )
    if powerless := [it["ability"] for it in inference.abilities.values() if "power" not in it]:
        row.intake.explain(f"Abilities of no power: {listed(powerless)}.")
    if not inference.powers:
        row.intake.explain("No power or Talent was found. One can be added to the sheet by hand.")


def _scores(row: Row, sheet: Sheet) -> dict[str, int]:
    stated = {key(label(dig(it, "attr_id"))): dig(it, "calc") for it in members(sheet.get("attributes"))}
    scores = {}
    for name in ATTRIBUTES:
        if (score := number(dig(stated.get(name.lower()), "value"), name)) is None:
            row.warn(f"it states no {name}, so that has its default")
        else:
            scores[name.lower()] = score
    for pool in ("fp", "hp"):
        current = number(dig(stated.get(pool), "current"), f"current {pool.upper()}")
        if current is not None and pool in scores:
            kept = min(max(current, -scores[pool]) if pool == "fp" else current, scores[pool])
            if kept != current:
                row.warn(f"its current {pool.upper()} of {current} is out of range, so it is {kept}")
            scores[f"current_{pool}"] = kept
    return scores


def _skills(row: Row, sheet: Sheet) -> list[str]:
    """Spells are rolled as skills are."""
    levels: dict[str, tuple[int, str]] = {}
    for it in (*leaves(sheet.get("skills")), *leaves(sheet.get("spells"))):
        name, special = label(it.get("name"), 50).lstrip("= "), label(it.get("specialization"), 38)
        if special:
            name += f" ({special})"
        level = number(dig(it, "calc.level"), f"the level of {quoted(name)}")
        if not name or level is None or level < 1 or same(name, ROLLED_ATTRIBUTES):
            row.warn(f"the skill {quoted(name)} has no usable name or level, so it is left out")
        else:
            levels[key(name)] = max((level, name), levels.get(key(name), (0, "")))
    return [f"{name}={level}" for level, name in levels.values()]


def _power(row: Row, power: InferredPower) -> dict[str, Any]:
    source = power.source or key(power.name)
    if not power.source:
        row.warn(f'{power.name} shows no source, so it is "{source}": edit the power to set one')
    row.intake.explain(
        f"Inferred the power {power.name} ({source}) with Talent {power.talent}, from {listed(power.evidence)}. "
        f"Its abilities: {listed(power.abilities) or 'none'}."
    )
    return {"name": "", "power": power.name, "source": source, "talent": power.talent}


def _points(row: Row, sheet: Sheet) -> list[Award | Deduct | Spend]:
    """The commands that repeat the sheet's points record and its spending."""
    lines = points_record.awards(sheet)
    recorded = sum(line.points for line in lines)
    stated = number(sheet.get("total_points"), "its total of points")
    total = recorded if stated is None else stated
    if lines and total != recorded:
        row.warn(
            f"its points record adds up to {recorded:,} and its total is {total:,}, so the gap is posted"
        )
    if total != recorded:
        lines.insert(
            0,
            points_record.PointsLine(
                total - recorded, "not in the points record" if lines else "total in GCS"
            ),
        )
    commands: list[Award | Deduct | Spend] = []
    balance = 0
    # The account cannot go below zero, so a deduction that comes too early waits for the awards.
    waiting = []
    for line in lines:
        if balance + line.points < 0:
            waiting.append(line)
        else:
            balance += line.points
            commands.append(_posted(line))
    for line in waiting:
        if taken := min(balance, -line.points):
            balance -= taken
            commands.append(_posted(line._replace(points=-taken)))
    spent = points_record.spent(sheet)
    if spent > balance or min(total, spent) < 0:
        row.warn(
            f"it has spent {spent:,} of {total:,} points, and neither that nor what is left can be below 0"
        )
    if paid := min(max(spent, 0), balance):
        commands.append(Spend.of({"name": "", "amount": paid, "reason": "spent on the sheet in GCS"}))
    row.intake.explain(f"{counted(balance, 'point')} in all, of which {balance - paid:,} are unspent.")
    return commands


def _posted(line: points_record.PointsLine) -> Award | Deduct:
    values = {"amount": abs(line.points), "reason": line.reason} | ({"date": line.day} if line.day else {})
    return Award.of(values | {"who": ("",)}) if line.points > 0 else Deduct.of(values | {"name": ""})
