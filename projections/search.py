"""Finding entries by the words in which they are told."""

import re

from ledger.entry import Entry
from ledger.names import key
from projections.mentions import holds_name, names_of
from projections.narration import sentences
from projections.view import View


class Search:
    """Every word must be found, in any order. A character is found under any name that they have had."""

    def __init__(self, view: View, text: str) -> None:
        self.view = view
        self.words = key(text).split()
        renamed = view.known.renames() if self.words else ()
        self._renamed = {who: names_of(view, who) for who in renamed if view.knows(who)}

    def finds(self, entry: Entry) -> bool:
        """`entry` is one that the view has shown."""
        if not self.words:
            return True
        said = " ".join([*(line.text for line in sentences(entry)), entry.note, entry.by])
        for who, names in self._renamed.items():
            if who in entry.names or any(holds_name(said, name) for name in names):
                said = " ".join([said, *names])
        said = key(f"#{entry.number} {said}")
        return all(_has_word(said, word) for word in self.words)


def _has_word(text: str, word: str) -> bool:
    """The start or part of a word will do, but #7 is not #75."""
    return bool(re.search(rf"{word}(?!\d)", text)) if re.fullmatch(r"#\d+", word) else word in text
