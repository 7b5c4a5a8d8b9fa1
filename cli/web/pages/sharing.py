"""The address at which players find the page that the Judge is looking at."""

from contextlib import suppress

from cli.web.pages.addresses import Addresses, point_of
from cli.web.pages.routes import ROUTES, Address
from ledger.errors import Refusal
from projections.annual.choosing import unmarked
from projections.view import View

# The keys of an address that name a character or a pool.
_NAMING = ("name", "character")
# These pages are whole without one.
_ABOUT_ANYONE = ("log", "replay", "audit", "stats")


def players_address(judges: View, theirs: View, page: str, query: Address) -> str:
    """The nearest page that opens for them. It holds ids and numbers, since a name or a mark may be a secret."""
    to = Addresses(point_of(judges, query["at"]) if "at" in query else None)
    if page not in ROUTES:
        return to("")
    kept = {key: value for key, value in query.items() if key not in ("at", "page", "self", *_NAMING)}
    for key in query.keys() & ("start", "end"):
        del kept[key]
        with suppress(Refusal):
            kept[key] = unmarked(judges, query[key])
    for key in query.keys() & _NAMING:
        who = ""
        with suppress(Refusal):
            who = judges.then(judges.today).cast.find(query[key])
        if theirs.sees(who) or (page in ("dossier", "log") and theirs.knows(who)):
            kept[key] = who
        elif page not in _ABOUT_ANYONE:
            return to("dossier", name=who) if theirs.knows(who) else to("")
    return to(page, **kept)
