"""Fix this: the ways to mend an entry. Each is tried first, so only those that will work are offered."""

from collections.abc import Iterator
from typing import NamedTuple

from cli.application.controls.buttons import Buttons
from cli.application.controls.corrections import Correction, correction, own_correction
from cli.application.rehearsal import Trials
from ledger.advice import TO_FILL, Suggestion, suggest
from ledger.common.amending.amendments import STEPS, InTheWay, Revert
from ledger.common.amending.shares import shares_in
from ledger.common.amending.strikes import amendments_in
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.names import counted
from ledger.story.wording import wording_of
from projections.view import View

# Trying a strike decides every later entry again. Further back than this, it is tried only on request.
TRIED_AT_ONCE = 2000


class Fixes(NamedTuple):
    """`in_the_way` is why the entry cannot simply be struck, or brought back.

    If it is `untried`, the entry lies so far back that this has not been found out.
    """

    correct: Correction | None
    ways: list[Suggestion]
    in_the_way: InTheWay | None = None
    untried: bool = False


def fixes(buttons: Buttons, number: int, thorough: bool = False) -> Fixes:
    """With `thorough`, a strike is tried however old the entry is."""
    view, entry = buttons.view, buttons.view.history.entry(number)
    if hero := buttons.actor.hero:
        return Fixes(_request(buttons, number, hero), [])
    if not buttons.actor.judge:
        return Fixes(None, [])
    found = Fixes(_correction(buttons, entry), list(_of_words_and_audience(buttons, entry)))
    if not (revert := _strike_or_restore(view, entry)):
        return found
    if view.number - number > TRIED_AT_ONCE and not thorough:
        return found._replace(untried=True)
    try:
        Revert.of(revert.fields).plan(view.history)
    except InTheWay as refusal:
        together = [way for advice in refusal.advice for way in advice.suggestions if way.verb == Revert.verb]
        return found._replace(ways=together + found.ways, in_the_way=refusal)
    except Refusal:
        return found
    return found._replace(ways=[revert, *found.ways])


def _strike_or_restore(view: View, entry: Entry) -> Suggestion | None:
    number, history = entry.number, view.history
    if number == 1 or entry.verb in STEPS:
        return None
    if not (striker := history.struck_by(number)):
        return suggest("revert", entry=number).labelled("Strike")
    if (strike := history.entry(striker)).verb in STEPS:
        alone = suggest("revert", entry=number, restore=(f"{number}-{number}",))
        return None if entry.amends else alone.labelled("Bring it back")
    others = sum(len(event.numbers) for event in amendments_in(strike) if not event.stands) - 1
    along = f", with {counted(others, 'other entry', 'other entries')}" if others else ""
    return suggest("revert", entry=striker).labelled(f"Bring it back{along}")


def _correction(buttons: Buttons, entry: Entry) -> Correction | None:
    view = buttons.view
    correct = suggest("correct", entry=entry.number)
    # Of two amounts, at least one differs from what earlier corrections have made it.
    amounts = (
        amount for share in shares_in(view.history, entry)[:1] for amount in (share.was + 1, share.was - 1)
    )
    works = any(_works(buttons, correct.filled(amount=amount)) for amount in amounts if amount >= 0)
    return correction(view, entry) if works else None


def _request(buttons: Buttons, number: int, hero: str) -> Correction | None:
    """A player asks for the correction of their own hero's part."""
    correct = suggest("correct", entry=number, name=buttons.view.state.named(hero))
    return (
        own_correction(correct, buttons.view.name(hero))
        if _works(buttons, correct.filled(amount=0))
        else None
    )


def _of_words_and_audience(buttons: Buttons, entry: Entry) -> Iterator[Suggestion]:
    number, words = entry.number, wording_of(entry)[1]
    if words and _works(buttons, suggest("reword", entry=number, text=words)):
        yield suggest("reword", entry=number, text=TO_FILL).labelled("Reword")
    if number == 1 or entry.amends:
        return
    view, reveal = buttons.view, suggest("reveal", entry=number)
    whispers = (
        reveal.filled(whisper=(hero,)).labelled(f"Whisper to {view.name(hero)}")
        for hero in view.player_characters()
        if view.is_secret(entry)
    )
    hide = suggest("hide", entry=number).labelled("Make it secret")
    yield from (way for way in (reveal.labelled("Show the players"), *whispers, hide) if _works(buttons, way))


def _works(buttons: Buttons, suggestion: Suggestion) -> bool:
    return not Trials(buttons.actor, buttons.view).refusal(buttons.application.following(suggestion))
