"""Finding entries by the words in which they are told."""

import re
from collections.abc import Iterator

from ledger.entry import OTHER_EVENTS, Entry
from ledger.log.entries import interleaved
from ledger.model.accounts import TOLD_WITH
from ledger.names import key
from ledger.telling import plain_sentences
from projections.view import View
from projections.wording.mentions import aliases, holds_name

_BACKSLASH = ord("\\")


class Search:
    """Every word must be found, in any order. A character is found under any name that they have had."""

    def __init__(self, view: View, text: str) -> None:
        self.view = view
        self.words = key(text).split()
        self._renamed = aliases(view, self.words)

    def finds(self, entry: Entry) -> bool:
        """`entry` is one that the view has shown."""
        if not self.words:
            return True
        said = " ".join([*plain_sentences(entry), entry.note, entry.by])
        for who, names in self._renamed.items():
            if who in entry.names or any(holds_name(said, name) for name in names):
                said = " ".join([said, *names])
        said = key(f"#{entry.number} {said}")
        return all(_has_word(said, word) for word in self.words)

    def candidates(self, upto: int | None, newest_first: bool, struck: bool) -> Iterator[Entry]:
        """Entries as the view shows them, among which are all that `finds` would take.

        A transfer is told in its stored text and a few fixed words, so an entry that holds nothing else is read
        only if its bytes could hold the words. Other events word themselves freely, and are always read.
        """
        view, history = self.view, self.view.history
        if not (needles := self._needles()):
            return view.entries(0, upto, newest_first=newest_first, struck=struck)
        reworded = history.state.reworded

        def could_match(number: int, raw: bytes) -> bool:
            # Any other letter may be a form of a plain one, and a reworded entry has its words elsewhere.
            if not raw.isascii() or _BACKSLASH in raw or number in reworded:
                return True
            return -1 not in map(raw.lower().find, needles)

        found = interleaved(
            history.entries(0, upto, tag=OTHER_EVENTS, newest_first=newest_first, struck=True),
            history.sifted(could_match, upto, newest_first),
            newest_first=newest_first,
        )
        return (view.shown(it) for it in found if struck or history.stands(it.number))

    def _needles(self) -> list[bytes]:
        """The runs of plain letters in the words, and the numbers of entries, that only stored text can supply."""
        if not self.words:
            return []
        added = key(" ".join([TOLD_WITH, *(name for names in self._renamed.values() for name in names)]))
        runs = re.findall(r"[a-z]+|(?<=#)[0-9]+", " ".join(self.words))
        return [run.encode() for run in runs if run not in added]


def _has_word(text: str, word: str) -> bool:
    """The start or part of a word will do, but #7 is not #75."""
    return bool(re.search(rf"{word}(?!\d)", text)) if re.fullmatch(r"#\d+", word) else word in text
