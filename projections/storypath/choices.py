"""What a character can do with an open roll: buy off Complications, buy stunts, or close it."""

from collections.abc import Iterator

from ledger.advice import TO_FILL, Advice, Suggestion, advise, suggest
from ledger.entry import Entry
from ledger.names import capitalized
from ledger.spans import Choices
from ledger.storypath import derived, next_steps
from ledger.storypath.characters.complications import clearable, describe_consequence
from ledger.storypath.rolls.open_rolls import OpenRollEvent, PoolRolled, successes
from ledger.storypath.rolls.successes import rolls_that_can_buy_off
from ledger.storypath.state import StorypathState
from ledger.storypath.stunts.offers import Offer, levels, offers
from projections.document import Cell
from projections.lens import Finder, Pending, Urgency
from projections.view import View

# The effects that an attack is made for, and those that a defense is.
_URGENT = ("damage", "scale-damage", "defend")


def open_rolls(view: View[StorypathState]) -> Iterator[Pending]:
    for who in view.in_play():
        if derived.open_rolls(view.state.fight(who)):
            yield from _choices(view, who)


def _choices(view: View[StorypathState], who: str) -> Iterator[Pending]:
    """Each Complication that can be bought off. Then damage or Defense, a way to the other stunts, and Done.

    The Judge is not asked about successes that were left over before someone else rolled.
    """
    state, rolls = view.state, derived.open_rolls(view.state.fight(who))
    yield from (Pending(who, advice) for advice in buyoffs(view, who) if advice.suggestions)
    found = list(offers(state, who))
    buttons = [
        buy(state, who, offer) for lowest in filter(is_urgent, found) for offer in levels(state, who, lowest)
    ]
    unspent, facing = sum(roll.unspent for roll in rolls), any(roll.facing for roll in rolls)
    if not (buttons or facing or unspent):
        return
    presses = bool(buttons or facing or view.players or _rolled_last(view, who))
    text = f"{view.name(who)} has {successes(unspent) if unspent else 'nothing left'} to spend"
    if buttons and any(roll.attack and not roll.wounded and not view.sees(roll.target) for roll in rolls):
        text += ". Armor may add to the price of damage"
    if not all(map(is_urgent, found)):
        buttons.append(suggest("stunt", name=state.named(who), stunt=TO_FILL).labelled("Stunts…"))
    alarm = (
        Cell(f"{view.name(who)}: {unspent} open", "warn") if unspent and derived.can_act(state, who) else None
    )
    yield Pending(who, advise(text, *buttons, next_steps.done(state, who)), alarm, offered=presses)


def is_urgent(offer: Offer) -> bool:
    return offer.stunt.effect in _URGENT


def _rolled_last(view: View[StorypathState], who: str) -> bool:
    rolls = ((roll.entry, it) for it in view.in_play() for roll in derived.open_rolls(view.state.fight(it)))
    return max(rolls, default=(0, who))[1] == who


def spenders(entry: Entry) -> list[str]:
    """Those who rolled or spent successes in an entry."""
    events = (event for event in entry.events if isinstance(event, PoolRolled | OpenRollEvent))
    return list(dict.fromkeys(event.who for event in events))


def hints(view: View[StorypathState], who: str) -> Iterator[Advice]:
    """The choices in brief, for the reply to a roll or a purchase."""
    yield from buyoffs(view, who)
    if found := ", ".join(f"{offer.stunt.name} {lowest_price(offer)}" for offer in offers(view.state, who)):
        yield Advice(Choices(f"{view.name(who)} has {derived.unspent(view.state.fight(who))} open: {found}"))


def buyoffs(view: View[StorypathState], who: str) -> Iterator[Advice]:
    """The Complications that an open roll could clear. Those that it can pay for come with the command."""
    state, fight = view.state, view.state.fight(who)
    for key, held in clearable(fight).items():
        if not (rolls := rolls_that_can_buy_off(fight, key)):
            continue
        stays = "stays " if held.lasting else "threatens; "
        text = f"{capitalized(key)} {held.level} {stays}{describe_consequence(held)}"
        if derived.can_act(state, who) and any(roll.unspent >= held.level for roll in rolls):
            yield advise(text, next_steps.buy_off(state, who, key, held.level))
        else:
            yield Advice(f"{text}.")


def lowest_price(offer: Offer) -> str:
    """With a plus sign if more successes would buy more."""
    return f"{offer.price}+" if offer.stunt.variable or offer.stunt.extra else str(offer.price)


def buy(state: StorypathState, who: str, offer: Offer) -> Suggestion:
    stunt = offer.stunt
    fields: dict[str, object] = {"name": state.named(who), "stunt": stunt.name}
    if offer.number is not None:
        fields["number"] = offer.number
    if offer.missing:
        fields[offer.missing] = TO_FILL
    if stunt.narrated:
        fields["note"] = TO_FILL
    label = stunt.label
    if stunt.variable and offer.number:
        label += f" {offer.number}"
    if offer.variant:
        label += f", {offer.variant.replace('-', ' ')}"
    return suggest("stunt", **fields).labelled(label, offer.price)


PENDING: dict[Finder, Urgency] = {open_rolls: Urgency.OPEN}
