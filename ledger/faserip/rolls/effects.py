"""Temporary changes to the column that a trait rolls on (J3, E5)."""

from typing import Annotated

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.common.clock import parse_duration, span
from ledger.common.several import ForSeveral, each_of
from ledger.errors import Malformed, Refusal
from ledger.event import Personal
from ledger.faserip.rolls.shifts import Columns
from ledger.faserip.state import EVERY_ROLL, Effect, Faserip
from ledger.faserip.traits import LETTERS, find_trait, rollable
from ledger.features import DROPS, WRITES, Feature
from ledger.grammar import USUAL, Label, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import Names, key, pick, same
from ledger.spans import FieldName, say


class EffectBegan(Personal):
    kind = "effect_began"
    in_scene = True
    using = ("trait",)

    trait: str
    columns: int = 0
    number: int | None = None
    seconds: int | None = None
    turn: int = 0
    label: str = ""

    def features(self) -> list[Feature]:
        return [*super().features(), Feature(WRITES, "effect", self.label or self.trait)]

    def apply(self, state: Faserip) -> None:
        ends_at = None if self.seconds is None else state.clock + self.seconds
        state.heroes[self.who].effects[self.label or self.trait] = Effect(
            self.trait, self.label, self.columns, self.number, ends_at
        )

    def tell(self, names: Names) -> str:
        change = f"{self.columns:+} CS" if self.number is None else str(self.number)
        lasts = f"for {span(self.seconds, self.turn)}" if self.seconds else "until the Judge ends it"
        name, shifts = names[self.who], self.columns or self.number is not None
        if not self.label:
            rolls = f"{name}'s {self.trait} rolls" if self.trait else f"{name} makes all rolls"
            return f"{rolls} at {change} {lasts}"
        what = f", {self.trait or 'all rolls'} at {change}," if shifts else ""
        return f'{name} is under "{self.label}"{what} {lasts}'


class EffectEnded(Personal):
    kind = "effect_ended"
    tone = "warn"

    trait: str
    label: str = ""

    def features(self) -> list[Feature]:
        return [Feature(DROPS, "effect", self.label or self.trait)]

    def apply(self, state: Faserip) -> None:
        del state.heroes[self.who].effects[self.label or self.trait]

    def tell(self, names: Names) -> str:
        if self.label:
            return f'{names[self.who]} is no longer under "{self.label}"'
        return f"The effect on {names[self.who]}'s {self.trait or 'rolls'} has ended"


def _affected(state: Faserip, who: str, text: str) -> str:
    """The trait that was typed, or every roll. `all` yields to a name that begins so, and `*` never does."""
    hero = state.heroes[who]
    taken = any(key(name).startswith("all") for name in rollable(hero))
    if text.strip() == "*" or (key(text) == "all" and not taken):
        return EVERY_ROLL
    return find_trait(state, who, text)


def end_effect(decision: Decision[Faserip], who: str, effect: Effect) -> None:
    decision.emit(EffectEnded(who=who, trait=effect.trait, label=effect.label))


class AddEffect(ForSeveral):
    """Change a trait for rolls, or all rolls but checks, for a while.

    An effect with a name adds to the others, and replaces only one of that name. One without a name replaces
    the unnamed effect on that trait.
    """

    verb = "effect add"
    section = "Characters"
    example = 'effect add Ada agility --cs -2 --lasts "3 turns"'
    exclusive = (("cs", "to"),)

    trait: Annotated[str, arg("TRAIT|all", refers="affected")]
    cs: Annotated[
        Columns | None,
        opt("Shift it by so many columns, such as 2 or -1.", "N"),
        Wording("Column shift", usual=True),
    ] = None
    to: Annotated[Label | None, opt("Set it to a rank.", "RANK", refers="rank")] = None
    lasts: Annotated[
        Label | None, opt('How long, if it ends by itself, such as "3 turns".', '"3 days"'), USUAL
    ] = None
    label: Annotated[
        Label | None,
        opt("What to call it. It then need not shift anything.", "TEXT", flag="--name"),
        Wording("Called", usual=True),
    ] = None

    def decide(self, decision: Decision[Faserip]) -> None:
        if not (self.cs or self.to or self.label):
            raise Malformed(
                say("Say what the effect does, with ", FieldName("cs"), " (not 0) or ", FieldName("to"), "."),
                say("Or give it a ", FieldName("label"), ", such as blinded."),
            )
        for who in each_of(self.name):
            self._begin(decision, who)

    def _begin(self, decision: Decision[Faserip], who: str) -> None:
        state = decision.state
        trait, label = _affected(state, who, self.trait), self._label(state, who)
        if self.to and trait == EVERY_ROLL:
            raise Refusal(
                "An effect on all rolls shifts them, and cannot set one rank.",
                advise("Give the shift", retry(to=None, cs=TO_FILL).labelled("Shift instead")),
            )
        if earlier := state.heroes[who].effects.get(label or trait):
            end_effect(decision, who, earlier)
        decision.emit(
            EffectBegan(
                who=who,
                trait=trait,
                label=label,
                columns=self.cs or 0,
                number=state.ladder.number(self.to) if self.to else None,
                seconds=parse_duration(state, self.lasts) if self.lasts else None,
                turn=state.number("clock.turn"),
            )
        )

    def _label(self, state: Faserip, who: str) -> str:
        """An effect is ended by its name or by its trait, so the two must not be alike."""
        if not self.label:
            return ""
        hero = state.heroes[who]
        if taken := LETTERS.get(key(self.label)) or same(
            self.label, [*hero.ranked, *hero.stunts, "all", "*"]
        ):
            raise Refusal(
                f'"{taken}" already means a roll of {state.name_of(who)}\'s, so it cannot name an effect.',
                "Choose another name.",
                field="label",
            )
        return same(self.label, hero.effects) or self.label


class EndEffect(ForSeveral):
    """End an effect by its name, or every effect on a trait."""

    verb = "effect end"
    section = "Characters"
    example = "effect end Ada agility"

    trait: Annotated[str, arg("TRAIT|NAME", refers="effect"), Wording("Effect")]

    def decide(self, decision: Decision[Faserip]) -> None:
        """Of several characters, those without such an effect are passed over."""
        refusals = []
        for who in each_of(self.name):
            try:
                meant = self._meant(decision.state, who)
            except Refusal as refusal:
                refusals.append(refusal)
                continue
            for effect in meant:
                end_effect(decision, who, effect)
        if not decision.events:
            raise refusals[0]

    def _meant(self, state: Faserip, who: str) -> list[Effect]:
        effects, name = state.heroes[who].effects, state.named(who)
        labels = [effect.label for effect in effects.values() if effect.label]
        if label := same(self.trait, labels):
            return [effects[label]]
        try:
            trait = _affected(state, who, self.trait)
        except Refusal:
            if not labels:
                raise
            return [effects[pick(self.trait, labels, f"effect on {name.name}", "trait")]]
        if on_trait := [effect for effect in effects.values() if effect.trait == trait]:
            return on_trait
        if len(begun := [other for other in labels if key(other).startswith(key(self.trait))]) == 1:
            return [effects[begun[0]]]
        lack = f"'s {trait} is under no effect." if trait else " has no effect on all rolls."
        raise Refusal(
            name.name + lack,
            advise("The sheet lists those there are", suggest("show", name=name).labelled("See the sheet")),
            field="trait",
        )
