"""Finding a character in the Judge's own words, under any name that they have had."""

import re
from collections.abc import Sequence

from ledger.common.characters import CharacterRenamed
from ledger.entry import Entry, events_in
from ledger.log.read_models.words import folded
from ledger.names import created_in, key
from ledger.story.notes import PROSE, Prose, word_tags
from ledger.story.wording import Reworded
from projections.view import View

# A letter or digit, but none of the scripts from U+2E80 up, which put no spaces between words.
_LETTER = r"[^\W\u2e80-\U0003ffff]"


def names_of(view: View, who: str) -> list[str]:
    """Every name under which this reader has known a character, the present one first."""
    names = [view.name(who)]
    for number, _, old, _ in reversed(view.known.renames(who, view.history.state.name_of(who))):
        if number <= view.number and view.history.stands(number) and not view.conceals(number):
            names.append(view.known.name(who, old, number - 1) if view.players else old)
    return list(dict.fromkeys(names))


def aliases(view: View, words: Sequence[str]) -> dict[str, list[str]]:
    """The `names_of` each renamed character in one of whose names this reader could find one of the words."""

    def hold_a_word(*names: str) -> bool:
        return any(word in folded(name) for word in words for name in names)

    renames = view.today.entries(tag=f"kind:{CharacterRenamed.kind}", struck=True) if words else ()
    events = (event for _, event in events_in(renames, CharacterRenamed))
    renamed = dict.fromkeys(event.who for event in events if hold_a_word(event.old, event.new))
    names = {who: names_of(view, who) for who in renamed if view.knows(who)}
    return {who: borne for who, borne in names.items() if hold_a_word(*borne)}


def holds_name(text: str, name: str) -> bool:
    """Whether the whole name stands in the text as words of its own."""
    return bool(re.search(rf"(?<!{_LETTER}){re.escape(key(name))}(?!{_LETTER})", key(text)))


def mentioning(view: View, who: str, after: int = 0, struck: bool = False) -> list[Entry]:
    """The notes and threads that hold a name of the character's, in order, from those after an entry."""
    found: dict[int, Entry] = {}
    for name in names_of(view, who):
        # Once someone else has joined under a name, later notes mean them.
        holder = view.resolver.exactly(name) or who
        until = created_in(holder) if created_in(holder) > created_in(who) else None
        tag = max(word_tags(name), key=len, default=PROSE)
        for stored in view.history.entries(after, until, tag=tag, struck=struck):
            number = next((event.entry for event in stored.events_of(Reworded)), stored.number)
            entry = view.shown(stored) if number == stored.number else view.entry(number)
            prose = [] if entry.is_answer else entry.events_of(Prose)
            if any(holds_name(event.prose(), name) for event in prose):
                found[number] = entry
    return [found[number] for number in sorted(found) if struck or view.history.stands(number)]
