"""The pinned message: the party and the fight, in the players' view. However large the cast, it is one message."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cli.common.foes import families
from cli.discord.messages import ROOM, Message, lines_of, one_message, shortened
from cli.verbs.controls import Lineup, Place
from ledger.names import counted
from projections.document import Block, Cell, Heading, Line, Table, without_suggestions
from projections.exports.chat import length
from projections.lens import lens_of
from projections.sheets import lazy_status, side_by_side
from projections.turns import order_in_words
from projections.view import View

# So many foes with names of their own keep their place, however large the party.
LEADERS = 3
LONGEST_NAME, SHORT_NAME, LONGEST_LINE = 60, 20, 200
# What is kept longest comes first.
_FRAME, _LEADERS, _HEROES, _FOES, _REST = range(5)


class _Item(NamedTuple):
    rank: int
    whole: Block
    brief: Block


def summary(view: View, lineup: Lineup | None) -> Message:
    """In full if that fits, or else in brief, or else with as much as fits of what matters most."""
    items = list(_items(view, lineup))
    if sum(_size(item.whole) for item in items) <= ROOM:
        return one_message(item.whole for item in items)
    room, kept = ROOM - _size(_more(len(items))), set()
    for place in sorted(range(len(items)), key=lambda place: items[place].rank):
        if (room := room - _size(items[place].brief)) < 0:
            break
        kept.add(place)
    blocks = [item.brief for place, item in enumerate(items) if place in kept]
    return one_message(blocks if len(kept) == len(items) else [*blocks, _more(len(items) - len(kept))])


def _items(view: View, lineup: Lineup | None) -> Iterator[_Item]:
    yield from (_item(_FRAME, block) for block in islice(lazy_status(view).blocks, 2))
    places = {place.who: place for _, run in (lineup.runs if lineup else ()) for place in run}
    for who in view.in_play():
        yield _hero(view, who, places.pop(who, Place(who)))
    if lineup:
        yield _item(_FRAME, Heading(lineup.title))
        yield from _foes(view, list(places.values()))
        yield _item(_FOES, Line(order_in_words(view)))
    for block in without_suggestions(lens_of(view).table_page(view)):
        if isinstance(block, Table):
            yield from (_item(_REST, block._replace(rows=[row])) for row in _with_names(block))
        elif not (isinstance(block, Line) and block.text.startswith("Initiative: ")):
            yield _item(_REST, block)


def _hero(view: View, who: str, place: Place) -> _Item:
    name = shortened(view.name(who), LONGEST_NAME) + " (absent)" * view.state.roster[who].absent
    headers, [row] = side_by_side(view, {who: Cell(name)})
    notes = shortened(", ".join(note.text for note in place.notes), LONGEST_LINE)
    whole = Table(["Name", *headers, ""], [[*row, notes]])
    figures = " ".join(cell.text for cell in lens_of(view).figures(view, who))
    return _Item(_HEROES, whole, _row(shortened(name, SHORT_NAME), shortened(figures, LONGEST_NAME)))


def _foes(view: View, places: Sequence[Place]) -> Iterator[_Item]:
    """Each who stands alone, those who are up first, and then each group as a count."""
    by_id = {place.who: place for place in places}

    def weight(family: tuple[str, list[str]]) -> tuple[bool, ...]:
        first, *others = family[1]
        return bool(others), view.state.roster[first].minion, by_id[first].down

    for count, (name, members) in enumerate(sorted(families(view, by_id).items(), key=weight)):
        if len(members) > 1:
            standing = brief = f"{sum(not by_id[who].down for who in members)} of {len(members)} up"
        else:
            name, place = view.name(members[0]), by_id[members[0]]
            standing, brief = ", ".join(note.text for note in place.notes), "down" if place.down else "up"
        whole = _row(shortened(name, LONGEST_NAME), shortened(standing, LONGEST_LINE))
        yield _Item(_LEADERS if count < LEADERS else _FOES, whole, _row(shortened(name, SHORT_NAME), brief))


def _with_names(table: Table) -> Iterator[Sequence[str | Cell]]:
    """A table leaves out a name that the row above has, and that row may be left out here."""
    name: str | Cell = ""
    for first, *others in table.rows:
        yield [name := first or name, *others]


def _row(name: str, words: str) -> Table:
    return Table(["Name", ""], [[name, words]])


def _item(rank: int, block: Block) -> _Item:
    if isinstance(block, Line | Heading):
        block = block._replace(text=shortened(block.text, LONGEST_LINE))
    return _Item(rank, block, block)


def _more(count: int) -> Line:
    return Line(f"There is no room for {counted(count, 'more line')}. /report has them.")


def _size(block: Block) -> int:
    return sum(length(line) + 1 for line in lines_of(block))
