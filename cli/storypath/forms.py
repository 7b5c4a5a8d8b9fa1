"""Storypath on the web page."""

from collections.abc import Iterable

from cli.verbs.forms import AMOUNT_AND_REASON, DICE, NEWCOMER, NOTE, NPC, REMARKS, WHO, Field, Form, Kit
from ledger.storypath.state import StorypathState
from projections.document import Block, Heading
from projections.lens import sheet_json
from projections.storypath.stunts import stunt_list
from projections.view import View

POOL = "Skill+Attribute"
MODIFIERS = (
    Field("Enhancement", "--enhancement", number=True, rare=True),
    Field("Momentum", "--momentum", number=True, rare=True),
    Field("Path", "--path", rare=True),
    Field("Specialty", "--specialty", rare=True),
    Field("Complications", "--complication", "Alarm=2, one a line", rare=True),
)
FORMS = (
    Form(
        "Roll",
        "roll",
        (
            *(WHO, Field("Pool", 1, POOL), Field("Difficulty", "--difficulty", "1", number=True), DICE),
            *(Field("Toward", "--toward", rare=True), Field("Helping", "--helping", rare=True)),
            *MODIFIERS,
            *REMARKS,
        ),
    ),
    Form(
        "Attack",
        "attack",
        (
            *(WHO, Field("Target", 1), Field("Pool", 2, POOL), DICE),
            *(Field("Kind", "--kind"), Field("Weapon", "--weapon")),
            *MODIFIERS,
            *REMARKS,
        ),
    ),
    Form("Defend", "defend", (WHO, DICE, Field("Full defense", "--full"))),
    Form(
        "Stunt",
        "stunt",
        (
            *(WHO, Field("Stunt", 1), Field("Successes", 2, number=True, optional=True)),
            *(Field("Target", "--target"), NOTE._replace(rare=False)),
            *(Field("Weapon", "--weapon", rare=True), Field("Variant", "--variant", rare=True)),
        ),
    ),
    Form("Buy off", "buyoff", (WHO, Field("Complication", 1))),
    Form("Done", "done", (WHO,)),
    Form("Recover", "recover", (WHO, Field("Pool", 1, POOL), DICE, Field("Only this", "--only"))),
    Form("Ready a weapon", "ready", (WHO, Field("Weapon", 1))),
    Form("Initiative", "initiative", (WHO, Field("Skill", 1), DICE)),
    Form(
        "Start a complex action",
        "action start",
        (
            *(Field("Name", 0), Field("Milestones", "--milestones", number=True)),
            *(
                Field("Intervals", "--intervals", number=True),
                Field("Sides", "--side", "Ilsa,Teo, one a line"),
            ),
        ),
    ),
    Form("Injure", "injure", (WHO, Field("Injuries", 1, "1", number=True, optional=True), *REMARKS)),
    Form("Heal", "heal", (WHO, Field("Injuries", 1, number=True, optional=True), *REMARKS)),
    Form("Award XP", "award", (*AMOUNT_AND_REASON, *REMARKS)),
    Form("Spend XP", "spend", AMOUNT_AND_REASON),
    Form("New scene", "scene", (Field("Title", 0, optional=True),)),
    Form(
        "Add character",
        "character add",
        (
            *(*NEWCOMER, Field("Traits", "--trait", "Dexterity=3, one a line"), Field("Tier", "--tier"), NPC),
            Field("Weapons", "--weapon", "Sword=lethal,grapple", rare=True),
            Field("Soft armor", "--soft-armor", number=True, rare=True),
            Field("Hard armor", "--hard-armor", number=True, rare=True),
        ),
    ),
    Form("Next round", "round"),
)


def panels(view: View[StorypathState], who: str) -> Iterable[Block]:
    if not sheet_json(view, who)["unspent"]:
        return ()
    blocks = list(stunt_list(view, who).blocks)
    return blocks if blocks and isinstance(blocks[0], Heading) else [Heading("Stunts"), *blocks]


KIT = Kit(
    FORMS,
    "Momentum and complex actions",
    panels=panels,
)
