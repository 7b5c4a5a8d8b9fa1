"""What the table should not forget: an open roll, someone dying, a stunt nearly mastered."""

from collections.abc import Iterator

from ledger.entry import Entry
from ledger.faserip.health.dying import turns_left
from ledger.faserip.rolls.feats import offers
from ledger.faserip.rolls.stunts import StuntEvent
from ledger.faserip.state import DEAD, DYING, Faserip
from ledger.names import counted
from projections.view import View


def reminders(view: View[Faserip], entry: Entry) -> Iterator[str]:
    state = view.state
    for who in filter(view.sees, state.undecided):
        prices = ", ".join(f"{color} costs {price}" for color, price in offers(state, who).items())
        if not view.players or who in entry.names:
            yield f"{state.name_of(who)} must `pay` or `pass`" + (f": {prices}" if prices else "")
    if state.undecided and entry.verb == "wait":
        yield "The clock stopped at this roll. Once it is settled, `wait` out any time that is left"
    # An import of thousands must not look at every sheet for each of them.
    for who in state.heroes if entry.batch is None else ():
        hero = state.heroes[who]
        if (
            DYING in (hero.body.condition, hero.mind.condition)
            and hero.body.condition != DEAD
            and view.sees(who)
        ):
            yield _dying(state, who, mental=hero.body.condition != DYING)
    for who, name in dict.fromkeys((it.who, it.stunt) for it in entry.events if isinstance(it, StuntEvent)):
        if state.heroes[who].stunts[name].successes == state.number("stunts.mastery") - 1:
            yield f'"{name}" is one success from mastery'


def _dying(state: Faserip, who: str, mental: bool) -> str:
    left = counted(turns_left(state, who, mental), "turn")
    prices = (
        f"`aid` is free; `hold` costs {state.number('karma.hold')}, `rally` {state.number('karma.rally')}"
    )
    if mental:
        return f"{state.name_of(who)} is fading: {left} left. With --mental, {prices}"
    return f"{state.name_of(who)} is dying: {left} left. {prices}"
