"""What a secret identity keeps from everyone but the Judge and that hero's player (C3)."""

from itertools import islice
from typing import cast

from ledger.common.story import CheckPassed
from ledger.entry import Entry
from ledger.event import Event
from ledger.faserip.characters.equipment import Described
from ledger.faserip.characters.sheet import SheetWritten
from ledger.faserip.identity import IdentitySet, identity_tag
from ledger.faserip.state import Faserip
from ledger.names import key
from ledger.story.requests import RequestApproved
from projections.redaction.knowledge import Knowledge

# The keys of a sheet, which are also the fields of the commands that write them.
REAL_NAME, CIVILIAN_POPULARITY = "real_name", "civilian_popularity"
_TELLING_VERBS = ("character add", "character edit", "approve", "check")
_UNSAID = "a change to the sheet"


def masked_keys(who: str, known: Knowledge) -> tuple[str, ...]:
    """What this reader never sees of a hero. A name that is secret today is so at every earlier point too."""
    if who == known.hero:
        return ()
    tag = identity_tag(who)
    has_secrets = known.has_secrets(tag)
    for history in (known.history, known.today):
        hero = cast(Faserip, history.state).heroes.get(who)
        if hero and hero.civilian_popularity is not None:
            return REAL_NAME, CIVILIAN_POPULARITY
        # The mask may have come off in secret.
        if has_secrets and any(map(known.withholds, islice(history.entries(tag=tag, newest_first=True), 1))):
            return REAL_NAME, CIVILIAN_POPULARITY
    return (CIVILIAN_POPULARITY,)


def with_masks_on(entry: Entry, known: Knowledge) -> Entry:
    if entry.verb not in _TELLING_VERBS:
        return entry
    masked = {who: masked_keys(who, known) for who in entry.names}
    for event in entry.events_of(IdentitySet):  # It may be struck, or only rehearsed.
        if event.kept and event.who != known.hero:
            masked[event.who] = (REAL_NAME, CIVILIAN_POPULARITY)
    keys = {name for names in masked.values() for name in names}
    command = {field: value for field, value in entry.command.items() if field not in keys}
    is_asked = not keys.isdisjoint(command.get("asked", ()))
    if is_asked:
        command["words"] = _UNSAID
    if entry.verb == "check":
        command["values"] = list(_without_claims(command["values"], keys))
    events = (_masked(event, keys, is_asked) for event in entry.events)
    return entry._replace(command=command, events=tuple(filter(None, events)))


def _masked(event: Event, keys: set[str], is_asked: bool) -> Event | None:
    match event:
        case SheetWritten() if REAL_NAME in keys:
            return event.model_copy(update={REAL_NAME: ""})
        case Described() if REAL_NAME in keys:
            return None if event.about is None else event.model_copy(update={REAL_NAME: None})
        case IdentitySet() if CIVILIAN_POPULARITY in keys:
            return event.model_copy(update={"popularity": None})
        case RequestApproved() if is_asked:
            return event.model_copy(update={"words": _UNSAID})
        case CheckPassed():
            claims = _without_claims(event.values, keys)
            return event.model_copy(update={"values": claims}) if claims else None
    return event


def _without_claims(claims: tuple[str, ...], keys: set[str]) -> tuple[str, ...]:
    return tuple(claim for claim in claims if key(claim.partition("=")[0]) not in keys)
