"""The stunts that an open roll can afford, as buttons with their prices."""

from collections.abc import Iterator

from cli.verbs.controls import Button, Group, Menu
from ledger.advice import TO_FILL, Suggestion, retry, suggest
from ledger.names import capitalized
from ledger.storypath import derived, next_steps
from ledger.storypath.characters.complications import clearable
from ledger.storypath.rolls.open_rolls import successes
from ledger.storypath.state import StorypathState
from ledger.storypath.stunts.offers import Offer, levels, offers
from ledger.storypath.stunts.table import stunt_table
from projections.storypath.choices import buy, is_urgent
from projections.view import View

# By effect: each variant that the lowest offer does not cover, in words.
VARIANTS = {
    "disarm": {"throw": "Throw it away", "knock": "Knock it away", "grab": "Take it"},
    "sunder": {"armor": "Their armor"},
    "measure": {"interpretation": "For an interpretation", "q-and-a": "For an answer to a question"},
}
# These help the buyer, unless an ally is named.
FOR_AN_ALLY = ("feint", "enhance")


def shortlist(view: View[StorypathState], who: str) -> Iterator[Button]:
    """One button for each stunt that the dock does not hold. It asks how much if there are several ways."""
    state = view.state
    for lowest in sorted(offers(state, who), key=lambda offer: offer.stunt.narrated):
        if is_urgent(lowest):
            continue
        ways = [button for group in _ways(state, who, lowest) for button in group.buttons]
        if len(ways) == 1:
            yield ways[0]
        else:
            yield Button(_asking_how(state, who, lowest).labelled(f"{lowest.stunt.label}…", lowest.price))


def every_stunt(view: View[StorypathState], who: str) -> Menu:
    """Each with what it does and a button for each level."""
    state, groups = view.state, []
    for lowest in sorted(offers(state, who), key=lambda offer: (not is_urgent(offer), offer.stunt.narrated)):
        plain, *others = _ways(state, who, lowest)
        buttons = list(plain.buttons)
        if others:
            buttons.append(Button(_asking_how(state, who, lowest).labelled("Other ways…")))
        groups.append(Group(plain.title, buttons))
    left = successes(derived.unspent(state.fight(who)))
    return Menu(f"{left} to spend", [*groups, Group("", [Button(next_steps.done(state, who))])])


def one_stunt(view: View[StorypathState], who: str, name: str) -> Menu | None:
    lowest = next((offer for offer in offers(view.state, who) if offer.stunt.name == name), None)
    return lowest and Menu(lowest.stunt.label, list(_ways(view.state, who, lowest)))


def targets(view: View[StorypathState], who: str, name: str) -> Menu | None:
    """Allies for a stunt that helps, and for any other the opposite side first."""
    state, stunt = view.state, stunt_table(view.state.rules).get(name)
    if stunt is None:
        return None
    others = [other for other in state.in_play() if other != who and derived.can_act(state, other)]
    allies = [ally for ally in others if state.roster[ally].npc == state.roster[who].npc]
    helps = stunt.effect in FOR_AN_ALLY
    offered = allies if helps else sorted(others, key=lambda other: other in allies)
    buttons = [Button(retry(target=state.named(other)).labelled(view.name(other))) for other in offered]
    return Menu(f"{stunt.label} {'for' if helps else 'on'} whom?", [Group("", buttons)])


def _asking_how(state: StorypathState, who: str, offer: Offer) -> Suggestion:
    return suggest("stunt", name=state.named(who), stunt=offer.stunt.name, number=TO_FILL)


def _meaning(found: list[Offer]) -> str:
    """The stunt's line from the table, which calls the level N, and the levels on offer."""
    stunt, lowest, highest = found[0].stunt, found[0].number or 1, found[-1].number or 1
    span = f"{lowest} to {highest}" if highest > lowest else str(lowest)
    return f"{stunt.means} (level N is {span})" if stunt.variable else stunt.means


def _ways(state: StorypathState, who: str, lowest: Offer) -> Iterator[Group]:
    """The stunt as it is at each level, then each variant, then for an ally."""
    effect, plain = lowest.stunt.effect, levels(state, who, lowest)
    yield Group(_meaning(plain), [Button(buy(state, who, offer)) for offer in plain])
    variants = VARIANTS.get(effect, {})
    if effect == "resolve":
        variants = {key: capitalized(key) for key in list(clearable(state.fight(who)))[1:]}
    elif effect == "sunder" and lowest.roll.target and derived.is_unseen(state, lowest.roll.target):
        variants = {}  # Whether the foe has armor is a secret. Plain Sunder takes it if they hold no weapon.
    for variant, title in variants.items():
        if variant != lowest.variant and (found := levels(state, who, lowest, variant)):
            yield Group(title, [Button(buy(state, who, offer).filled(variant=variant)) for offer in found])
    if effect in FOR_AN_ALLY:
        gifts = [buy(state, who, offer) for offer in plain]
        for_ally = [gift.labelled(f"{gift.label} for an ally", gift.price) for gift in gifts]
        yield Group("For an ally", [Button(gift.filled(target=TO_FILL)) for gift in for_ally])
