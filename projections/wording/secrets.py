"""Marking for the Judge what players do not know."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ledger.entry import SECRETS, Entry
from ledger.model.state import CHARACTER
from ledger.names import listed
from ledger.spans import Remark, say
from projections.document import Block, Line
from projections.lens import lens_of
from projections.view import View

SECRET = say(" ", Remark("secret"))


def with_audience(view: View, entry: Entry, text: str) -> str:
    """A line about an entry, marked if that is not for everyone."""
    secret, heroes = view.audience(entry)
    if not heroes:
        return say(text, SECRET) if secret else text
    return say(
        text, " ", Remark("whisper", f" to {'you' if view.players else listed(map(view.name, heroes))}")
    )


def noting_audience(view: View, number: int, text: str) -> str:
    """`with_audience`, by the entry's number. What players cannot read already says that it is secret."""
    if not view.known.was_ever_concealed(number) or view.conceals(number):
        return text
    return with_audience(view, view.history.entry(number), text)


def with_audiences(view: View, blocks: Iterable[Block]) -> Iterator[Block]:
    """Each line that is about an entry is marked if that is not for everyone."""
    for block in blocks:
        if isinstance(block, Line) and block.entry:
            yield block._replace(text=noting_audience(view, block.entry, block.text))
        else:
            yield block


def secret_identity(view: View, who: str) -> str:
    """That players do not know of someone, or know them by another name. Otherwise it is empty."""
    if not _has_secrets(view):
        return ""
    known, name = view.known, view.name(who)
    if not known.knows(who):
        return f"Players do not know of {name}."
    public = known.name(who, name)
    return "" if public == name else f"Players know {name} as {public}."


def secrets_on_sheet(view: View, who: str) -> Iterator[Line]:
    """What sets the Judge's sheet apart from the players'."""
    told = [secret_identity(view, who)]
    if unseen := unseen_on_sheet(view, who):
        told.append(f"Players do not see {listed(unseen)}.")
    yield from (Line(say(text, SECRET), "warn") for text in told if text)


def unseen_on_sheet(view: View, who: str) -> list[str]:
    """For the Judge, what a hero has that players do not see: names, and such as "the real name"."""
    if not (_has_secrets(view) and view.state.roster[who].sort == CHARACTER and view.known.sees(who)):
        return []
    return _unseen(view.sheet(who), view.for_players().sheet(who), lens_of(view).worded_keys)


def _has_secrets(view: View) -> bool:
    """Asked first, so that a campaign without any never loads the redaction for the Judge."""
    today = view.today
    return not view.players and bool(today.state.secrecy or today.last_tagged(SECRETS, today.number))


def _unseen(true: Mapping[str, Any], shown: Mapping[str, Any], keys: Iterable[str]) -> list[str]:
    found: list[str] = []
    for key in keys:
        ours, theirs = true.get(key), shown.get(key, ())
        if isinstance(ours, dict | list):
            found += (name for name in ours if name not in theirs)
        elif isinstance(ours, str) and ours and ours != theirs:
            found.append("the description" if key == "about" else f"the {key.replace('_', ' ')}")
    return list(dict.fromkeys(found))
