"""What a character is under for a while: a shift, a hold, a poison (J3, E5, H13)."""

from collections.abc import Iterable
from typing import Annotated, Any

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.common.clock import parse_duration, span
from ledger.common.several import ForSeveral, each_of
from ledger.errors import Malformed, Refusal
from ledger.event import Event, Hidden, Personal
from ledger.faserip.effect_words import what_it_does
from ledger.faserip.rolls.shifts import Columns
from ledger.faserip.state import EVERY_ROLL, Effect, Faserip, effect_key, effect_title
from ledger.faserip.traits import LETTERS, find_trait, rollable
from ledger.features import BOND, DROPS, WRITES, Feature
from ledger.grammar import USUAL, Label, Signed, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import Names, key, listed, pick, same
from ledger.spans import FieldName, say


class EffectEvent(Personal):
    parties = ("who", "by", "against")

    trait: str
    label: str = ""
    by: str = ""
    against: str = ""

    @property
    def key(self) -> str:
        return effect_key(self.trait, self.label, self.by or self.against)

    def title(self, names: Names) -> str:
        return effect_title(self.label, self.by, self.against, names.__getitem__)

    def named(self, act: str) -> list[Feature]:
        """Several holds share a label, so each is also known by its key."""
        bond = [Feature(act, BOND, self.key)] if self.by or self.against else []
        return [Feature(act, "effect", self.label or self.trait), *bond]

    def without_sheets(self, hidden: Hidden) -> Event | None:
        # What goes on between two fighters is there for all to see.
        return self if self.by or self.against else super().without_sheets(hidden)


class EffectBegan(EffectEvent):
    """The fields are those of an `Effect`. With `seconds` at 0 it lasts until the clock moves."""

    kind = "effect_began"
    in_scene = True
    using = ("trait",)

    columns: int = 0
    number: int | None = None
    seconds: int | None = None
    turn: int = 0
    bars: str = ""
    forces: str = ""
    health: int = 0
    every: int = 0

    def features(self) -> list[Feature]:
        return [*super().features(), *self.named(WRITES)]

    def effect(self, clock: int) -> Effect:
        terms = {name: getattr(self, name) for name in Effect.__struct_fields__ if name in vars(self)}
        return Effect(**terms, began=clock, ends_at=None if self.seconds is None else clock + self.seconds)

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].effects[self.key] = self.effect(state.clock)

    def tell(self, names: Names) -> str:
        name, does = names[self.who], what_it_does(self.effect(0), self.turn, names.__getitem__, "at ")
        if self.by:
            return f"{name} is {self.title(names)}: {listed(does)}"
        if self.against:
            return f"{name}'s {self.title(names)}: {', and '.join(does)}"
        lasts = f"for {span(self.seconds, self.turn)}" if self.seconds else "until the Judge ends it"
        if not self.label:
            change = f"{self.columns:+} CS" if self.number is None else str(self.number)
            rolls = f"{name}'s {self.trait} rolls" if self.trait else f"{name} makes all rolls"
            return f"{rolls} at {change} {lasts}"
        what = f", {listed(does)}," if does else ""
        return f'{name} is under "{self.label}"{what} {lasts}'


class EffectEnded(EffectEvent):
    kind = "effect_ended"
    tone = "warn"

    def features(self) -> list[Feature]:
        return self.named(DROPS)

    def apply(self, state: Faserip) -> None:
        del state.heroes[self.who].effects[self.key]

    def tell(self, names: Names) -> str:
        if self.by:
            return f"{names[self.who]} is no longer {self.title(names)}"
        if self.against:
            return f"{names[self.who]}'s {self.title(names)} has ended"
        if self.label:
            return f'{names[self.who]} is no longer under "{self.label}"'
        return f"The effect on {names[self.who]}'s {self.trait or 'rolls'} has ended"


def begin_effect(decision: Decision[Faserip], who: str, trait: str = EVERY_ROLL, **terms: Any) -> None:
    """Puts the character under an effect, in place of one of the same key. `terms` are `EffectBegan`'s fields."""
    began = EffectBegan(who=who, trait=trait, turn=decision.state.number("clock.turn"), **terms)
    if earlier := decision.state.heroes[who].effects.get(began.key):
        end_effect(decision, who, earlier)
    decision.emit(began)


def end_effect(decision: Decision[Faserip], who: str, effect: Effect) -> None:
    decision.emit(
        EffectEnded(who=who, trait=effect.trait, label=effect.label, by=effect.by, against=effect.against)
    )


def end_bonds_of(decision: Decision[Faserip], fallen: Iterable[str]) -> None:
    """Ends the effects between others and those of these characters who are down or have retired."""
    state = decision.state
    out = dict.fromkeys(who for who in fallen if state.roster[who].retired or not state.is_up(who))
    for who in dict.fromkeys([*out, *state.in_play()]) if out else ():
        for effect in list(state.heroes[who].effects.values()):
            if effect.other and (who in out or effect.other in out):
                end_effect(decision, who, effect)


def _roll_called(state: Faserip, who: str, text: str) -> str | None:
    hero = state.heroes[who]
    return LETTERS.get(key(text)) or same(text, [*hero.ranked, *hero.stunts, "all", "*"])


def label_for(state: Faserip, who: str, name: str) -> str:
    """What to call an effect that is named for something, such as an attack. No roll of theirs has that name."""
    label = f"{name} effect" if _roll_called(state, who, name) else name
    return same(label, state.heroes[who].effects) or label


def _affected(state: Faserip, who: str, text: str) -> str:
    """The trait that was typed, or every roll. `all` yields to a name that begins so, and `*` never does."""
    hero = state.heroes[who]
    taken = any(key(name).startswith("all") for name in rollable(hero))
    if text.strip() == "*" or (key(text) == "all" and not taken):
        return EVERY_ROLL
    return find_trait(state, who, text)


class AddEffect(ForSeveral):
    """Change a trait for rolls, or all rolls but checks, for a while. It may also change Health at intervals.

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
    health: Annotated[
        Signed | None,
        opt("Health that it gives each time, or takes if negative.", "N"),
        Wording("Health each time", usual=True),
    ] = None
    every: Annotated[
        Label | None, opt("How often it changes Health, if not every turn.", '"10 turns"'), USUAL
    ] = None

    def decide(self, decision: Decision[Faserip]) -> None:
        if self.every and not self.health:
            raise Malformed(
                say(FieldName("every"), " needs ", FieldName("health"), " (not 0), such as 5 or -10."),
                "Say how much Health it gives or takes each time.",
            )
        if not (self.health or self.cs or self.to or self.label):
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
        seconds = parse_duration(state, self.lasts) if self.lasts else None
        every = parse_duration(state, self.every or "1 turn") if self.health else 0
        if seconds and seconds < every:
            raise Refusal(
                "It would end before it first changes Health.", "Let it last longer.", field="lasts"
            )
        begin_effect(
            decision,
            who,
            trait,
            label=label,
            columns=self.cs or 0,
            number=state.ladder.number(self.to) if self.to else None,
            seconds=seconds,
            health=self.health or 0,
            every=every,
        )

    def _label(self, state: Faserip, who: str) -> str:
        """An effect is ended by its name or by its trait, so the two must not be alike."""
        if self.health and not self.label:
            return label_for(state, who, "regeneration" if self.health > 0 else "harm")
        if not self.label:
            return ""
        if taken := _roll_called(state, who, self.label):
            raise Refusal(
                f'"{taken}" already means a roll of {state.name_of(who)}\'s, so it cannot name an effect.',
                "Choose another name.",
                field="label",
            )
        return label_for(state, who, self.label)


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
        called: dict[str, list[Effect]] = {}
        for effect in effects.values():
            if effect.label:
                called.setdefault(effect.label, []).append(effect)
        labels = list(called)
        if label := same(self.trait, labels):
            return called[label]
        try:
            trait = _affected(state, who, self.trait)
        except Refusal:
            if not labels:
                raise
            return called[pick(self.trait, labels, f"effect on {name.name}", "trait")]
        if on_trait := [effect for effect in effects.values() if effect.trait == trait and not effect.other]:
            return on_trait
        if len(begun := [other for other in labels if key(other).startswith(key(self.trait))]) == 1:
            return called[begun[0]]
        lack = f"'s {trait} is under no effect." if trait else " has no effect on all rolls."
        raise Refusal(
            name.name + lack,
            advise("The sheet lists those there are", suggest("show", name=name).labelled("See the sheet")),
            field="trait",
        )
