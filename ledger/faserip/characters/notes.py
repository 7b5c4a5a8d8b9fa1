"""Notes on powers, talents and gear (E8)."""

from collections.abc import Iterable, Mapping

from ledger.common.lists import NOTE
from ledger.event import Personal
from ledger.faserip.characters.items import read_item
from ledger.faserip.characters.sheet import features_of
from ledger.faserip.state import Faserip
from ledger.features import USES, WRITES, Feature
from ledger.model.decision import Decision
from ledger.names import Names, key, same

# The sorts that take a note, each with the kind of feature that it is.
NOTED = {"power": "trait", "talent": "talent", "gear": "trait"}


class FeatureNoted(Personal):
    """An empty `text` takes the note off."""

    kind = "feature_noted"

    sort: str
    name: str
    text: str = ""

    def features(self) -> list[Feature]:
        return [Feature(USES, NOTED[self.sort], self.name), Feature(WRITES, note_on(self.sort), self.name)]

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].notes.setdefault(self.sort, {})[self.name] = self.text

    def tell(self, names: Names) -> str:
        what = f"{names[self.who]}'s {self.name}"
        return f"Note on {what}: {self.text}" if self.text else f"{what} no longer has a note"


def note_on(sort: str) -> str:
    """The kind of feature that such a note is. It can be secret while its item is known."""
    return f"{sort} note"


def write_notes(
    decision: Decision[Faserip],
    who: str,
    items: Mapping[str, Iterable[str]],
    copied: Mapping[str, Mapping[str, str]] = {},
) -> None:
    """Gives a sheet the notes of a `copied` one, and those that follow these typed `items`, which it has by now."""
    state, hero = decision.state, decision.state.heroes[who]
    for sort in NOTED if state.rules["sheets.details"] else ():
        notes, on_sheet = dict(copied.get(sort, {})), features_of(hero)[sort]
        for text in items[sort]:
            head, details = read_item(state, sort, text)
            name = same(head, on_sheet) or same(head.rpartition("=")[0], on_sheet)
            if name and NOTE in details:
                notes[name] = "" if key(details[NOTE]) == "none" else details[NOTE]
        for name, note in notes.items():
            if note != hero.note(sort, name):
                decision.emit(FeatureNoted(who=who, sort=sort, name=name, text=note))
