"""Rolling against an attribute or a skill, perhaps with an ability in use."""

from operator import itemgetter
from typing import Annotated

from ledger.advice import TO_FILL, advise, retry
from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Event
from ledger.grammar import Label, NameArg, Signed, Wording, arg, opt
from ledger.gurps.characters.abilities import require_working
from ledger.gurps.characters.fatigue import require_awake
from ledger.gurps.rolls import Attempt, Mod
from ledger.gurps.state import ROLLED_ATTRIBUTES, GurpsDecision
from ledger.gurps.stunts.tasks import LinkOpt, lead
from ledger.gurps.stunts.uses import find_ability
from ledger.names import Names, listed, pick, same
from ledger.spans import FieldName, say

# Resistance rolls, which even an unconscious character makes.
RESISTING = ("HT", "Will")
LONG_NAMES = {"Strength": "ST", "Dexterity": "DX", "Intelligence": "IQ", "Health": "HT", "Perception": "Per"}


class FumbleShared(Event):
    """What a plain roll's critical failure does is the GM's to say."""

    kind = "fumble_shared"
    tone = "bad"
    parties = ("link", "members")

    link: str
    members: tuple[str, ...]

    def tell(self, names: Names) -> str:
        everyone = listed(names[who] for who in self.members)
        return f'The critical failure falls on each of "{names[self.link]}": {everyone}'


class Roll(Command):
    """Roll 3d6 against an attribute or a skill. The leader of a link rolls with the group's Talent."""

    verb = "roll"
    section = "Rolls"
    example = "roll Ada DX --mod -2 --dice 3,4,2"
    player_options = ("ability", "mod")

    name: NameArg
    trait: Annotated[Label, arg("TRAIT", refers="trait"), Wording("Attribute or skill")]
    ability: Annotated[
        Label, opt("The ability in use. One at default is at -2.", "ABILITY", refers="ability")
    ] = ""
    hit: Annotated[
        Signed | None,
        opt(
            "The penalty to hit. For an ability at default, it takes the place of the usual -2 if worse.", "N"
        ),
        Wording("Penalty to hit"),
    ] = None
    mod: Mod = 0
    link: LinkOpt = ""

    def decide(self, decision: GurpsDecision) -> None:
        state, who, sheet = decision.state, self.name, decision.state.sheets[self.name]
        scores = {name: sheet.attributes[name] for name in ROLLED_ATTRIBUTES} | sheet.skills
        long_name = None if same(self.trait, scores) else same(self.trait, LONG_NAMES)
        what = f"attribute or skill of {decision.name(who)}'s"
        trait = LONG_NAMES[long_name] if long_name else pick(self.trait, scores, what)
        if self.ability or trait not in RESISTING:
            require_awake(state, who)
        purpose = f"{trait} roll"
        hit, talent, mod = ("to hit", -abs(self.hit or 0)), 0, self.mod
        together = None
        if self.link and not self.ability:
            raise Refusal(
                "A link lends its Talent only to a roll with an ability.",
                advise(
                    "Name the ability, or roll alone",
                    retry(ability=TO_FILL).labelled("Choose an ability"),
                    retry(link=None).labelled("Roll alone"),
                ),
                field="link",
            )
        if self.ability:
            name, first, stunt = find_ability(state, who, self.ability)
            require_working(state, who, first)
            purpose += f" with {name}"
            own = sheet.talent(sheet.abilities[first].power)
            talent = own if state.rules["roll.adds_talent"] else 0
            if self.link:
                # A skill on the sheet may include the leader's own Talent, but never what the others lend.
                together = lead(decision, self.link, who, first)
                talent += together.talent - own
            if stunt and name != first:
                if self.hit is None and stunt.how == "target" and mod < 0:
                    # For a precise shot, the penalty that the GM calls out is the one to hit.
                    hit, mod = ("to hit", mod), 0
                hit = min(("unfamiliar", -state.number("improvise.unfamiliar")), hit, key=itemgetter(1))
        attempt = Attempt(who, purpose, trait, scores[trait], [hit, ("Talent", talent), ("situation", mod)])
        attempt.require_a_chance(decision, say("It cannot be tried without a better ", FieldName("mod"), "."))
        attempt.quote(decision, fp=0)
        if attempt.roll(decision).fumbled and together:
            decision.emit(FumbleShared(link=self.link, members=together.members))
