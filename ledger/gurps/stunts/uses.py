"""Using an ability, rolling for it, and keeping up a stunt."""

from dataclasses import replace
from typing import Annotated, Any

from ledger.advice import TO_FILL, FieldName, Named, advise, retry, suggest
from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import Count, Label, NameArg, Signed, arg, opt
from ledger.gurps.characters.abilities import require_working
from ledger.gurps.characters.fatigue import require_awake
from ledger.gurps.links.combining import load
from ledger.gurps.rolls import Attempt, Mod, Modifier
from ledger.gurps.state import ROLLED_ATTRIBUTES, GurpsState, SheetChange, Stunt, Table
from ledger.gurps.stunts.attempts import StuntMaintained
from ledger.gurps.stunts.defaults import improvising
from ledger.gurps.stunts.enhancements import enhanced_by, enhancing
from ledger.gurps.stunts.tasks import WithAbility
from ledger.names import Names, counted, listed, pick, same

# The rolls that body and mind make even for the unconscious.
RESISTING = ("HT", "Will")
LONG_NAMES = {"Strength": "ST", "Dexterity": "DX", "Intelligence": "IQ", "Health": "HT", "Perception": "Per"}


class AbilityUsed(Personal):
    kind = "ability_used"

    ability: str
    serving_as: str = ""
    enhanced: str = ""
    level: int | None = None
    load: int | None = None
    penalty: int = 0

    def tell(self, names: Names) -> str:
        parts = [
            f"{names[self.who]} uses {self.ability}",
            "" if self.level is None else f" {self.level}",
            self.serving_as and f" as {self.serving_as}",
            self.enhanced and f", enhanced {self.enhanced}",
            "" if self.load is None else f", extra-heavy load {self.load:,} lb",
            f"; rolls to use it are at -{self.penalty}" if self.penalty else "",
        ]
        return "".join(parts)

    def extras(self) -> dict[str, Any]:
        return {} if self.level is None else {"level": self.level}


class UseCounted(SheetChange):
    kind = "use_counted"

    ability: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].abilities[self.ability].used += 1


class UsesRefreshed(SheetChange):
    kind = "uses_refreshed"

    ability: str
    uses: int

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].abilities[self.ability].used -= self.uses

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} regains {counted(self.uses, 'use')} of {self.ability}"


class StuntSpent(SheetChange):
    """It stays known until time passes, so that the roll to hit can come after the `use`."""

    kind = "stunt_spent"

    name: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].stunts[self.name].spent = True


class OnlyUsualEffects(Personal):
    """Always secret."""

    kind = "only_usual_effects"

    ability: str

    def tell(self, names: Names) -> str:
        return f"For the GM only: the stunt was impossible, so {self.ability} has only its usual effects"

    def tone(self) -> str:
        return "warn"


def named(state: GurpsState, who: str, text: str) -> tuple[str, str, Stunt | None]:
    """The name that was meant, the sheet's ability behind it, and any stunt filed under that name."""
    sheet = state.sheets[who]
    name = pick(text, [*sheet.abilities, *sheet.improvised()], f"ability of {state.name_of(who)}'s")
    stunt = sheet.stunts.get(name)
    return name, stunt.ability if stunt else name, stunt


def _run_out(owner: Named, name: str, stunt: Stunt) -> Refusal:
    if stunt.spent:
        again = suggest(
            "improvise",
            name=owner,
            ability=stunt.ability,
            new=name,
            points=stunt.points,
            type=stunt.type or None,
            how=stunt.how or None,
        )
        advice = advise("Roll for it again", again.labelled(f"Improvise {name}"))
    else:
        advice = advise(
            "Keep it up", suggest("maintain", name=owner, ability=name).labelled(f"Maintain {name}")
        )
    return Refusal(f"{owner.name}'s {name} has run out.", advice, field="ability", about=[owner])


class Use(WithAbility):
    """Use an ability. It pays the FP cost and one of the day's uses, and never rolls."""

    verb = "use"
    example = "use Ada Laser"
    player_options = ()

    def decide(self, decision: Table) -> None:
        who = self.name
        name, first, stunt = named(decision.state, who, self.ability)
        improvised = name != first
        if stunt and not stunt.in_effect(decision.state.clock):
            if improvised:
                raise _run_out(decision.state.named(who), name, stunt)
            stunt = None
        task = self.task(decision, first)
        cost, level = task.ability.fp_cost, None if improvised else task.level
        decision.quote(f"{name} costs {task.price(decision, cost)}", fp=cost)
        decision.emit(
            AbilityUsed(
                who=who,
                ability=first,
                serving_as=name if improvised else "",
                enhanced=enhanced_by(stunt.percent, stunt.enhancements) if stunt and not improvised else "",
                level=level,
                load=load(decision.state, first, level),
                penalty=decision.state.number("improvise.unfamiliar") * improvised,
            )
        )
        if stunt and stunt.futile:
            decision.emit(OnlyUsualEffects(who=who, ability=first, secret=True))
        if stunt and stunt.until is None:
            decision.emit(StuntSpent(who=who, name=name))
        for member in task.members:
            abilities = decision.state.sheets[member].abilities
            if (theirs := same(first, abilities)) and abilities[theirs].used < (abilities[theirs].uses or 0):
                decision.emit(UseCounted(who=member, ability=theirs))
        task.pay(decision, cost, "use", name)


class Maintain(WithAbility):
    """Roll and pay for the next minute of an ongoing stunt, before its minute is over or just as it ends."""

    verb = "maintain"
    example = "maintain Ada Flight"
    player_options = ("mod",)

    fp: Annotated[Count | None, opt("Extra FP, if not as many as at first.", "N")] = None
    mod: Mod = 0

    def decide(self, decision: Table) -> None:
        name, stunt = self._running(decision)
        task = self.task(decision, stunt.ability)
        if self.fp is not None:
            stunt = replace(stunt, extra_fp=self.fp)
        if name == stunt.ability:
            trial = enhancing(decision, task, stunt, self.mod, maintained=True)
        else:
            trial = improvising(decision, task, name, stunt, self.mod, maintained=True)
        if trial.run(decision, trial.prepare(decision)).success:
            decision.emit(
                StuntMaintained(who=self.name, name=name, seconds=decision.state.number("stunts.lasts"))
            )

    def _running(self, decision: Table) -> tuple[str, Stunt]:
        name, first, _ = named(decision.state, self.name, self.ability)
        running = {
            it: stunt
            for it, stunt in decision.state.sheets[self.name].stunts.items()
            if stunt.until is not None
        }
        found = [name] if name in running else [it for it, stunt in running.items() if stunt.ability == name]
        owner = decision.state.named(self.name)
        if len(found) > 1:
            raise Refusal(
                f"{name} is serving as {listed(found)}.",
                advise(
                    "Name the one to maintain",
                    *(retry(ability=it).labelled(f"Maintain {it}") for it in found),
                ),
                field="ability",
                about=[owner],
            )
        if not found:
            raise Refusal(
                f"{owner.name} has no ongoing stunt with {name} to maintain.",
                advise(
                    "Start one, or roll afresh for one that gave a single use",
                    suggest("enhance", name=owner, ability=first, percent=TO_FILL).labelled(
                        f"Enhance {first}"
                    ),
                    suggest("improvise", name=owner, ability=first, new=TO_FILL, points=TO_FILL).labelled(
                        f"Improvise with {first}"
                    ),
                ),
                field="ability",
                about=[owner],
            )
        return found[0], running[found[0]]


class Roll(Command):
    """Roll 3d6 against an attribute or a skill."""

    verb = "roll"
    section = "Rolls"
    example = "roll Ada DX --mod -2 --dice 3,4,2"
    player_options = ("ability", "mod")

    name: NameArg
    trait: Annotated[Label, arg("TRAIT", refers="trait")]
    ability: Annotated[
        Label, opt("The ability in use. One at default is at -2.", "ABILITY", refers="ability")
    ] = ""
    hit: Annotated[Signed | None, opt("The penalty to hit. It takes the place of that -2 if worse.", "N")] = (
        None
    )
    mod: Mod = 0

    def decide(self, decision: Table) -> None:
        who, sheet = self.name, decision.state.sheets[self.name]
        scores = {name: sheet.attributes[name] for name in ROLLED_ATTRIBUTES} | sheet.skills
        long_name = None if same(self.trait, scores) else same(self.trait, LONG_NAMES)
        what = f"attribute or skill of {decision.name(who)}'s"
        trait = LONG_NAMES[long_name] if long_name else pick(self.trait, scores, what)
        if self.ability or trait not in RESISTING:
            require_awake(decision.state, who)
        purpose, modifiers = f"{trait} roll", [("to hit", -abs(self.hit or 0)), ("situation", self.mod)]
        if self.ability:
            name, modifiers = self._with_ability(decision, modifiers)
            purpose += f" with {name}"
        attempt = Attempt(who, purpose, trait, scores[trait], modifiers)
        attempt.require_a_chance(decision, ("It cannot be tried without a better ", FieldName("mod"), "."))
        attempt.quote(decision, fp=0)
        attempt.roll(decision)

    def _with_ability(self, decision: Table, modifiers: list[Modifier]) -> tuple[str, list[Modifier]]:
        name, first, stunt = named(decision.state, self.name, self.ability)
        require_working(decision.state, self.name, first)
        sheet, (hit, situation) = decision.state.sheets[self.name], modifiers
        if stunt and name != first:
            if self.hit is None and stunt.how == "target" and self.mod < 0:
                # For a precise shot, the penalty that the GM calls out is the one to hit.
                hit, situation = ("to hit", self.mod), ("situation", 0)
            hit = min(
                ("unfamiliar", -decision.state.number("improvise.unfamiliar")), hit, key=lambda it: it[1]
            )
        talent = sheet.talent(sheet.abilities[first].power) if decision.state.rules["roll.adds_talent"] else 0
        return name, [hit, ("Talent", talent), situation]
