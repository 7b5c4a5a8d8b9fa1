"""Temporary changes to the column that a trait rolls on (J3)."""

from typing import Annotated

from ledger.advice import FieldName, advise, suggest
from ledger.command import Command
from ledger.common.clock import parse_duration, span
from ledger.errors import Malformed, Refusal
from ledger.event import Personal
from ledger.faserip.rolls.shifts import Columns
from ledger.faserip.state import Effect, Faserip
from ledger.faserip.traits import TraitArg, find_trait
from ledger.grammar import Label, NameArg, opt
from ledger.model.decision import Decision
from ledger.names import Names


class EffectBegan(Personal):
    kind = "effect_began"

    trait: str
    columns: int = 0
    number: int | None = None
    seconds: int | None = None
    turn: int = 0
    label: str = ""

    def apply(self, state: Faserip) -> None:
        ends_at = None if self.seconds is None else state.clock + self.seconds
        state.heroes[self.who].effects[self.label or self.trait] = Effect(
            self.trait, self.label, self.columns, self.number, ends_at
        )

    def tell(self, names: Names) -> str:
        change = f"{self.columns:+} CS" if self.number is None else str(self.number)
        lasts = f"for {span(self.seconds, self.turn)}" if self.seconds else "until the Judge ends it"
        return f"{names[self.who]}'s {self.trait} rolls at {change} {lasts}"


class EffectEnded(Personal):
    kind = "effect_ended"

    trait: str
    label: str = ""

    def apply(self, state: Faserip) -> None:
        del state.heroes[self.who].effects[self.label or self.trait]

    def tell(self, names: Names) -> str:
        return f"The effect on {names[self.who]}'s {self.trait} has ended"

    def tone(self) -> str:
        return "warn"


class AddEffect(Command):
    """Change a trait for rolls, for a while. It replaces an effect already on that trait."""

    verb = "effect add"
    section = "Characters"
    example = 'effect add Ada agility --cs -2 --lasts "3 turns"'
    exclusive = (("cs", "to"),)

    name: NameArg
    trait: TraitArg
    cs: Annotated[Columns | None, opt("Shift it by so many columns.", "N")] = None
    to: Annotated[Label | None, opt("Set it to a rank.", "RANK", refers="rank")] = None
    lasts: Annotated[Label | None, opt("How long, if it ends by itself.", '"3 days"')] = None

    def decide(self, decision: Decision[Faserip]) -> None:
        if not (self.cs or self.to):
            raise Malformed(
                ("Say what the effect does, with ", FieldName("cs"), " (not 0) or ", FieldName("to"), ".")
            )
        trait = find_trait(decision.state, self.name, self.trait)
        if trait in decision.state.heroes[self.name].effects:
            decision.emit(EffectEnded(who=self.name, trait=trait))
        decision.emit(
            EffectBegan(
                who=self.name,
                trait=trait,
                columns=self.cs or 0,
                number=decision.state.ladder.number(self.to) if self.to else None,
                seconds=parse_duration(decision.state, self.lasts) if self.lasts else None,
                turn=decision.state.number("clock.turn"),
            )
        )


class EndEffect(Command):
    """End the effect on a trait."""

    verb = "effect end"
    section = "Characters"
    example = "effect end Ada agility"

    name: NameArg
    trait: TraitArg

    def decide(self, decision: Decision[Faserip]) -> None:
        trait = find_trait(decision.state, self.name, self.trait)
        if trait not in decision.state.heroes[self.name].effects:
            name = decision.state.named(self.name)
            raise Refusal(
                f"{name.name}'s {trait} is under no effect.",
                advise(
                    "The sheet lists those there are", suggest("show", name=name).labelled("See the sheet")
                ),
                field="trait",
                about=[name],
            )
        decision.emit(EffectEnded(who=self.name, trait=trait))
