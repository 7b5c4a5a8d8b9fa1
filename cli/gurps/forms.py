"""GURPS on the web page."""

from cli.verbs.forms import AMOUNT_AND_REASON, DICE, NEWCOMER, NPC, REMARKS, WHO, Field, Form, Kit
from projections.gurps.stunts import stunt_history

ABILITY = Field("Ability", 1)
MOD = Field("Modifier", "--mod", "0")
PERCENT = Field("Percent", "--percent", number=True)
HELPS = (Field("Extra FP", "--fp", number=True), Field("Skill", "--skill", rare=True))
TOGETHER = (
    Field("Link", "--link", rare=True),
    Field("Without", "--without", "One a line", rare=True),
    Field("Paid by", "--paid-by", "Bo=2, one a line", rare=True),
    Field("Split", "--split", rare=True),
)
ROLLED = (MOD, DICE, *TOGETHER, *REMARKS)
VITAL = (WHO, Field("Amount", 1, number=True), Field("Reason", 2, optional=True), *REMARKS)
SCORES = tuple(Field(name, f"--{name.lower()}", "10", number=True) for name in ("ST", "DX", "IQ", "HT"))
SECONDARY = tuple(
    Field(name, f"--{name.lower()}", number=True, rare=True) for name in ("Will", "Per", "HP", "FP")
)

FORMS = (
    Form(
        "Roll",
        "roll",
        (WHO, Field("Trait", 1), MOD, DICE, Field("Ability", "--ability", rare=True), *REMARKS),
    ),
    Form("Use", "use", (WHO, ABILITY, *TOGETHER, *REMARKS)),
    Form("Extra effort", "effort", (WHO, ABILITY, PERCENT, *ROLLED)),
    Form(
        "Enhance",
        "enhance",
        (
            *(WHO, ABILITY, PERCENT, Field("With", "--with", "Area Effect=1, one a line"), *HELPS),
            *(Field("Allow anyway", "--allowed", rare=True), *ROLLED),
        ),
    ),
    Form(
        "Improvise",
        "improvise",
        (
            *(
                WHO,
                ABILITY,
                Field("As", "--as"),
                Field("Points", "--points", number=True),
                Field("Type", "--type"),
            ),
            *(
                *HELPS,
                Field("How", "--how", rare=True),
                Field("Impossible", "--impossible", rare=True),
                *ROLLED,
            ),
        ),
    ),
    Form("Maintain", "maintain", (WHO, ABILITY, *ROLLED)),
    Form(
        "Link",
        "link",
        (
            *(Field("Link", 0), Field("Members", 1, "Ada,Bo"), MOD, DICE),
            Field("Remote", "--remote", "Bo=one-way, one a line", rare=True),
            Field("Via", "--via", "Bo=Ada, one a line", rare=True),
            Field("Source", "--source", rare=True),
        ),
    ),
    Form("Unlink", "unlink", (Field("Link", 0), Field("Who", 1))),
    Form("Stun", "stun", (WHO, MOD, DICE)),
    Form(
        "Crippling check",
        "cripple",
        (
            WHO,
            Field("Power", 1),
            Field("Crippled for", "--for", "3 days"),
            Field("For good", "--permanent"),
            Field("Passed", "--no"),
        ),
    ),
    Form("Fatigue", "fatigue", VITAL),
    Form("Damage", "damage", VITAL),
    Form("Heal", "heal", VITAL),
    Form("Award points", "award", (*AMOUNT_AND_REASON, *REMARKS)),
    Form("Spend points", "spend", AMOUNT_AND_REASON),
    Form("Wait", "wait", (Field("How many", 0, number=True), Field("Of", 1))),
    Form(
        "Add character",
        "character add",
        (
            *NEWCOMER,
            *SCORES,
            NPC,
            *SECONDARY,
            Field("Skills", "--skill", "Stealth=13, one a line", rare=True),
        ),
    ),
    Form(
        "Add power",
        "power add",
        (WHO, Field("Power", 1), Field("Source", "--source"), Field("Talent", "--talent", number=True)),
    ),
    Form(
        "Add ability",
        "ability add",
        (
            *(WHO, ABILITY, Field("Power", "--power"), Field("Points", "--points", number=True)),
            *(Field("Level", "--level", number=True), Field("Type", "--type")),
            *(
                Field(name, f"--{name.lower()}", rare=True)
                for name in ("Physical", "Ongoing", "Passive", "Exotic")
            ),
            *(
                Field("FP a use", "--fp-cost", number=True, rare=True),
                Field("Uses a day", "--uses", number=True, rare=True),
            ),
        ),
    ),
    Form("Next turn", "turn"),
)


KIT = Kit(
    FORMS,
    "Links",
    history=lambda view, who: stunt_history(view, who).blocks,
)
