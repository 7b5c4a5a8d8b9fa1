"""Buttons, laid out in the five rows that one message holds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from cli.discord.offers import Offer

MOST_ROWS = 5
BUTTONS_IN_A_ROW = 5
MOST_CHOICES = 25

T = TypeVar("T")


class Button(NamedTuple):
    """In a list that holds several offerings, `group` says which one it belongs to."""

    label: str
    offer: Offer
    group: str = ""


class Picker(NamedTuple):
    """A list that fills a row. Picking an item is like pressing it."""

    placeholder: str
    items: Sequence[Button]


Row = Sequence[Button] | Picker


class Offering(NamedTuple):
    """A block that is a sentence, and the buttons that go with it."""

    text: str
    buttons: Sequence[Button]
    # Whether the text only names the buttons, so that it is not said again above a list that bears it.
    is_title: bool = False
    as_list: bool = False
    # What its list is called if it has no text.
    name: str = "More"

    def rows(self) -> list[Row]:
        if self.as_list:
            return [Picker(self.text or self.name, items) for items in chunks(self.buttons, MOST_CHOICES)]
        return [*chunks(self.buttons, BUTTONS_IN_A_ROW)]


def chunks(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def laid_out(offerings: Sequence[Offering]) -> tuple[list[Offering], list[Row]]:
    """The offerings and their rows. As far as there is room they are buttons, the first ones first, and else lists."""
    # Buttons stand below all the text, so two with one label could not be told apart.
    times = Counter(label for own in offerings for label in {button.label for button in own.buttons})
    wanted = [
        own._replace(as_list=True) if own.text and any(times[it.label] > 1 for it in own.buttons) else own
        for own in offerings
    ]
    drawn = wanted
    if len(_rows(wanted)) > MOST_ROWS:
        drawn = [own._replace(as_list=True) for own in wanted]
        for place, own in enumerate(wanted):
            if len(_rows(tried := [*drawn[:place], own, *drawn[place + 1 :]])) <= MOST_ROWS:
                drawn = tried
    return drawn, _rows(drawn)


def _rows(offerings: Sequence[Offering]) -> list[Row]:
    rows = [row for offering in offerings for row in offering.rows()]
    return rows if len(rows) <= MOST_ROWS else [*_joined(rows)]


def _joined(rows: Sequence[Row]) -> Iterator[Row]:
    """Neighbouring lists share one, as far as it has room. Options, which only redraw, keep to their own."""
    run: list[Picker] = []
    for row in rows:
        shares = isinstance(row, Picker) and not row.items[0].offer.redraws
        if not (isinstance(row, Picker) and shares):
            yield from (*_shared(run), row)
            run = []
        elif sum(len(picker.items) for picker in (*run, row)) > MOST_CHOICES:
            yield from _shared(run)
            run = [row]
        else:
            run.append(row)
    yield from _shared(run)


def _shared(run: Sequence[Picker]) -> Sequence[Picker]:
    if len(run) < 2:
        return run
    items = [item._replace(group=picker.placeholder) for picker in run for item in picker.items]
    return [Picker(" · ".join(picker.placeholder for picker in run), items)]
