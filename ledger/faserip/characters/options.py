"""What adding a character and editing one have in common (K2, J1, E1, E2)."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ledger.advice import advise, retry, suggest
from ledger.common.cast import CastOptions
from ledger.errors import Refusal
from ledger.faserip.characters.items import SHAPES, check_item
from ledger.faserip.characters.sheet import HealthStated, LostRanksStated, features_of
from ledger.faserip.health.dying import wake
from ledger.faserip.health.wounds import KnockedOut
from ledger.faserip.identity import IdentitySet
from ledger.faserip.ranks import HIGHEST
from ledger.faserip.state import POPULARITY, UNCONSCIOUS, WELL, Faserip, Hero
from ledger.grammar import GROUPED, LONGEST_NAME, LONGEST_TEXT, Count, Items, Label, Wording, opt, tidy_label
from ledger.model.decision import Decision
from ledger.names import key, listed, nearest, same
from ledger.spans import FieldName, say

LUCK_QUIRKS = ("Karmic Dearth", "Karmic Shell")


Stats = Annotated[str, Field(max_length=300)]
Features = Annotated[tuple[Label, ...], Field(max_length=200)]
Detailed = Annotated[
    tuple[Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(tidy_label)], ...],
    Field(max_length=200),
]
# It may be empty, which takes it off the sheet.
RealName = Annotated[
    str, Field(max_length=LONGEST_NAME), AfterValidator(lambda text: text and tidy_label(text))
]
Ethos = Literal["good", "evil", "orderly", "chaotic", "balanced"]


def distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    firsts: dict[str, str] = {}
    for name in names:
        firsts.setdefault(key(name), name)
    return tuple(firsts.values())


StatsOpt = Annotated[
    Stats | None,
    opt("Fighting, Agility, Strength, Endurance, Reason, Intuition, Psyche.", '"Ex Rm 12 Ex Ty Gd Ex"'),
    Wording(
        "Abilities",
        "Fighting, Agility, Strength, Endurance, Reason, Intuition and Psyche, as in: Ex Rm Gd Ex Ty Gd Ex",
        usual=True,
        first=True,
        parts="abilities",
    ),
]


class SheetOptions(CastOptions):
    """The fields that adding a character and editing one have in common."""

    sheet_describes = True

    power: Annotated[
        Detailed,
        opt(
            "A power, with its cost per rank if not 1.",
            '"Flight=Rm[,cost=2][,note=TEXT]"',
            many=True,
            items=SHAPES["power"],
        ),
        Wording("Powers", usual=True, example="Flight=Rm", parts="power"),
    ] = ()
    talent: Annotated[
        Detailed,
        opt(
            "A talent, with its tier and what it always helps.",
            '"Guns[,tier=2][,helps=FORM|TRAIT][,note=TEXT]"',
            many=True,
            items=SHAPES["talent"],
        ),
        Wording("Talents", example="Guns,helps=shooting", parts="talent"),
    ] = ()
    contact: Annotated[
        Features, opt("A contact.", "NAME", many=True, items=SHAPES["contact"]), Wording("Contacts", "")
    ] = ()
    quirk: Annotated[
        Features, opt("A quirk.", "NAME", many=True, items=SHAPES["quirk"]), Wording("Quirks", "")
    ] = ()
    tag: Annotated[
        Features,
        opt(
            "A word that the table's formulas can ask about, such as student.",
            "WORD",
            many=True,
            items=Items(),
            refers="tag",
        ),
        Wording("Tags", parts="tag"),
    ] = ()
    untag: Annotated[
        Features,
        opt("Take a tag off.", "WORD", many=True, items=Items(), refers="tag"),
        Wording("Remove tags"),
    ] = ()
    gear: Annotated[
        Detailed,
        opt(
            "An item of gear. With a rank it can be rolled.",
            '"Name[=RANK][,note=TEXT]"',
            many=True,
            items=SHAPES["gear"],
        ),
        Wording(example="Shield=Rm", parts="gear"),
    ] = ()
    attack: Annotated[
        Detailed,
        opt(
            "An attack. The first is the usual one. Its parts are damage=RANK|TRAIT, trait=TRAIT, kind=WORD, "
            "material=RANK, mental, area and resisted_by=TRAIT.",
            '"Claws=FORM[,PART]..."',
            many=True,
            items=SHAPES["attack"],
        ),
        Wording("Attacks", usual=True, example="Claws=edged,damage=Rm", parts="attack"),
    ] = ()
    armor: Annotated[
        Label | None, opt("Armor, or 0 for none.", "RANK|TRAIT", refers="rank"), Wording(parts="protection")
    ] = None
    force_field: Annotated[
        Label | None,
        opt("A force field, or 0 for none.", "RANK|TRAIT", refers="rank"),
        Wording(parts="protection"),
    ] = None
    protection: Annotated[
        Features,
        opt(
            "A trait that stops its number of one form, or of a kind such as fire. KIND may be several, or none.",
            "TRAIT=KIND",
            many=True,
            items=Items(valued=True, tagged=True),
        ),
        Wording("Protections", example="Asbestos=fire", parts="protections"),
    ] = ()
    real_name: Annotated[RealName | None, opt("Who is under the mask.", "TEXT")] = None
    secret_identity: Annotated[
        bool,
        opt("Keep the real name and the civilian Popularity from all but the Judge and this hero's player."),
    ] = False
    civilian_popularity: Annotated[
        int | None,
        Field(ge=-HIGHEST, le=HIGHEST),
        GROUPED,
        opt(
            "Their Popularity out of costume, which gives them a secret identity. Default: the hero's, or 0.",
            "N",
        ),
        Wording("Civilian Popularity", "Out of costume, with a secret identity."),
    ] = None
    resources: Annotated[
        Label | None, opt("Default: Typical.", "RANK", refers="rank"), Wording(parts="rank")
    ] = None
    popularity: Annotated[int | None, Field(ge=-HIGHEST, le=HIGHEST), GROUPED, opt("Default: 0.", "N")] = None
    ethos: Annotated[Ethos | None, opt("Default: good.")] = None
    starting_karma: Annotated[
        Count | None, opt("If not Reason + Intuition + Psyche.", "N"), Wording("Starting Karma")
    ] = None
    earned: Annotated[Count | None, opt("The balance of earned Karma.", "N"), Wording("Earned Karma")] = None
    luck: Annotated[Count | None, opt("The balance of luck, if not full.", "N")] = None
    banked: Annotated[Count | None, opt("The balance of the advancement pool.", "N")] = None
    health: Annotated[Count | None, opt("Current Health, if not full.", "N")] = None
    lost_ranks: Annotated[Count | None, opt("Endurance ranks not yet recovered.", "N")] = None
    minion: Annotated[bool, opt("An NPC who drops without a check, and retires when the session ends.")] = (
        False
    )

    @property
    def typed_items(self) -> dict[str, tuple[str, ...]]:
        return {sort: getattr(self, sort) for sort in SHAPES}

    def check_items(self, decision: Decision[Faserip], sheet: Hero) -> None:
        """`sheet` is the one that they are for, as it stands."""
        known = features_of(sheet)
        for sort, texts in self.typed_items.items():
            for text in texts:
                check_item(decision.state, sort, text, known[sort])
        for quirk in self.quirk:
            if same(quirk, LUCK_QUIRKS) and decision.state.word("karma.starting") == "once":
                raise Refusal(
                    f"{quirk} changes luck, and here starting Karma is given once.",
                    "Leave the quirk out.",
                    field="quirk",
                )

    def mask(self, decision: Decision[Faserip], who: str) -> None:
        """Gives a secret identity, or a new civilian Popularity, if either was asked for."""
        hero, score = decision.state.heroes[who], self.civilian_popularity
        if score is None and self.secret_identity and hero.civilian_popularity is None:
            score = max(0, hero.traits[POPULARITY])
        if score not in (None, hero.civilian_popularity):
            decision.emit(IdentitySet(who=who, popularity=score))

    def retagged(self, tags: Sequence[str]) -> list[str]:
        """A sheet's tags once those that were given are put on and taken off."""
        dropped = [same(tag, tags) for tag in self.untag]
        for typed, tag in zip(self.untag, dropped, strict=True):
            if same(typed, self.tag):
                raise Refusal(
                    f'The tag "{typed}" cannot be both put on and taken off.', "Do one.", field="untag"
                )
            if tag is None:
                choice = f"It has {listed(tags)}." if tags else "It has none."
                raise Refusal(f'The sheet has no tag "{typed}".{nearest(typed, tags)}', choice, field="untag")
        return list(distinct((*(tag for tag in tags if tag not in dropped), *self.tag)))

    def set_balances(self, decision: Decision[Faserip], who: str, cause: str, reason: str) -> None:
        """Brings Karma, Health and lost ranks to the figures that were given."""
        if self.luck and decision.state.word("karma.starting") != "luck":
            raise Refusal(
                "There is no luck here: starting Karma is given once.",
                advise("Count it as earned Karma", retry(luck=None, earned=(self.earned or 0) + self.luck)),
            )
        for account, wanted in (("luck", self.luck), ("earned", self.earned), ("advancement", self.banked)):
            if wanted is not None:
                gap, why = wanted - decision.state.balance(who, account), f"{reason}, {account}"
                decision.move(f"sources:{cause}", f"{who}:{account}", max(0, gap), cause, why)
                decision.move(f"{who}:{account}", f"losses:{cause}", max(0, -gap), cause, why)
        if decision.state.heroes[who].status == "dead" and (self.health, self.lost_ranks) != (None, None):
            name = decision.state.named(who)
            revive = suggest("revive", name=name).labelled("Revive")
            declare = suggest("condition", who=(name,), condition="conscious").labelled(
                "Declare them conscious"
            )
            raise decision.state.refusal(
                who,
                "is dead, so has no Health or ranks to set.",
                advise("Bring them back first", revive, declare),
                field="lost_ranks" if self.health is None else "health",
            )
        if self.lost_ranks is not None:
            self._set_lost_ranks(decision, who, self.lost_ranks, cause == "opening")
        if self.health is not None:
            self._set_health(decision, who, self.health, cause == "opening")

    def _set_lost_ranks(self, decision: Decision[Faserip], who: str, lost: int, opening: bool) -> None:
        hero, ladder = decision.state.heroes[who], decision.state.ladder
        place = ladder.of(hero.traits["Endurance"]).place - lost
        if lost and place < 1:
            raise decision.state.refusal(
                who,
                "would be at Shift 0, and dead.",
                say("Give fewer ", FieldName("lost_ranks"), ", or set their condition to dead."),
                field="lost_ranks",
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
            )
        had = hero.body.points
        if health != had:
            decision.emit(HealthStated(who=who, change=health - had, points=health, opening=opening))
        if not health and hero.body.condition == WELL:
            decision.emit(KnockedOut(who=who))
        elif health and not had and hero.body.condition == UNCONSCIOUS:
            wake(decision, who, False)
