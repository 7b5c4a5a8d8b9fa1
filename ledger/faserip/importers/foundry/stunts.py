"""A Foundry actor's stunts, which it lists by themselves or under their powers."""

from collections.abc import Iterator
from typing import Any

from ledger.faserip.rolls.stunts import AddStunt
from ledger.importers import Row
from ledger.importers.files.cells import number_in, plain, whole_number
from ledger.importers.files.documents import dig, members
from ledger.importers.files.foundry import sheet_of
from ledger.names import key, same


def bring_stunts(actor: Row, who: str, stunts: list[Any], powers: list[Any]) -> None:
    for stunt, power in _with_powers(stunts, powers):
        if isinstance(stunt, dict):
            with actor.intake.row(f"{actor.where}, stunt {plain(stunt.get('name'))}") as row:
                _bring(row, who, stunt, power)


def _with_powers(stunts: list[Any], powers: list[Any]) -> Iterator[tuple[Any, str]]:
    """A power's id comes before its name, which a stunt keeps after the power is renamed."""
    names = {plain(dig(it, "_id")): plain(dig(it, "name")) for it in powers if dig(it, "_id")}
    for stunt in stunts:
        named = plain(dig(stunt, "parentPower") or dig(stunt, "associatedPower"))
        yield stunt, names.get(plain(dig(stunt, "parentPowerId")), named)
    for power in powers:
        yield from ((stunt, plain(dig(power, "name"))) for stunt in members(dig(sheet_of(power), "stunts")))


def _bring(row: Row, who: str, stunt: dict[str, Any], named: str) -> None:
    state = row.intake.state
    name, hero = plain(stunt.get("name")), state.heroes[who]
    tally = next((stunt[it] for it in ("timesUsed", "attempts") if it in stunt), 0)
    successes = min(whole_number(tally, "its count of successes"), state.number("stunts.mastery"))
    if here := same(name, hero.stunts):
        if successes > hero.stunts[here].successes:
            row.warn(f"Foundry has {successes} successes, but the {hero.stunts[here].successes} here stand")
    elif not (power := same(named, hero.powers) or same(f"{named} (power)", hero.powers)):
        cause = f'its power "{named}" is not on the sheet' if named else "it belongs to no power"
        row.warn(f"{cause}, so it is left out, with its {successes} successes")
    elif row.is_new("stunt", key(name), who=who):
        values = {"name": who, "stunt": name, "power": power, "successes": successes}
        if (number := number_in(stunt.get("value"))) and number != hero.traits[power]:
            values["rank"] = str(number)
        row.execute(AddStunt.of(values))
