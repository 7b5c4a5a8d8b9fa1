"""What the editing verbs of every game open on."""

from cli.verbs.present import Among, Holdings, Present, held
from ledger.common.sessions import attendance
from ledger.story.wording import wording_of
from projections.view import View


def casting(view: View, who: str) -> Holdings:
    """The part of `character edit` that every game has."""
    listing = view.state.roster[who]
    return {
        "npc": held(listing.npc, pc=True),
        "pc": Among(),
        "player": held(listing.player),
        "about": held(listing.about, about=""),
        "whereabouts": held(listing.whereabouts, whereabouts=""),
    }


def without_stats(view: View, verb: str, who: str) -> Holdings:
    """What a form opens on for someone whose sheet cannot be shown. That is nothing, unless they have none."""
    if view.players or not view.state.is_person(who):
        return {}
    if verb == "character edit":
        return casting(view, who)
    return PRESENT[verb].of(view, who) if verb in PRESENT else {}


def _session(view: View, number: int) -> Holdings:
    session = view.session(number)
    there = [who for who in attendance(view.history, number) if view.knows(who)]
    away = [who for who in view.player_characters() if who not in there]
    return {
        "title": held(session.title),
        "date": held(session.date),
        "present": Among(tuple((who, view.name(who)) for who in away)),
        "absent": Among(tuple((who, view.name(who)) for who in there)),
    }


PRESENT = {
    "character rename": Present(("old",), lambda view, who: {"new": held(view.name(who))}),
    "reword": Present(("entry",), lambda view, number: {"text": held(wording_of(view.entry(number))[1])}),
    "session edit": Present(("number",), _session),
}
