"""What a character can do with an open roll: buy off Complications, buy stunts, or close it."""

from collections.abc import Iterator

from ledger.advice import TO_FILL, Advice, Suggestion, advise, suggest
from ledger.storypath import derived, next_steps
from ledger.storypath.characters.complications import clearable, describe_consequence
from ledger.storypath.rolls.open_rolls import successes
from ledger.storypath.rolls.successes import rolls_that_can_buy_off
from ledger.storypath.state import StorypathState, capitalized
from ledger.storypath.stunts.offers import Offer, levels, offers
from projections.view import View


def choices(view: View[StorypathState], who: str) -> Iterator[Advice]:
    """Each Complication that can be bought off, each stunt with a button for each price, and then Done."""
    state = view.state
    if who not in state.sheets or not (rolls := derived.open_rolls(state.fight(who))):
        return
    yield from (advice for advice in buyoffs(view, who) if advice.suggestions)
    for lowest in offers(state, who):
        buttons = [_buy(state, who, offer) for offer in levels(state, who, lowest)]
        yield advise(lowest.stunt.means or lowest.stunt.label, *buttons)
    unspent = sum(roll.unspent for roll in rolls)
    if unspent or any(roll.facing for roll in rolls):
        yield advise(f"Close the roll, with {successes(unspent)} unspent", next_steps.done(state, who))


def reminders(view: View[StorypathState], who: str) -> Iterator[Advice]:
    """The choices in brief, for the reply to a roll or a purchase. The stunts share one line."""
    yield from buyoffs(view, who)
    if found := [f"{it.stunt.name} {lowest_price(it)}" for it in offers(view.state, who)]:
        yield Advice(
            f"{view.name(who)} has {derived.unspent(view.state.fight(who))} open: {', '.join(found)}"
        )


def buyoffs(view: View[StorypathState], who: str) -> Iterator[Advice]:
    """The Complications that an open roll could clear. Those that it can pay for come with the command."""
    state, fight = view.state, view.state.fight(who)
    for key, it in clearable(fight).items():
        if not (rolls := rolls_that_can_buy_off(fight, key)):
            continue
        stays = "stays " if it.lasting else "threatens; "
        text = f"{capitalized(key)} {it.level} {stays}{describe_consequence(it)}"
        if derived.can_act(state, who) and any(roll.unspent >= it.level for roll in rolls):
            yield advise(text, next_steps.buy_off(state, who, key, it.level))
        else:
            yield Advice(f"{text}.")


def lowest_price(offer: Offer) -> str:
    """With a plus sign if more successes would buy more."""
    return f"{offer.price}+" if offer.stunt.variable or offer.stunt.extra else str(offer.price)


def _buy(state: StorypathState, who: str, offer: Offer) -> Suggestion:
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
        label += f" ({offer.variant})"
    return suggest("stunt", **fields).labelled(label, offer.price)
