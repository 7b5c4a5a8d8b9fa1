"""GURPS as the core sees it. Every command loads this, so a method imports the rules that it needs."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from ledger.command import Command
from ledger.gurps.settings import SETTINGS
from ledger.gurps.sheets import CharacterSheet, LinkSheet, character_sheet, link_sheet
from ledger.gurps.state import FP, LINK, POINTS, ROLLED_ATTRIBUTES, GurpsDecision, GurpsState
from ledger.later import later
from ledger.model.presets import presets_beside
from ledger.model.state import CHARACTER
from ledger.names import NameOf
from ledger.system import System

# Offered as completions. Any other word is accepted too.
TYPES = ("attack", "communication", "defense", "movement", "sense")
ENHANCEMENTS = (
    *("Affects Others", "Area Effect", "Armor Divisor", "Can Carry Objects", "Cone", "Cyclic", "Drifting"),
    *("Extended Duration", "Force Field", "Increased Range", "Low Signature", "Mobile", "No Signature"),
    *("Persistent", "Rapid Fire", "Selective Area", "Selectivity", "Variable", "Wall"),
)


class Gurps(System[GurpsState]):
    name = "gurps"
    presets = presets_beside(__file__, "powers")
    preset = "powers"
    settings = SETTINGS
    state_type = GurpsState
    sorts = (CHARACTER, LINK)
    accounts: ClassVar[Mapping[str, str]] = {POINTS: "points", FP: "FP"}
    earnings = POINTS
    overdrafts = (FP,)
    gauged = ("HP",)

    import_formats = later("ledger.gurps.importers:FORMATS")
    facts = later("ledger.gurps.facts:FACTS")
    odds = later("ledger.gurps.odds:of_rolls")

    def decide(self, decision: GurpsDecision, command: Command) -> None:
        from ledger.gurps.links import membership

        command.decide(decision)
        if any(event.kind == "amount_corrected" for event in decision.events):
            from ledger.gurps.characters.corrections import follow_corrections

            follow_corrections(decision)
        membership.drop_unfit_members(decision)

    def sheet(self, state: GurpsState, who: str, name_of: NameOf) -> CharacterSheet | LinkSheet:
        if who in state.links:
            return link_sheet(name_of(who), state.links[who], name_of)
        return character_sheet(state, who, name_of)

    def gauges(self, state: GurpsState, who: str) -> Mapping[str, int | str]:
        if not (sheet := state.sheets.get(who)):
            return {}
        left = {f"{name} uses": max(0, it.uses - it.used) for name, it in sheet.abilities.items() if it.uses}
        return {"FP": state.fp(who), "HP": sheet.hp, POINTS: state.balance(who, POINTS), **left}

    def has_timers(self, state: GurpsState, who: str) -> bool:
        sheet = state.sheets[who]
        return (
            any(power.crippled_until is not None for power in sheet.powers.values())
            or any(ability.offline_until is not None for ability in sheet.abilities.values())
            or any(stunt.until is not None for stunt in sheet.stunts.values())
        )

    def suggest(self, state: GurpsState, refers: str, who: str | None) -> Iterable[str]:
        meant = state.links[who].members if who in state.links else [who]
        sheets = [state.sheets[member] for member in meant if member and member in state.sheets]
        match refers:
            case "trait" | "raisable":
                return [*ROLLED_ATTRIBUTES, *(skill for sheet in sheets for skill in sheet.skills)]
            case "skill":
                return [skill for sheet in sheets for skill in sheet.skills]
            case "power":
                return [power for sheet in sheets for power in sheet.powers]
            case "ability":
                return [name for sheet in sheets for name in (*sheet.abilities, *sheet.improvised())]
            case "source":
                return sorted({power.source for sheet in sheets for power in sheet.powers.values()})
        return {"type": TYPES, "enhancement": ENHANCEMENTS}.get(refers, ())

    def faults(self, state: GurpsState, involved: Iterable[str]) -> Iterator[str]:
        involved = list(involved)
        yield from super().faults(state, involved)
        for who in involved:
            if sheet := state.sheets.get(who):
                if abs(state.fp(who)) > sheet.attributes["FP"]:
                    yield f"{state.name_of(who)}'s FP are beyond their limits"
                if sheet.injury < 0:
                    yield f"{state.name_of(who)} has more than full HP"


SYSTEM = Gurps()
