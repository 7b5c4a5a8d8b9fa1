"""The read model of words: each entry as it is told, in the form in which a search compares."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ledger.common.clock import TimePassed
from ledger.entry import Entry
from ledger.event import Event, Hidden
from ledger.log.read_models.finding import ALL
from ledger.log.read_models.model import ReadModel, Run
from ledger.names import ids_among, key
from ledger.telling import plain_sentences

# The accents of Latin, Greek and Cyrillic. In other scripts a mark makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f]")
# Unicode does not take these apart.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"})


def folded(text: str) -> str:
    """Without letter case or accents, so that "zoe" finds Zoë."""
    if (text := key(text)).isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


class Words(NamedTuple):
    """`told` is the Judge's text, with a `marker` for everyone concerned.

    `veiled` has all else that players might read. What they do read changes with what they know.
    """

    told: str
    veiled: str


def marker(who: str) -> str:
    return f"{who};"


def _words(run: Run[Words]) -> Iterator[tuple[str, int, Words]]:
    for entry in run.entries:
        concerned = map(marker, {**entry.names, **dict.fromkeys(ids_among(entry.command.values()))})
        told = folded(
            " ".join([f"#{entry.number}", *plain_sentences(entry), entry.note, entry.by, *concerned])
        )
        veiled = (word for word in folded(" ".join(_retellings(entry))).split() if word not in told)
        yield ALL, entry.number, Words(told, " ".join(dict.fromkeys(veiled)))


def _retellings(entry: Entry) -> Iterator[str]:
    """What its events might be redacted to, told together and each by itself."""
    forms = [form for event in entry.events for form in _redactions(event)]
    # The stretches of a wait are joined where players see no cause for a pause.
    waits = [event for event in entry.events if isinstance(event, TimePassed)]
    if len(waits) > 1:
        ends = list(accumulate((wait.seconds for wait in waits), initial=0))
        spans = {
            (ends[last] - start, wait.turn) for last, wait in enumerate(waits, 1) for start in ends[:last]
        }
        forms += (TimePassed(seconds=seconds, turn=turn) for seconds, turn in sorted(spans))
    if len(entry.events) > 1:
        forms += entry.events
        yield from plain_sentences(entry._replace(events=tuple(forms)))
    names = entry.names_then
    for form in forms:
        told = form.tell(names)
        yield from [told] if isinstance(told, str) else told


def _redactions(event: Event) -> list[Event]:
    """The event without its cause or reason, or without the sheets of nobody, of everyone, or of either party."""
    forms = [form for form in (event.without_cause(), event.without_reason()) if form and form is not event]
    if type(event).without_sheets is Event.without_sheets:
        return forms  # It is shown whole or not at all.
    parties = event.involves()
    hidings: list[Hidden] = [lambda _: False, lambda _: True]
    if len(parties) > 1:
        hidings += [lambda who: who == parties[0], lambda who: who != parties[0]]
    for form in (event, *forms):
        for hidden in hidings:
            if (shown := form.without_sheets(hidden)) is not None and shown is not form:
                forms.append(shown)
    return forms


WORDS: ReadModel[Words] = ReadModel("words", Words, _words, costly=True)
