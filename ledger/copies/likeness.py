"""What makes two entries look like one: the same command, or much the same award, loss or payment."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from ledger.command import Command, params
from ledger.common.amending.shares import UNEARNED
from ledger.common.characters import CharacterJoined
from ledger.entry import Entry
from ledger.log.history import History
from ledger.model.accounts import GainStopped, LossAssessed, Transfer, account_name, owner
from ledger.names import key

WHOLE = ""
_SMALL_WORDS = frozenset(["a", "an", "and", "at", "for", "from", "in", "of", "on", "the", "to", "with"])
# Two reasons are nearly the same if they share this much of the shorter one's words, or of their letters.
_SHARED_WORDS, _SHARED_LETTERS = 2 / 3, 0.85
# In anything shorter, one letter makes another word.
_FEWEST_LETTERS = 6


class Posting(NamedTuple):
    who: str
    amount: int
    reason: str
    account: str = ""


Share = frozenset[Posting]


def as_given(command: Command) -> str:
    """The fields that its user gave, in a form that can be compared."""
    stored = command.stored()
    given = {param.name: stored[param.name] for param in params(type(command)) if param.name in stored}
    return json.dumps([command.verb, given], sort_keys=True)


def shares(entry: Entry, command: Command, id_here: Callable[[str], str] = str) -> dict[str, Share]:
    """What an entry gives or takes, and why, however it was typed: for each character if it can be cut down to them."""
    found: dict[str, list[Posting]] = defaultdict(list)
    assessed = {event.who: event.due for event in entry.events_of(LossAssessed)}
    for event in [] if entry.dice else entry.events_of(Transfer):
        if event.reason and event.cause not in (*UNEARNED, "repayment"):
            reason = " ".join(re.findall(r"\w+", key(event.reason)))
            for account, amount in event.postings():
                if who := owner(account):
                    found[id_here(who)].append(
                        Posting(id_here(who), -assessed[who], reason, event.unit)
                        if who in assessed
                        else Posting(id_here(who), amount, reason, account_name(account))
                    )
    each = {who: frozenset(postings) for who, postings in found.items()}
    named = getattr(command, "who", None)
    plain = all(
        event.explains or isinstance(event, Transfer | LossAssessed | GainStopped) for event in entry.events
    )
    if len(each) < 2 or (
        plain and named and set(named) == set(each) and not getattr(command, "split", False)
    ):
        return each
    return {WHOLE: frozenset().union(*each.values())}


def exact_marks(entry: Entry, command: Command, id_here: Callable[[str], str] = str) -> list[Hashable]:
    marks: list[Hashable] = [(as_given(command), tuple(die.face for die in entry.dice))]
    if entry.imported_row and not entry.events_of(CharacterJoined):
        marks.append((entry.imported_row, entry.verb, frozenset(map(id_here, entry.names))))
    return marks


def without_reasons(share: Share) -> Hashable:
    return frozenset(posting._replace(reason="") for posting in share)


def without_amounts(every: Iterable[Share]) -> Hashable:
    """Who gains or gives, and why."""
    return frozenset((who, amount > 0, _stems(reason)) for share in every for who, amount, reason, _ in share)


def have_like_reasons(one: Share, other: Share) -> bool:
    ours, theirs = (_stems(" ".join(posting.reason for posting in share)) for share in (one, other))
    numbers = [set(filter(str.isdecimal, stems)) for stems in (ours, theirs)]
    if all(numbers) and numbers[0] != numbers[1]:  # As in "round 1" and "round 2".
        return False
    shared = len(ours & theirs)
    if shared and shared >= _SHARED_WORDS * min(len(ours), len(theirs)):
        return True
    first, second = sorted(" ".join(sorted(stems)) for stems in (ours, theirs))
    is_long = min(len(first), len(second)) >= _FEWEST_LETTERS
    return is_long and SequenceMatcher(None, first, second).ratio() >= _SHARED_LETTERS


def _stems(reason: str) -> frozenset[str]:
    words = set(reason.split())
    return frozenset(re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", word) for word in words - _SMALL_WORDS or words)


def alike(history: History, one: Entry, other: Entry) -> bool:
    """Whether two entries of one copy record the same."""
    commands = history.command_of(one), history.command_of(other)
    same_shares = (first := shares(one, commands[0])) and first == shares(other, commands[1])
    return bool(same_shares) or exact_marks(one, commands[0])[0] == exact_marks(other, commands[1])[0]
