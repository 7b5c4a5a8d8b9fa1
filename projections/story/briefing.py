"""The Judge's "previously on": where the story stands before an evening begins."""

from collections.abc import Iterator
from typing import TypedDict

from ledger.advice import Advice
from ledger.spans import say
from projections.document import Block, Heading, Lazy, Line, Report, advice_line, section
from projections.lens import Urgency, lens_of
from projections.pending import latest_drafts, waiting
from projections.story.dossier import contacts_of_heroes
from projections.story.recap import RecapJson, evening, story_lines
from projections.story.requests import RequestJson, request_lines, waiting_requests
from projections.story.sightings import SightingJson, last_seen
from projections.story.threads import ThreadJson, read_threads, thread_lines
from projections.view import View
from projections.wording.secrets import SECRET, secret_identity, with_audiences

MOST_FOES = 12


class HurtJson(TypedDict):
    name: str
    text: str


class FoeJson(TypedDict):
    name: str
    condition: str
    last_seen: SightingJson | None


class BriefingJson(TypedDict):
    """`foes` holds the newest who are at large, and `more_foes` counts the earlier NPCs who may be."""

    last_session: RecapJson | None
    game_time: str
    hurt: list[HurtJson]
    threads: list[ThreadJson]
    foes: list[FoeJson]
    more_foes: int
    near_mastery: list[str]
    requests: list[RequestJson]
    pending: list[str]


def briefing(view: View) -> Report[BriefingJson]:
    """Unlike a recap, it holds whatever secrets its reader may see."""
    lens, state = lens_of(view), view.state
    ended = (session.number for session in reversed(view.sessions) if session.number != state.open_session)
    session = next(ended, None)
    foes, more_foes = _at_large(view)
    unsettled = [
        *(pending.advice for pending in waiting(view, Urgency.HOLDS, Urgency.OWED)),
        *latest_drafts(view),
    ]
    data: BriefingJson = {
        "last_session": None if session is None else evening(view.whole, session).data,
        "game_time": view.game_time(view.number),
        "hurt": [
            {"name": view.name(who), "text": text}
            for who in view.player_characters()
            if (text := lens.hurt(view, who))
        ],
        "threads": read_threads(view, state.threads),
        "foes": [
            {
                "name": view.name(who),
                "condition": lens.hurt(view, who) if view.sees(who) else "",
                "last_seen": last_seen(view, who),
            }
            for who in foes
        ],
        "more_foes": more_foes,
        "near_mastery": [text for who in view.player_characters() for text in lens.near_mastery(view, who)],
        "requests": waiting_requests(view),
        "pending": [advice.text for advice in unsettled],
    }
    return Report(data, Lazy(_page, view, data, foes, unsettled))


def _at_large(view: View) -> tuple[list[str], int]:
    """The newest foes who are up and have no whereabouts, less minions, and how many were not looked at.

    An NPC is a friend if they last fought beside the heroes, or have taken no side and are a hero's contact.
    """
    lens, roster, contacts = lens_of(view), view.state.roster, contacts_of_heroes(view)
    npcs = (who for who in view.state.in_play() if roster[who].npc and not roster[who].minion)
    left = [who for who in npcs if not roster[who].whereabouts and lens.is_up(view, who)]
    foes: list[str] = []
    while left and len(foes) < MOST_FOES:
        is_ally = lens.last_side(view, who := left.pop())
        if not (who in contacts if is_ally is None else is_ally):
            foes.insert(0, who)
    return foes, len(left)


def _page(view: View, data: BriefingJson, at_large: list[str], unsettled: list[Advice]) -> Iterator[Block]:
    if last := data["last_session"]:
        title = f', "{last["title"]}"' if last["title"] else ""
        yield Heading(f"Previously: session {last['session']}{title}, {last['date']}".removesuffix(", "))
        yield from with_audiences(view.whole, story_lines(last) or [Line("Nothing was written down.", "dim")])
    else:
        yield Heading("No session has been played yet")
    yield Line(f"Game time is now {data['game_time']}.", "dim")
    foes = [
        _foe_line(foe, bool(secret_identity(view, who)))
        for who, foe in zip(at_large, data["foes"], strict=True)
    ]
    if data["more_foes"]:
        foes.append(Line(f"And {data['more_foes']:,} more, added earlier.", "dim"))
    sections = {
        "Still hurt": [Line(f"{hero['name']}: {hero['text']}", "warn") for hero in data["hurt"]],
        "Threads and promises": [line for thread in data["threads"] for line in thread_lines(view, thread)],
        "At large": foes,
        "Near mastery": [Line(text) for text in data["near_mastery"]],
        "Still to settle": [advice_line(advice) for advice in unsettled],
        "Waiting for the Judge": [line for it in data["requests"] for line in request_lines(view, it)],
    }
    for heading, lines in sections.items():
        yield from section(heading, lines)


def _foe_line(foe: FoeJson, secret: bool) -> Line:
    text = f"{foe['name']} ({foe['condition']})" if foe["condition"] else foe["name"]
    if (seen := foe["last_seen"]) and seen["session"] is not None:
        text += f", last seen in session {seen['session']}"
    return Line(say(text, SECRET) if secret else text)
