"""The players' state. It begins empty, so a field that nobody has thought about is not shown."""

from dataclasses import replace

from ledger.model.accounts import owner
from ledger.model.state import Listing, State
from ledger.model.story import Thread
from ledger.names import key
from ledger.story.wording import latest_wording, wording_of
from projections.redaction.careers import public_career
from projections.redaction.game import secrecy_of
from projections.redaction.knowledge import SOMEONE, Knowledge
from projections.redaction.tables import redacted


def players_state(known: Knowledge) -> State:
    state, system = known.history.state, known.history.system
    public: State = system.state_type()
    public.name, public.rules, public.clock = state.name, state.rules, state.clock
    public.secrecy, public.retired_clock = state.secrecy, state.retired_clock
    if session := state.session:
        public.session = replace(session, title=session.title and known.session_title(session.number))
    public.played, public.redated = state.played, state.redated
    public.roster = redacted(
        state.roster, known.knows, lambda who: _listing(known, who), lambda: Listing(SOMEONE, npc=True)
    )
    public.ids = _ids(known, public)
    public.books = redacted(state.books, lambda account: bool((who := owner(account)) and known.sees(who)))
    public.owed = redacted(state.owed, known.sees)
    public.marks = redacted(state.marks, lambda name: not known.conceals(state.marks[name]))
    public.threads = {entry: _thread(entry, known) for entry in state.threads if not known.conceals(entry)}
    public.requests = {entry: who for entry, who in state.requests.items() if not known.conceals(entry)}
    public.careers = redacted(state.careers, known.sees, lambda who: public_career(known, who))
    secrecy_of(system.name).share(state, public, known)
    return public


def _listing(known: Knowledge, who: str) -> Listing:
    listing = known.history.state.roster[who]
    name = known.name(who, listing.name)
    return (
        replace(listing, name=name) if known.sees(who) else replace(listing, name=name, npc=True, player="")
    )


def _thread(number: int, known: Knowledge) -> Thread:
    """It has its last public title, and only such promises as players know of."""
    history = known.history
    thread = history.state.threads[number]
    title = thread.title
    if later := history.state.reworded.get(number):
        public = (history.entry(it) for it in later if not known.conceals(it))
        title = latest_wording(public) or wording_of(history.entry(number))[1]
    return replace(thread, title=title, promise=tuple(filter(known.knows, thread.promise)))


def _ids(known: Knowledge, public: State) -> dict[str, str]:
    """Everyone answers to their public name, and not to a secret one."""
    state = known.history.state
    ids = redacted(
        state.ids, lambda name: known.knows(who := state.ids[name]) and key(public.name_of(who)) == name
    )
    for who, renames in known.renames().items():
        if any(known.conceals(number) for number, _ in renames) and who in public.roster:
            ids.setdefault(key(public.name_of(who)), who)
    return ids
