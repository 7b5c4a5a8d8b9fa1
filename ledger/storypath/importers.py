"""Foundry's Scion actors: a world's actors.db, or exported actors."""

from typing import Any

from ledger.common.experience import Award, Spend
from ledger.errors import Refusal
from ledger.grammar import MOST
from ledger.importers import Format, Intake, Row, Source
from ledger.importers.files.cells import plain, quoted, whole_number
from ledger.importers.files.documents import dig, members
from ledger.importers.files.foundry import actors_in, sheet_of
from ledger.names import listed, pick, same
from ledger.storypath.characters.editing import AddCharacter
from ledger.storypath.settings import TIERS
from ledger.storypath.state import StorypathState

SPELLINGS = {"close": "Close Combat", "closecombat": "Close Combat"}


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
            elif row.is_new("scion actor", plain(actor.get("_id")) or name):
                _add(row, actor, source.options.npc)


def _add(row: Row, actor: Any, npc: bool) -> None:
    sheet = sheet_of(actor)
    tier = plain(dig(sheet, "info.tier")).lower() or "origin"
    if tier not in TIERS:
        raise Refusal(f"its tier {quoted(tier)} is not {listed(TIERS, 'or')}")
    traits = _traits(row, row.intake.state, sheet)
    gained, spent = _experience(row, sheet)
    name = row.free_name(actor.get("name"))
    npc = npc or actor.get("type") == "npc"
    row.execute(AddCharacter.of({"name": name, "npc": npc, "tier": tier, "traits": traits}))
    if gained:
        row.execute(Award(who=(row.who,), amount=gained, reason="gained in Foundry"))
    if spent:
        row.execute(Spend(name=row.who, amount=spent, reason="spent in Foundry"))
    if dig(sheet, "pools") and not traits:
        row.warn("it has dice pools and no traits, so its Attributes are 1: edit the character to set them")


def _traits(row: Row, state: StorypathState, sheet: Any) -> tuple[str, ...]:
    traits = {}
    for group, least in (("attributes", 1), ("skills", 0)):
        rated = dig(sheet, group)
        if not isinstance(rated, dict) and members(rated):
            raise Refusal(f"its {group} have no names")
        for name, entry in rated.items() if isinstance(rated, dict) else ():
            value = dig(entry, "value") if isinstance(entry, dict) else entry
            rating = least if value in (None, "") else whole_number(value, quoted(name))
            trait = same(SPELLINGS.get(name.lower()) or name, state.words(f"traits.{group}"))
            if not trait:
                if rating > least:
                    row.warn(f"{quoted(name)} is not in traits.{group}, so it is left out")
            elif rating == 0 and least:
                row.warn(f"{trait} is 0, and an Attribute is at least 1, so it is 1")
            elif rating != least:
                traits[trait] = rating
    return tuple(f"{trait}={rating}" for trait, rating in traits.items())


def _experience(row: Row, sheet: Any) -> tuple[int, int]:
    """Gained and spent. A sheet may have kept only some of its three figures up."""
    gained, spent, remaining = (
        whole_number(dig(sheet, f"experience.{part}") or 0, f"experience {part}")
        for part in ("gained", "spent", "remaining")
    )
    if min(gained, spent) < 0 or max(gained, spent + remaining) > MOST:
        raise Refusal(f"its experience must be from 0 to {MOST:,}")
    gained = gained or spent + max(0, remaining)
    if spent > gained:
        raise Refusal(f"it has spent {spent:,} experience and gained only {gained:,}")
    if remaining != gained - spent:
        row.warn(f"{gained:,} gained less {spent:,} spent is {gained - spent:,} XP, not its {remaining:,}")
    return gained, spent


FORMATS = (Format("Foundry Scion actors", lambda source: any(map(_is_scion, actors_in(source))), read),)
