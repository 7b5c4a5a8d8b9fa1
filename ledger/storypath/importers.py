"""Foundry's Scion actors: a world's actors.db, or exported actors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ledger.command import Command
from ledger.common.experience import Award, Spend
from ledger.errors import Refusal
from ledger.grammar import MOST
from ledger.importers import (
    OPENING,
    Difference,
    Format,
    IncomingSheet,
    Intake,
    Row,
    Sections,
    Source,
    bring_sheet,
)
from ledger.importers.files.cells import plain, quoted, whole_number
from ledger.importers.files.documents import dig, members
from ledger.importers.files.foundry import actors_in, sheet_of, unread_items, unread_keys
from ledger.importers.logs.reconciling import books_of
from ledger.importers.lowering import Tally, lower_to_sheet, own_postings
from ledger.importers.notes import NOTES
from ledger.names import listed, pick, same
from ledger.storypath.characters.editing import AddCharacter, EditCharacter
from ledger.storypath.characters.injuries import Injure
from ledger.storypath.derived import rating
from ledger.storypath.settings import TIERS
from ledger.storypath.state import StorypathState

SPELLINGS = {"close": "Close Combat", "closecombat": "Close Combat"}
_TIERS = (*TIERS, "dragon")
# Foundry gives an NPC a number, and from 2 up its dice succeed on 7, as a demigod's do.
_NPC_TIERS = ("origin", "origin", "demigod", "demigod", "god")
_WOUNDS = ("health.bashing", "health.lethal", "health.aggravated")
_USED = ("attributes", "skills", "info.tier", "tier", "scale.value", "experience", "pools.primary.value")
# Labels, colors and the table of health levels, which every sheet has.
_HARMLESS = (
    "details.color",
    "approaches.*.name",
    "approaches.*.label",
    "health.levels.*",
    "divinitydice.max",
)


def _is_scion(actor: Any) -> bool:
    sheet = sheet_of(actor)
    rated = dig(sheet, "attributes.might") is not None and dig(sheet, "skills") is not None
    return rated or dig(actor, "type") == "scion" or dig(sheet, "pools.desperation") is not None


def read(source: Source, intake: Intake) -> None:
    actors = actors_in(source)
    if wanted := source.options.character:
        named = {plain(actor.get("name")): actor for actor in actors}
        actors = [named[pick(wanted, named, "actor")]]
    intake.expect(len(actors))
    for place, actor in enumerate(actors, 1):
        name = plain(actor.get("name"))
        with intake.row(f"actor {quoted(name) if name else place}") as row:
            if not _is_scion(actor):
                row.warn("it is not a Scion character or NPC, so it is left out")
            else:
                _bring(row, actor)


@dataclass(kw_only=True)
class _Sheet(IncomingSheet):
    intake: Intake
    npc: bool
    tier: str = ""
    scale: int = 0
    pool: int = 0
    injuries: int = 0
    gained: int = 0
    spent: int = 0
    traits: dict[str, int] = field(default_factory=dict)

    def sections(self) -> Sections:
        standing: dict[str, int | str] = {"tier": self.tier, "scale": self.scale, "pool": self.pool}
        return {
            "Standing": {label: value for label, value in standing.items() if value},
            "Traits": self.traits,
            "Experience": {"gained": self.gained, "spent": self.spent},
            OPENING: {"injuries": self.injuries} if self.injuries else {},
        }

    def sections_here(self, state: StorypathState, who: str) -> Sections:
        gained, spent = self.experience_here(who)
        return {
            "Standing": {name: getattr(state.sheets[who], name) for name in ("tier", "scale", "pool")},
            "Traits": {trait: rating(state, who, trait) for trait in self.traits},
            # Experience that was gained or spent here is no difference to undo.
            "Experience": {"gained": min(gained, self.gained), "spent": min(spent, self.spent)},
        }

    def add(self, name: str, npc: bool) -> Command:
        attributes = self.intake.state.words("traits.attributes")
        traits = [f"{it}={value}" for it, value in self.traits.items() if value != int(it in attributes)]
        values = {"name": name, "npc": npc or self.npc, "tier": self.tier, "scale": self.scale or None}
        return AddCharacter.of(values | {"traits": traits, "pool": self.pool or None})

    def after_adding(self, who: str) -> Iterator[Command]:
        yield from self._experience(who)
        if self.injuries:
            yield Injure.of({"name": who, "count": self.injuries})

    def edit(self, state: StorypathState, who: str, differences: list[Difference]) -> Iterator[Command]:
        values: dict[str, Any] = {it.label: it.file for it in differences if it.section == "Standing"}
        if traits := [f"{it.label}={it.file}" for it in differences if it.section == "Traits"]:
            values["traits"] = traits
        if values:
            yield EditCharacter.of({"name": who, **values})
        yield from self._experience(who, *self.experience_here(who))

    def _experience(self, who: str, gained_here: int = 0, spent_here: int = 0) -> Iterator[Command]:
        if self.gained > gained_here:
            yield Award(who=(who,), amount=self.gained - gained_here, reason="gained in Foundry")
        if self.spent > spent_here:
            yield Spend(name=who, amount=self.spent - spent_here, reason="spent in Foundry")

    def experience_here(self, who: str) -> Tally:
        """What an import gave counts as it came, so that the Judge's rulings on it stand."""
        amounts = [
            it.as_imported if it.log else it.amount
            for it in own_postings(books_of(self.intake, who))
            if it.log or not it.struck_by
        ]
        return Tally(sum(max(0, amount) for amount in amounts), sum(max(0, -amount) for amount in amounts))


def _bring(row: Row, actor: Any) -> None:
    sheet = _understood(actor, row.intake)
    who, added = bring_sheet(row, sheet, "scion actor", plain(actor.get("_id")) or sheet.name)
    if not added:
        lower_to_sheet(row, who, sheet.experience_here(who), Tally(sheet.gained, sheet.spent))


def _understood(actor: Any, intake: Intake) -> _Sheet:
    data = sheet_of(actor)
    sheet = _Sheet(name=plain(actor.get("name")), intake=intake, npc=actor.get("type") == "npc")
    _read_tier(sheet, data)
    _read_traits(sheet, intake.state, data)
    _read_experience(sheet, data)
    sheet.scale = whole_number(dig(data, "scale.value") or 0, "its Scale")
    sheet.pool = whole_number(dig(data, "pools.primary.value") or 0, "its primary pool")
    # An NPC's wounds count against health levels that a sheet here does not have.
    wounds = () if sheet.npc else _WOUNDS
    sheet.injuries = sum(max(0, whole_number(dig(data, path) or 0, path)) for path in wounds)
    sheet.unread = [*unread_keys(actor, (), (*_USED, *wounds, *_HARMLESS)), *unread_items(actor)]
    if dig(data, "pools") and not (sheet.traits or sheet.pool):
        sheet.doubts.append(
            "it has no primary pool and no traits, so it rolls 1 die: edit the character to set them"
        )
    return sheet


def _read_tier(sheet: _Sheet, data: Any) -> None:
    sheet.tier = plain(dig(data, "info.tier") or dig(data, "tier")).lower() or "origin"
    if re.fullmatch("[0-9]", sheet.tier):
        number = int(sheet.tier)
        sheet.tier = _NPC_TIERS[min(number, len(_NPC_TIERS) - 1)]
        if number == 2:
            sheet.doubts.append("an NPC of tier 2 succeeds on 7 in Foundry, so its tier here is demigod")
    if sheet.tier not in _TIERS:
        raise Refusal(f"its tier {quoted(sheet.tier)} is not {listed(_TIERS, 'or')}")


def _read_traits(sheet: _Sheet, state: StorypathState, data: Any) -> None:
    for group, least in (("attributes", 1), ("skills", 0)):
        rated = dig(data, group)
        if not isinstance(rated, dict) and members(rated):
            raise Refusal(f"its {group} have no names")
        for name, entry in rated.items() if isinstance(rated, dict) else ():
            stated = dig(entry, "value") if isinstance(entry, dict) else entry
            value = least if stated in (None, "") else whole_number(stated, quoted(name))
            trait = same(SPELLINGS.get(name.lower()) or name, state.words(f"traits.{group}"))
            if not trait:
                if value > least:
                    sheet.doubts.append(f"{quoted(name)} is not in traits.{group}, so it is left out")
            elif least and (stated in (None, "") or value == 0):
                said = "blank" if value else "0"
                sheet.doubts.append(f"{trait} is {said}, and an Attribute is at least 1, so it is 1")
            else:
                sheet.traits[trait] = value


def _read_experience(sheet: _Sheet, data: Any) -> None:
    """Foundry derives what remains and exports it as 0, but a sheet may have kept only that figure up."""
    gained, spent, remaining = (
        whole_number(dig(data, f"experience.{part}") or 0, f"experience {part}")
        for part in ("gained", "spent", "remaining")
    )
    if min(gained, spent) < 0 or max(gained, spent + remaining) > MOST:
        raise Refusal(f"its experience must be from 0 to {MOST:,}")
    gained = gained or spent + max(0, remaining)
    if spent > gained:
        raise Refusal(f"it has spent {spent:,} experience and gained only {gained:,}")
    if remaining not in (0, gained - spent):
        sheet.doubts.append(
            f"{gained:,} gained less {spent:,} spent is {gained - spent:,} XP, not its {remaining:,}"
        )
    sheet.gained, sheet.spent = gained, spent


FORMATS = (Format("Foundry Scion actors", lambda source: any(map(_is_scion, actors_in(source))), read), NOTES)
