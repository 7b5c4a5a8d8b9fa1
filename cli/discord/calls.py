"""Whom the table is waiting for. It is read from a reader's own view, so a call tells that reader no secret."""

from collections.abc import Mapping
from typing import NamedTuple

from cli.discord.messages import Message, mention
from ledger.entry import Entry
from projections.lens import Pending, Urgency
from projections.pending import AT_THE_TABLE, waiting
from projections.turns import NEW_TURN, next_heroes
from projections.view import View


class Call(NamedTuple):
    """`what` tells one of a hero's calls from another."""

    hero: str
    what: str


_MOVE = "move"
# Of a long backlog, so many of the latest entries are looked through for a new turn.
_MOST_READ = 50


def decisions(view: View) -> dict[Call, Pending]:
    """What the heroes have to settle. What is merely open calls once, however its words change."""
    heroes = view.player_characters()
    return {
        Call(pending.who, "" if urgency is Urgency.OPEN else pending.advice.text): pending
        for urgency in AT_THE_TABLE
        for pending in waiting(view, urgency)
        if pending.who in heroes and pending.advice.suggestions and not pending.entries
    }


def begun(view: View, after: int, upto: int) -> set[Call]:
    """The decisions that a run of entries left waiting."""
    return decisions(_at(view, upto)).keys() - decisions(_at(view, after)).keys()


def _at(view: View, number: int) -> View:
    return view if number == view.number else view.as_recorded(number)


def is_their_own(view: View, entry: Entry, hero: str) -> bool:
    """Whether the hero's player recorded it, who then needs no telling."""
    listing = view.history.state.roster[hero]
    return entry.by == (listing.player or listing.name)


class Caller:
    """For one run of posts, taken newest first. `members` are by hero, and only they are ever mentioned."""

    def __init__(self, view: View, members: Mapping[str, int]) -> None:
        self._view = view
        self._members = members
        current = [*(Call(hero, _MOVE) for hero in next_heroes(view)), *decisions(view)]
        self._unmade = [call for call in current if call.hero in members]

    def calling(self, message: Message, after: int, upto: int) -> Message:
        """The post of these entries, with a mention of those for whom they began a wait that still lasts."""
        if not self._unmade:
            return message
        new, last = self._new(after, upto), self._view.entry(upto)
        made = [call for call in self._unmade if call in new]
        self._unmade = [call for call in self._unmade if call not in new]
        leads: dict[int, str] = {}
        for hero, what in made:
            if not is_their_own(self._view, last, hero):
                leads[self._members[hero]] = "Next to move:" if what == _MOVE else "Waiting for:"
        for lead in dict.fromkeys(leads.values()):
            members = [member for member in leads if leads[member] == lead]
            message = message.calling(" ".join([lead, *map(mention, members)]), *members)
        return message

    def _new(self, after: int, upto: int) -> set[Call]:
        view = self._view
        verbs = {entry.verb for entry in view.entries(max(after, upto - _MOST_READ), upto)}
        earlier, movers = set(next_heroes(_at(view, after))), set(next_heroes(_at(view, upto)))
        # Someone who joins or comes round while their side is on the move does not begin its move again.
        has_passed = earlier.isdisjoint(movers) and (earlier or "initiative" in verbs)
        moves = movers if has_passed or verbs.intersection(NEW_TURN) else ()
        return {*(Call(hero, _MOVE) for hero in moves), *begun(view, after, upto)}
