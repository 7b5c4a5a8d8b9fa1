"""The words of GURPS's forms, where a field's or a verb's own will not do."""

from cli.verbs.forms import Part, Parts, Wording, choices_of
from ledger.gurps.state import GurpsState
from projections.view import View


def _member(view: View[GurpsState], label: str = "Member", written: str = "{}") -> Part:
    return Part(label, written, [(who, view.name(who)) for who in view.in_play()], needed=True)


def _enhancement(view: View[GurpsState], who: str | None) -> list[Part]:
    usual = choices_of(view.system.suggest(view.state, "enhancement", who))
    return [Part("Enhancement", "{}", usual, "Another…", needed=True), Part("Its level", "={}", number=True)]


_SKILLS = Parts(
    lambda view, who: [Part("Skill", needed=True), Part("Its level", "={}", number=True, needed=True)],
    "Another skill",
)
_ENHANCEMENTS = Parts(_enhancement, "Another enhancement")
_REMOTE = Parts(
    lambda view, who: [
        _member(view),
        Part("Contact", "={}", choices_of(("one-way", "two-way")), needed=True),
    ],
    "Another member",
)
_VIA = Parts(lambda view, who: [_member(view), _member(view, "Through", "={}")], "Another member")
_WITHOUT = Parts(lambda view, who: [_member(view)], "Another member", "They lend only their Talent.")
_SHARES = Parts(
    lambda view, who: [_member(view), Part("FP", "={}", number=True, needed=True)],
    "Another member",
    "The leader pays the rest.",
)

FIELDS = {
    "dice": Wording("Real dice", "Three faces for each roll, as in: 3,4,2"),
    "mod": Wording("Modifier", "For the situation, such as 2 or -4."),
    "hit": Wording(
        "Penalty to hit", "For an ability at default, it takes the place of the usual -2 if worse."
    ),
    "trait": Wording("Attribute or skill"),
    "st": Wording("ST", "Strength.", usual=True),
    "dx": Wording("DX", "Dexterity.", usual=True),
    "iq": Wording("IQ", "Intelligence.", usual=True),
    "ht": Wording("HT", "Health.", usual=True),
    "hp": Wording("Full HP", "Hit Points, if not the same as ST."),
    "fp": Wording("Extra FP", "Each cancels 1 of the stunt's penalty.", usual=True),
    "maintain.fp": Wording("Extra FP", "If not as many as at first."),
    **{
        f"character {verb}.fp": Wording("Full FP", "Fatigue Points, if not the same as HT. A machine has 0.")
        for verb in ("add", "edit")
    },
    "current_fp": Wording("FP now", "If not full."),
    "current_hp": Wording("HP now", "If not full."),
    "skills": Wording("Skills", "One a line, as in: Stealth=13", usual=True, parts=_SKILLS),
    "traits": Wording("Traits", "One a line, as in: Common Sense"),
    "character edit.drop": Wording("Remove", "Skills or traits, one a line."),
    "talent": Wording("Talent", "Its levels.", usual=True),
    "power edit.source": Wording("Source", "Such as super, psionic or divine.", usual=True),
    **{
        f"ability {verb}.{name}": wording
        for verb in ("add", "edit")
        for name, wording in {
            "power": Wording("Power", "Blank if it belongs to none.", usual=True),
            "level": Wording("Level", "If it comes in levels.", usual=True),
            "points": Wording("Points", "Its cost in character points, after modifiers.", usual=True),
            "type": Wording("Type", "Such as attack, defense or sense.", usual=True),
            "enhancements": Wording(
                "Enhancements", "Permanent ones, one a line, as in: Area Effect=2", parts=_ENHANCEMENTS
            ),
        }.items()
    },
    "limitations": Wording("Limitations", "One a line."),
    "damage": Wording("Kind of damage", "For an attack, such as burning."),
    "fp_cost": Wording("FP a use"),
    "uses": Wording("Uses a day", "If they are limited."),
    "ability edit.drop": Wording(
        "Remove", "Enhancements, limitations or switches such as passive, one a line."
    ),
    **{
        f"{verb}.note": Wording("Why", usual=True)
        for verb in ("power edit", "ability edit", "ability remove")
    },
    "length": Wording("Crippled for", 'Such as "3 days".', usual=True),
    "permanent": Wording("For good", usual=True),
    "no": Wording("The check was passed", usual=True),
    "lift": Wording("End the crippling now", usual=True),
    "link.link": Wording("The link's name"),
    "link.who": Wording("Members"),
    "remote": Wording(
        "In mental contact", "One a line, as in: Bo=one-way or Bo=two-way", usual=True, parts=_REMOTE
    ),
    "via": Wording(
        "Connected through another", "One a line. Bo=Ada means that Bo is connected through Ada.", parts=_VIA
    ),
    "without": Wording("Leave out", "Members who lend only their Talent, one a line.", parts=_WITHOUT),
    "paid_by": Wording(
        "Shares of the FP", "One a line, as in: Bo=2. The leader pays the rest.", parts=_SHARES
    ),
    "split": Wording("Share the FP", "Equally, or with a die to pick who pays."),
    "effort.percent": Wording("Percent more"),
    "enhance.percent": Wording("Worth, in percent", "All the enhancements together."),
    "enhancements": Wording(
        "Enhancements", "One a line, as in: Area Effect=1", usual=True, parts=_ENHANCEMENTS
    ),
    "allowed": Wording("Allow it anyway", "Against the rulebook's advice. The audit lists it."),
    "new": Wording("Use it as", "What to call the new ability."),
    "improvise.points": Wording(
        "Worth, in points", "What it would cost, up to the first ability's own cost."
    ),
    "how": Wording("How it is done"),
    "lasts": Wording("Lasts for one", "If not as long as the first ability does."),
}
TITLES = {
    "ability add": "Add an ability",
    "ability edit": "Edit an ability",
    "ability remove": "Remove an ability",
    "award": "Award points",
    "cripple": "Crippling check",
    "deduct": "Take points away",
    "effort": "Extra effort",
    "fatigue": "Lose FP",
    "improvise": "Use at default",
    "link": "Link powers",
    "maintain": "Maintain a stunt",
    "power add": "Add a power",
    "power edit": "Edit a power",
    "recover": "Regain FP",
    "spend": "Spend points",
    "stun": "Stunned",
    "unlink": "Leave a link",
    "use": "Use an ability",
}
