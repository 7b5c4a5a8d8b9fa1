"""Finding entries by the words in which they are told."""

import re
from collections.abc import Iterator
from heapq import merge
from itertools import groupby

from ledger.entry import Entry
from ledger.log.read_models.finding import ALL
from ledger.log.read_models.words import WORDS, folded, marker
from ledger.names import SOMEONE
from ledger.telling import plain_sentences
from projections.view import View
from projections.wording.mentions import aliases, holds_name, names_of


class Search:
    """Every word must be found, in any order. A character is found under any name that they have had."""

    def __init__(self, view: View, text: str) -> None:
        self.view = view
        self.words = folded(text).split()
        # The redaction may put another name before the same punctuation, so candidates are found without it.
        self._pieces = re.findall(r"#?\w+", " ".join(self.words))
        renamed = aliases(view, self._pieces or self.words)
        self._renamed = {who: list(map(folded, names)) for who, names in renamed.items()}
        # To find more than the text says would give away a secret rename.
        now = view if view.history is view.today else view.then(view.today)
        self._known_renamed = {
            who: names for who, names in self._renamed.items() if not view.players or names_of(now, who)[1:]
        }

    def finds(self, entry: Entry) -> bool:
        """`entry` is one that the view has shown."""
        if not self.words:
            return True
        said = folded(" ".join([f"#{entry.number}", *plain_sentences(entry), entry.note, entry.by]))
        for who, names in self._known_renamed.items():
            if who in entry.names or any(name in said and holds_name(said, name) for name in names):
                said = " ".join([said, *names])
        return all(_has_word(said, word) for word in self.words)

    def candidates(self, upto: int | None, newest_first: bool, struck: bool) -> Iterator[Entry]:
        """Entries as the view shows them, among which are all that `finds` would take."""
        view, history = self.view, self.view.history
        # Players may read "someone" in place of any name.
        wanted = [self._signs_of(piece) for piece in self._pieces if not (view.players and piece in SOMEONE)]
        if not wanted:
            return view.entries(0, upto, newest_first=newest_first, struck=struck)
        encoded = [[sign.encode() for sign in signs] for signs in wanted]
        rows = history.read(WORDS).rows(
            ALL,
            0,
            upto,
            newest_first,
            lambda body: all(any(map(body.__contains__, signs)) for signs in encoded),
        )
        texts = ((number, " ".join(words) if view.players else words.told) for number, words in rows)
        matching = (
            number for number, text in texts if all(any(map(text.__contains__, signs)) for signs in wanted)
        )
        # A reworded entry has its words elsewhere.
        reworded = [number for number in view.reworded if number <= min(upto or view.number, view.number)]
        merged = merge(matching, sorted(reworded, reverse=newest_first), reverse=newest_first)
        numbers = (number for number, _ in groupby(merged) if struck or history.stands(number))
        return map(view.shown, history.log.numbered(numbers))

    def _signs_of(self, piece: str) -> list[str]:
        """An entry can match a piece of a word only if its stored words hold one of these."""
        signs = [piece]
        for who, names in self._renamed.items():
            if any(piece in name for name in names):
                signs += (marker(who), *(name for name in names if piece not in name))
        return signs


def _has_word(text: str, word: str) -> bool:
    """The start or part of a word will do, but #7 is not #75."""
    return bool(re.search(rf"{word}(?!\d)", text)) if re.fullmatch(r"#\d+", word) else word in text
