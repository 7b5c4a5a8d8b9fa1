"""FASERIP on the web page."""

from collections.abc import Iterator

from cli.verbs.forms import (
    AMOUNT_AND_REASON,
    DICE,
    NEWCOMER,
    NPC,
    REMARKS,
    WHO,
    Field,
    Form,
    Kit,
    Ladder,
)
from ledger.faserip.rolls.stunts import color_needed
from ledger.faserip.state import Faserip
from projections.document import Block
from projections.faserip.advancement import advancement
from projections.faserip.character_sheet import next_step
from projections.faserip.mastery import mastery
from projections.lens import sheet_json
from projections.view import View

LONGEST_LADDER = 30
AMOUNT = Field("Amount", 1, number=True)
KARMA = Field("Karma", "--karma", "ask, or the most")
SHIFT = Field("Column shift", "--cs", "0", rare=True)
POOL = Field("Pay from pool", "--pool", rare=True)
STUNT = Field("Stunt", 1)

FORMS = (
    Form(
        "Roll",
        "roll",
        (
            *(
                WHO,
                Field("Trait", 1, "Ability or power"),
                Field("Needs", "--need", "Any color"),
                SHIFT._replace(rare=False),
            ),
            *(
                KARMA,
                DICE,
                Field("Against", "--vs", "A rank", rare=True),
                Field("As attack", "--as", rare=True),
            ),
            *(POOL, *REMARKS),
        ),
    ),
    Form("Pay", "pay", (WHO, Field("Up to", "--to", "What it needs"), DICE._replace(rare=True), POOL)),
    Form("Pass", "pass", (WHO, DICE._replace(rare=True))),
    Form("Award", "award", (*AMOUNT_AND_REASON, Field("Split it", "--split", rare=True), *REMARKS)),
    Form("Penalize", "penalize", (*AMOUNT_AND_REASON, *REMARKS)),
    Form("Spend", "spend", (*AMOUNT_AND_REASON, POOL)),
    Form(
        "Damage",
        "damage",
        (
            *(WHO, AMOUNT, Field("Armor", "--armor", "Rank or power"), DICE, KARMA._replace(rare=True)),
            *(Field(it.capitalize(), f"--{it}", rare=True) for it in ("edged", "kill", "stun", "mental")),
            *REMARKS,
        ),
    ),
    Form("Heal", "heal", (WHO, AMOUNT._replace(hint="In full", optional=True), *REMARKS)),
    Form("Try stunt", "stunt try", (WHO, STUNT, KARMA, DICE, SHIFT, POOL, *REMARKS)),
    Form("Add stunt", "stunt add", (WHO, STUNT, Field("Power", "--power"))),
    Form("Bank", "bank", (WHO, AMOUNT)),
    Form("Advance", "advance", (WHO, Field("Trait", 1), Field("To", "--to", "A number, or next"), *REMARKS)),
    Form(
        "Add character",
        "character add",
        (
            *(*NEWCOMER, Field("F A S E R I P", "--stats", "Such as Ex Rm Gd Ex Ty Gd Ex")),
            *(Field("Powers", "--power", "Flight=Rm, one a line"), NPC),
            Field("Copy the sheet of", "--like", "A character or group", rare=True),
            Field("Real name", "--real-name", rare=True),
            Field("Talents", "--talent", "Guns,helps=shooting, one a line", rare=True),
            Field("Gear", "--gear", "Shield=Rm, one a line", rare=True),
            Field("Attacks", "--attack", "Claws=edged,damage=Rm, one a line", rare=True),
            Field("Armor", "--armor", "A rank or a power", rare=True),
            Field("Earned Karma", "--earned", number=True, rare=True),
            Field("How many", "--count", number=True, rare=True),
            Field("Minion", "--minion", rare=True),
        ),
    ),
    Form("Next turn", "turn"),
)
RECENT = 5


def panels(view: View[Faserip], who: str, last: int | None = RECENT) -> Iterator[Block]:
    yield from advancement(view, who, last).blocks
    if view.state.heroes[who].stunts:
        yield from mastery(view, who, last).blocks


def ladders(view: View[Faserip], who: str) -> Iterator[Ladder]:
    goal = view.state.number("stunts.mastery")
    for name, stunt in sheet_json(view, who)["stunts"].items() if goal <= LONGEST_LADDER else ():
        steps = [color_needed(view.state, successes) for successes in range(goal)]
        yield Ladder(name, goal if stunt["mastered"] else stunt["successes"], steps, next_step(stunt))


KIT = Kit(
    FORMS,
    "Pools",
    panels=panels,
    ladders=ladders,
    history=lambda view, who: panels(view, who, None),
)
