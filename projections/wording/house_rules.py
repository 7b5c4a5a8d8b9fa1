"""A change of the rules: as its keys for a terminal, and as the table's sentences for everyone else."""

from collections.abc import Sequence
from functools import cache, partial

from ledger.common.founding import HouseRuleMade
from ledger.entry import Entry
from ledger.spans import Shorthand, joined, say
from projections.document import Line
from projections.view import View


def with_sentences(view: View, entry: Entry, lines: Sequence[Line]) -> list[Line]:
    """The lines of its settings take a sentence each. The last takes any more, and those left over are left out."""
    places = [place for place, line in enumerate(lines) if isinstance(line.event, HouseRuleMade)]
    said = cache(partial(_said, view, entry))

    def words(index: int, text: str) -> str:
        return (
            joined(" ", said()[index : None if index == len(places) - 1 else index + 1]) if said() else text
        )

    worded = list(lines)
    for index, place in enumerate(places):
        text = lines[place].text
        worded[place] = lines[place]._replace(text=Shorthand(text, partial(words, index, text)))
    return worded


def in_sentences(view: View, entry: Entry, text: str, brief: bool = False) -> str:
    """`text` tells a change of the rules in one line. If it is `brief`, the words give only the first sentence."""

    def words() -> str:
        said = _said(view, entry) or [text]
        return say(said[0], f" And {len(said) - 1} more.") if brief and said[1:] else joined(" ", said)

    return Shorthand(text, words)


def _said(view: View, entry: Entry) -> list[str]:
    from projections.house_rules.changes import said_of

    return said_of(view, entry)
