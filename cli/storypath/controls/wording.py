"""The words of Storypath's forms, where a field's or a verb's own will not do."""

from cli.verbs.forms import Part, Parts, Wording, choices_of
from ledger.storypath.state import StorypathState
from projections.view import View


def _dots(view: View[StorypathState], who: str | None) -> list[Part]:
    state = view.state
    return [
        Part(trait, trait + "={}", choices_of(range(least, state.number("traits.most") + 1)))
        for kind, least in (("attributes", 1), ("skills", 0))
        for trait in state.words(f"traits.{kind}")
    ]


def _pool(view: View[StorypathState], who: str | None) -> list[Part]:
    return [
        Part("Skill", "{}", choices_of(view.state.words("traits.skills")), needed=True),
        Part("Attribute", "+{}", choices_of(view.state.words("traits.attributes")), needed=True),
    ]


_WEAPONS = Parts(
    lambda view, who: [
        Part("Weapon", needed=True),
        Part("Kind", "={}", choices_of(("melee", "ranged", "firearm", "thrown")), needed=True),
        Part("Other tags", ",{}"),
    ],
    "Another weapon",
    "Tags such as lethal or grapple go with commas between.",
)
_COMPLICATIONS = Parts(
    lambda view, who: [Part("Complication", needed=True), Part("Its level", "={}", number=True, needed=True)],
    "Another Complication",
)

FIELDS = {
    "dice": Wording("Real dice", "The pool's faces, then those that 10s add, as in: 8,10,3,6"),
    "pool": Wording("Pool", "A Skill and an Attribute, as in: Athletics+Dexterity", parts=Parts(_pool)),
    "difficulty": Wording("Difficulty", "The successes needed, if not the usual.", usual=True),
    "attack.difficulty": Wording("Difficulty", "If not the target's Defense."),
    "complications": Wording(
        "Complications", "To buy off or suffer, one a line, as in: Alarm=2", parts=_COMPLICATIONS
    ),
    "path": Wording("Draws on a Path", "So it can twist Fate."),
    "specialty": Wording("A Specialty applies", "So failure gives more Momentum."),
    "momentum": Wording("Dice from Momentum"),
    "roll.target": Wording("Against"),
    "kind": Wording("Kind of attack", "Close, if none is chosen.", usual=True),
    "attack.weapon": Wording("Weapon", "Blank for bare hands.", usual=True),
    "full": Wording("Full defense", "It takes the turn, rolls twice the dice and can brace.", usual=True),
    "only": Wording("The whole turn", "No other action, in return for Enhancement.", usual=True),
    "stunt.number": Wording("Level", "For a stunt that comes in levels."),
    "stunt.target": Wording("Whom", "Whom it falls on, or the ally whom it helps."),
    "stunt.note": Wording("What happens in the scene", "A few words are enough."),
    "injure.count": Wording("Injuries", "One, if blank."),
    "heal.count": Wording("Injuries", "All of them, if blank."),
    "traits": Wording(
        "Attributes and Skills", "One a line, as in: Dexterity=3", usual=True, parts=Parts(_dots)
    ),
    "tier": Wording("Tier", usual=True),
    "weapons": Wording(
        "Weapons", "One a line with its tags, as in: Pistol=lethal,firearm", usual=True, parts=_WEAPONS
    ),
    "discard": Wording("Weapons to remove", "One a line."),
    "initiative.skill": Wording("Skill to roll"),
    "scene.title": Wording("Title", "It may stay blank."),
    "action start.action": Wording("What is attempted", "A name, such as: Seal the Barrow"),
    "action": Wording("Complex action"),
    "intervals": Wording("Intervals", "How many are allowed, if time is short.", usual=True),
    "sides": Wording(
        "Sides", "Blank lets anyone roll. For a contest, one side a line, as in: Ilsa,Teo", usual=True
    ),
    **{
        f"action {verb}.name": Wording("For the side of", "Only in a contest.")
        for verb in ("grant", "lose", "skip")
    },
    "action extend.name": Wording("For the side of", "Every side, if nobody is chosen."),
}
TITLES = {
    "action extend": "Buy an interval",
    "action grant": "Grant a Milestone",
    "action lose": "Take a Milestone away",
    "action skip": "Skip an interval",
    "action start": "Start a complex action",
    "award": "Award XP",
    "buyoff": "Buy off a Complication",
    "done": "Close a roll",
    "momentum add": "Add Momentum",
    "momentum spend": "Spend Momentum",
    "ready": "Ready a weapon",
    "round": "Next round",
    "scene": "New scene",
    "spend": "Spend XP",
    "stunt": "Buy a stunt",
}
