"""Which of the words and names on a hero's sheet a reader knows.

One is known if the reader was told of the entry that wrote it, or of a use of it since.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import filterfalse, islice
from typing import TypeVar

from ledger.entry import Entry
from ledger.event import Event
from ledger.features import BOND, DROPS, USES, WRITES, used_tag, written_tag
from ledger.log.read_models.finding import TAGS
from ledger.names import created_in
from projections.redaction.knowledge import Knowledge

T = TypeVar("T")
# The features that go by the name of a field, as people call them.
TEXTS = {"real_name": "real name", "about": "description"}
# Kinds that only keep count, and have no name for people.
UNNAMED = ("failure", BOND)


class KnownFeatures:
    """Those of one sheet, now or `at` an entry. Each is looked up by itself, so the log's length does not matter."""

    def __init__(self, known: Knowledge, who: str, at: int | None = None) -> None:
        self.known = known
        self.who = who
        self.at = known.history.number if at is None else at
        self._began_in_public = not known.was_ever_concealed(created_in(who))

    def knows(self, kind: str, name: str) -> bool:
        return self._wording(kind, name) is not False

    def knows_wholly(self, kind: str, name: str) -> bool:
        """Whether it is known as it stands, with no secret rewording."""
        return self._wording(kind, name) is True

    def before_secrets(self, kind: str, name: str) -> Event | None:
        """If a known feature was reworded in secret, the event whose words the reader still has."""
        wording = self._wording(kind, name)
        return wording if isinstance(wording, Event) else None

    def among(self, kind: str, rows: Mapping[str, T]) -> dict[str, T]:
        return {name: row for name, row in rows.items() if self.knows(kind, name)}

    def disclosures(self, writings: Iterable[int]) -> Iterator[int]:
        """For each thing that one of these entries wrote in secret, its next public use and its next public writing."""
        history, known = self.known.history, self.known
        index = history.read(TAGS)
        for secret in filter(known.is_not_for_them, writings):
            features = (feature for event in history.entry(secret).events for feature in event.features())
            for kind, name in {(kind, name) for act, kind, name in features if act == WRITES}:
                for tag in (used_tag(self.who, kind, name), written_tag(self.who, kind, name)):
                    later = (number for number, _ in index.rows(tag, secret))
                    yield from islice(filterfalse(known.conceals, later), 1)

    def _wording(self, kind: str, name: str) -> Event | bool:
        """True if it is known as it stands, False if it is unknown, or else the last event that is known of it."""
        tag = written_tag(self.who, kind, name)
        if self._began_in_public and not self.known.has_secrets(tag):
            return True
        is_latest = True
        for number, act, event in self._writings(kind, name):
            if act == DROPS:
                break
            if not self.known.conceals(number) or self._is_used(kind, name, number):
                return is_latest or event
            is_latest = False
        return is_latest

    def _writings(self, kind: str, name: str) -> Iterator[tuple[int, str, Event]]:
        """The events that wrote or dropped it, the latest first."""
        history = self.known.history
        for number in self._standing(written_tag(self.who, kind, name), 0, created_in(self.who)):
            for event in reversed(history.entry(number).events):
                for act, *feature in event.features():
                    if act in (WRITES, DROPS) and feature == [kind, name] and event.involves()[0] == self.who:
                        yield number, act, event

    def _is_used(self, kind: str, name: str, since: int) -> bool:
        return not all(map(self.known.conceals, self._standing(used_tag(self.who, kind, name), since)))

    def _standing(self, tag: str, after: int, *earliest: int) -> Iterator[int]:
        """The entries with a tag, the latest first, and then any that are `earliest`."""
        history, upto = self.known.history, min(self.at, self.known.history.number)
        while (upto := self.known.today.last_tagged(tag, upto)) > after:
            if history.struck_by(upto) is None:
                yield upto
            upto -= 1
        yield from (number for number in earliest if number <= history.number)


def disclosed_features(entry: Entry, known: Knowledge) -> list[str]:
    """The secrets on heroes' sheets that the next entry writes over or uses, such as "Bo's Flight"."""
    found = []
    for event in entry.events:
        for act, kind, name in event.features():
            who = event.involves()[0]
            is_shown = act in (WRITES, USES) and kind not in UNNAMED and known.sees(who)
            if is_shown and not KnownFeatures(known, who).knows_wholly(kind, name):
                owner = known.name(who, known.history.state.name_of(who))
                found.append(f"{owner}'s {TEXTS.get(name, name)}")
    return list(dict.fromkeys(found))


def unknown_features(entry: Entry, known: Knowledge, told: bool) -> dict[int, set[str]]:
    """By the place of each event, the names on heroes' sheets that it would give away.

    What an entry writes or uses is known by that to whoever is `told` of the entry.
    """
    named = [
        (place, event.involves()[0], feature)
        for place, event in enumerate(entry.events)
        for feature in event.features()
    ]
    if not named:
        return {}
    shown = {(who, kind, name) for _, who, (act, kind, name) in named if told and act in (WRITES, USES)}
    unknown: dict[int, set[str]] = {}
    for place, who, (act, kind, name) in named:
        if (who, kind, name) in shown or (known.hides(who) and kind != BOND):
            continue
        if act == WRITES or not KnownFeatures(known, who, entry.number - 1).knows(kind, name):
            unknown.setdefault(place, set()).add(name)
    return unknown
