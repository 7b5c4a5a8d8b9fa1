"""Adding a character and editing a sheet (K1, K2, J1, J4)."""

import re
from typing import Annotated, Literal

from pydantic import Field

from ledger.advice import FieldName, advise, retry, suggest
from ledger.command import Command
from ledger.common.characters import CharacterEdit, CharacterRecast, NewCharacter
from ledger.errors import Refusal
from ledger.faserip.characters.sheet import (
    ContactMade,
    EthosChanged,
    FeatureDropped,
    HealthStated,
    LostRanksStated,
    PowerGained,
    QuirkGained,
    SheetWritten,
    StartingKarmaSet,
    TalentLearned,
)
from ledger.faserip.health.dying import wake
from ledger.faserip.health.wounds import KnockedOut
from ledger.faserip.ranks import HIGHEST, Ladder
from ledger.faserip.state import ABILITIES, POPULARITY, RESOURCES, UNCONSCIOUS, WELL, Faserip
from ledger.faserip.traits import LETTERS, adjust, check_new_trait
from ledger.grammar import Count, Label, opt
from ledger.model.decision import Decision
from ledger.names import key, pick, same

LUCK_QUIRKS = ("Karmic Dearth", "Karmic Shell")
STATS = opt("Fighting, Agility, Strength, Endurance, Reason, Intuition, Psyche.", '"Ex Rm 12 Ex Ty Gd Ex"')
_STAT = re.compile(r"(?:(?:shift|sh|class|cl)\s+)?[^\s,;/(]+(?:\s*\(\s*\d+\s*\))?", re.IGNORECASE)

Stats = Annotated[str, Field(max_length=300)]
Features = Annotated[tuple[Label, ...], Field(max_length=200)]
Ethos = Literal["good", "evil", "orderly", "chaotic", "balanced"]


def parse_stats(ladder: Ladder, text: str) -> dict[str, int]:
    words = _STAT.findall(text)
    if len(words) != len(ABILITIES):
        raise Refusal(
            (FieldName("stats"), f" needs seven ranks, in FASERIP order, and has {len(words)}."),
            'For example: "Ex Rm 12 Ex Ty Gd Ex".',
        )
    return {ability: ladder.number(word) for ability, word in zip(ABILITIES, words, strict=True)}


def parse_power(ladder: Ladder, text: str) -> tuple[str, int, int | None]:
    """The name, the number, and the cost per rank if one is given."""
    found = re.fullmatch(r"(.+?) ?= ?([^=,]+?)(?: ?, ?cost ?= ?([1-9]\d{0,2}))?", text, re.IGNORECASE)
    if not found:
        raise Refusal(
            f'"{text}" is not a power. Write "Flight=Rm", or "Mimicry=Gd,cost=3" with a cost from 1 to 999.',
            field="power",
        )
    return found[1], ladder.number(found[2]), int(found[3]) if found[3] else None


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    firsts: dict[str, str] = {}
    for name in names:
        firsts.setdefault(key(name), name)
    return tuple(firsts.values())


class SheetOptions(Command):
    """The fields that adding a character and editing one have in common."""

    power: Annotated[
        Features, opt("A power, with its cost per rank if not 1.", '"Flight=Rm[,cost=2]"', many=True)
    ] = ()
    talent: Annotated[Features, opt("A talent.", "NAME", many=True)] = ()
    contact: Annotated[Features, opt("A contact.", "NAME", many=True)] = ()
    quirk: Annotated[Features, opt("A quirk.", "NAME", many=True)] = ()
    resources: Annotated[Label | None, opt("Default: Typical.", "RANK", refers="rank")] = None
    popularity: Annotated[int | None, Field(ge=-HIGHEST, le=HIGHEST), opt("Default: 0.", "N")] = None
    ethos: Annotated[Ethos | None, opt("Default: good.")] = None
    starting_karma: Annotated[Count | None, opt("If not Reason + Intuition + Psyche.", "N")] = None
    earned: Annotated[Count | None, opt("The balance of earned Karma.", "N")] = None
    banked: Annotated[Count | None, opt("The balance of the advancement pool.", "N")] = None
    health: Annotated[Count | None, opt("Current Health, if not full.", "N")] = None
    lost_ranks: Annotated[Count | None, opt("Endurance ranks not yet recovered.", "N")] = None
    minion: Annotated[bool, opt("An NPC who drops without a check, and retires when the session ends.")] = (
        False
    )

    def check_quirks(self, decision: Decision[Faserip]) -> None:
        for quirk in self.quirk:
            if same(quirk, LUCK_QUIRKS) and decision.state.word("karma.starting") == "once":
                raise Refusal(
                    f"{quirk} changes luck, and here starting Karma is given once.",
                    "Leave the quirk out.",
                    field="quirk",
                )

    def set_balances(self, decision: Decision[Faserip], who: str, cause: str, reason: str) -> None:
        """Brings Karma, Health and lost ranks to the figures that were given."""
        for account, wanted in (("earned", self.earned), ("advancement", self.banked)):
            if wanted is not None:
                gap, why = wanted - decision.state.balance(who, account), f"{reason}, {account}"
                decision.move(f"sources:{cause}", f"{who}:{account}", max(0, gap), cause, why)
                decision.move(f"{who}:{account}", f"losses:{cause}", max(0, -gap), cause, why)
        if decision.state.heroes[who].status == "dead" and (self.health, self.lost_ranks) != (None, None):
            raise Refusal(
                f"{decision.name(who)} is dead, so has no Health or ranks to set.",
                advise(
                    "Bring them back first",
                    suggest("revive", name=decision.state.named(who)).labelled("Revive"),
                    suggest("condition", who=(decision.state.named(who),), condition="conscious").labelled(
                        "Declare them conscious"
                    ),
                ),
                field="lost_ranks" if self.health is None else "health",
                about=[decision.state.named(who)],
            )
        if self.lost_ranks is not None:
            self._set_lost_ranks(decision, who, self.lost_ranks, cause == "opening")
        if self.health is not None:
            self._set_health(decision, who, self.health, cause == "opening")

    def _set_lost_ranks(self, decision: Decision[Faserip], who: str, lost: int, opening: bool) -> None:
        hero, ladder = decision.state.heroes[who], decision.state.ladder
        place = ladder.of(hero.traits["Endurance"]).place - lost
        if lost and place < 1:
            raise Refusal(
                f"{decision.name(who)} would be at Shift 0, and dead.",
                ("Give fewer ", FieldName("lost_ranks"), ", or set their condition to dead."),
                field="lost_ranks",
                about=[decision.state.named(who)],
            )
        number = min(hero.traits["Endurance"], ladder.top(place))
        if number != hero.current("Endurance"):
            rank = ladder.of(number).name
            decision.emit(LostRanksStated(who=who, lost=lost, rank=rank, number=number, opening=opening))

    def _set_health(self, decision: Decision[Faserip], who: str, health: int, opening: bool) -> None:
        hero = decision.state.heroes[who]
        if health > hero.maximum():
            raise Refusal(
                f"{decision.name(who)}'s Health is at most {hero.maximum()}, the sum of F, A, S and E. Give less.",
                field="health",
                about=[decision.state.named(who)],
            )
        had = hero.body.points
        if health != had:
            decision.emit(HealthStated(who=who, change=health - had, points=health, opening=opening))
        if not health and hero.body.condition == WELL:
            decision.emit(KnockedOut(who=who))
        elif health and not had and hero.body.condition == UNCONSCIOUS:
            wake(decision, who, False)


class AddCharacter(SheetOptions, NewCharacter):
    """Add a hero or an NPC. Ranks are names, abbreviations or numbers.

    --earned, --banked, --health and --lost-ranks are opening balances, for a character who comes from paper.
    """

    verb = "character add"
    example = 'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm'

    stats: Annotated[Stats, STATS]
    count: Annotated[
        int | None, Field(ge=1, le=500), opt("Add NAME 1 to NAME N. NAME then means them all.", "N")
    ] = None

    def decide(self, decision: Decision[Faserip]) -> None:
        self.check_quirks(decision)
        if self.count:
            decision.resolver.check_new(self.name)
        for name in [f"{self.name} {index + 1}" for index in range(self.count)] if self.count else [""]:
            who = self.join(decision, name, self.minion)
            decision.emit(self._sheet(decision.state.ladder, who))
            luck = decision.state.heroes[who].luck
            if decision.state.word("karma.starting") == "luck":
                decision.move("sources:starting", f"{who}:luck", luck, "starting", "luck")
            elif self.earned is None:
                decision.move("sources:starting", f"{who}:earned", luck, "starting", "given once")
            self.set_balances(decision, who, "opening", "opening balance")

    def _sheet(self, ladder: Ladder, who: str) -> SheetWritten:
        traits = parse_stats(ladder, self.stats)
        traits |= {RESOURCES: ladder.number(self.resources or "Typical"), POPULARITY: self.popularity or 0}
        costs = {}
        for text in self.power:
            power, number, cost = parse_power(ladder, text)
            if taken := LETTERS.get(key(power)) or same(power, traits):
                raise Refusal(
                    f'{self.name} already has "{taken}". Give the power another name.', field="power"
                )
            traits[power], costs[power] = number, cost or 1
        return SheetWritten(
            who=who,
            traits=traits,
            powers=costs,
            talents=_distinct(self.talent),
            contacts=_distinct(self.contact),
            quirks=_distinct(self.quirk),
            ethos=self.ethos or "good",
            starting_karma=self.starting_karma,
        )


class EditCharacter(SheetOptions, CharacterEdit):
    """Change a sheet outside the rules. It needs a --note, and the audit lists it.

    Powers, talents, contacts and quirks are added to those on the sheet.
    """

    verb = "character edit"
    example = 'character edit Ada --power Flight=In --note "copied wrongly"'

    stats: Annotated[Stats | None, STATS] = None
    drop: Annotated[Features, opt("Remove a power, stunt, talent, contact or quirk.", "NAME", many=True)] = ()

    def edit(self, decision: Decision[Faserip]) -> None:
        who, listing = self.name, decision.state.roster[self.name]
        self.check_quirks(decision)
        if self.minion and not listing.minion:
            decision.emit(CharacterRecast(who=who, npc=True, player=listing.player, minion=True))
        for text in self.drop:
            self._drop(decision, text)
        for trait, number in self._numbers(decision).items():
            if change := number - decision.state.heroes[who].traits[trait]:
                adjust(decision, who, trait, change, "edited")
        self._add_features(decision)
        self.set_balances(decision, who, "edit", "sheet edited")

    def _drop(self, decision: Decision[Faserip], text: str) -> None:
        hero = decision.state.heroes[self.name]
        features = dict.fromkeys([*hero.powers, *hero.stunts, *hero.talents, *hero.contacts, *hero.quirks])
        name = pick(text, features, f"power, stunt, talent, contact or quirk of {decision.name(self.name)}'s")
        if stunts := [stunt for stunt, it in hero.stunts.items() if it.power == name]:
            raise Refusal(
                f'"{stunts[0]}" is a stunt of {name}.',
                advise(
                    "Drop its stunts first",
                    retry(drop=_distinct((*stunts, *self.drop))).labelled("Drop the stunts too"),
                ),
                field="drop",
                about=[decision.state.named(self.name)],
            )
        decision.emit(FeatureDropped(who=self.name, name=name))

    def _numbers(self, decision: Decision[Faserip]) -> dict[str, int]:
        numbers = {} if self.stats is None else parse_stats(decision.state.ladder, self.stats)
        if self.resources:
            numbers[RESOURCES] = decision.state.ladder.number(self.resources)
        return numbers if self.popularity is None else numbers | {POPULARITY: self.popularity}

    def _add_features(self, decision: Decision[Faserip]) -> None:
        who, hero = self.name, decision.state.heroes[self.name]
        for text in self.power:
            name, number, cost = parse_power(decision.state.ladder, text)
            if not (power := same(name, hero.powers)):
                check_new_trait(decision.state, who, power := name)
            cost = cost or hero.powers.get(power, 1)
            if (number, cost) != (hero.traits.get(power), hero.powers.get(power)):
                decision.emit(PowerGained(who=who, power=power, number=number, cost=cost))
        for talent in self.talent:
            if not same(talent, hero.talents):
                decision.emit(TalentLearned(who=who, talent=talent))
        for contact in self.contact:
            if not same(contact, hero.contacts):
                decision.emit(ContactMade(who=who, contact=contact))
        for quirk in self.quirk:
            if not same(quirk, hero.quirks):
                decision.emit(QuirkGained(who=who, quirk=quirk))
        if self.ethos and self.ethos != hero.ethos:
            decision.emit(EthosChanged(who=who, ethos=self.ethos))
        if self.starting_karma is not None and self.starting_karma != hero.starting_karma:
            decision.emit(StartingKarmaSet(who=who, amount=self.starting_karma))
