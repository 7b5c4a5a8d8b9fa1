"""A character's sheet as buttons."""

from collections.abc import Iterator

from cli.common import experience
from cli.common.sheets import audiences
from cli.gurps.controls import abilities
from cli.verbs.controls import Button, Group, Menu, Opens
from ledger.advice import TO_FILL, retry, suggest
from ledger.gurps.state import ROLLED_ATTRIBUTES, GurpsState
from ledger.gurps.trait_rolls import RESISTING
from projections.view import View

UNIT = "points"
HP_MENU, FP_MENU = "HP", "FP"
LENGTHS = ("10 minutes", "1 hour", "1 day", "3 days", "1 week", "4 weeks")
_SPANS = [Button(retry(length=length).labelled(length)) for length in LENGTHS]
CRIPPLED_FOR = Menu(
    "Crippled for how long?", [Group("", [*_SPANS, Button(retry().labelled("Other…"), form=True)])]
)


def sheet_menu(view: View[GurpsState], who: str) -> Menu:
    state, sheet = view.state, view.state.sheets[who]
    awake = not state.unconscious(who)
    scores = {name: sheet.attributes[name] for name in (ROLLED_ATTRIBUTES if awake else RESISTING)}
    groups = [Group("Roll" if awake else "Unconscious: can only resist", _rolls(state, who, scores))]
    if awake:
        groups += [
            Group("Abilities", list(abilities.openers(state, who))),
            Group("Try again, for FP", abilities.tried_before(view, who)),
            Group("Skills", _rolls(state, who, dict(sorted(sheet.skills.items())))),
        ]
    groups += [Group("Links", list(_links(state, who))), Group("The sheet", list(_upkeep(state, who)))]
    return Menu(view.name(who), groups, [abilities.MODIFIER, audiences(view.state)], rolls=True)


def vital_menu(view: View[GurpsState], who: str, unit: str) -> Menu:
    state, named = view.state, view.state.named(who)
    if unit == HP_MENU:
        verbs, missing = {"damage": "Damage", "heal": "Heal"}, state.sheets[who].injury
    else:
        verbs, missing = {"fatigue": "Lose FP", "recover": "Regain FP"}, state.missing_fp(who)
    buttons = [Button(suggest(it, name=named, amount=TO_FILL).labelled(label)) for it, label in verbs.items()]
    if missing > 0:
        _, restore = verbs
        buttons.append(Button(suggest(restore, name=named, amount=missing).labelled("Back to full")))
    return Menu(f"{named.name}'s {unit}", [Group("", buttons, keypad=unit)])


def _rolls(state: GurpsState, who: str, scores: dict[str, int]) -> list[Button]:
    named = state.named(who)
    return [
        Button(suggest("roll", name=named, trait=trait).labelled(f"{trait} {score}"))
        for trait, score in scores.items()
    ]


def _links(state: GurpsState, who: str) -> Iterator[Button]:
    named = state.named(who)
    links = [state.named(link) for link in state.links_through(who)]
    for link in links:
        yield Button(suggest("unlink", link=link, name=named).labelled(f"Leave {link.name}"))
    if links:
        yield Button(suggest("stun", name=named).labelled("Stunned"), "rolls to stay linked")


def _upkeep(state: GurpsState, who: str) -> Iterator[Button]:
    named = state.named(who)
    yield Button(Opens(HP_MENU, who, "Damage or heal"))
    yield Button(Opens(FP_MENU, who, "Fatigue"))
    yield from experience.upkeep(state, who, UNIT)
    yield Button(suggest("power add", name=named).labelled("New power"), form=True)
    yield Button(suggest("ability add", name=named).labelled("New ability"), form=True)
