"""The campaign's memory: the briefing, threads, the cast and their dossiers, standings, goals and requests."""

from collections.abc import Iterator
from functools import partial
from textwrap import shorten

from markupsafe import Markup

from cli.common.sheets import bring_back, retire
from cli.verbs.controls import Button
from cli.verbs.reports.story import Standings
from cli.web.pages.reading.annual import spans
from cli.web.pages.renderer import Page, PageRenderer, untitled
from ledger.advice import TO_FILL, suggest
from ledger.common.career import goal, rate
from ledger.model.state import CHARACTER, PERSON
from ledger.names import key
from ledger.spans import Remark, joined
from projections.document import Facts, Heading
from projections.pending import pending_report
from projections.sheets import role
from projections.story.briefing import briefing
from projections.story.dossier import dossier
from projections.story.requests import requests
from projections.story.standings import level
from projections.story.threads import CLOSED, ThreadJson, closings, grouped, threads
from projections.verdicts import verdicts
from projections.view import View
from projections.wording.secrets import secret_identity

CAST_PAGE = 60
LONGEST_CAPTION = 80


def briefing_page(pages: PageRenderer) -> Page:
    view = pages.view
    report = briefing(view)
    heading, blocks = untitled(report.blocks)
    if last := report.data["last_session"]:
        evening = f"“{last['title']}”" if last["title"] else f"session {last['session']}"
        heading = f"Previously, in {evening}"
    start = suggest("session start", title=TO_FILL).labelled("Start the next session")
    body = pages.render(
        "reading/briefing",
        last=last,
        cards=pages.set.cards([Heading(heading), *blocks]),
        start=pages.offer(start) if view.state.open_session is None else "",
    )
    return Page("Briefing", "sessions", body)


def threads_page(pages: PageRenderer, closed: bool) -> Page:
    groups = grouped(threads(pages.view, closed).data["threads"])
    groups.get(CLOSED, []).reverse()
    body = pages.render(
        "reading/threads",
        groups={title: [_thread(pages, thread) for thread in group] for title, group in groups.items()},
        closed=closed,
        opening=pages.offer(
            suggest("thread open", title=TO_FILL).labelled("New thread"),
            suggest("thread open", title=TO_FILL, promise=TO_FILL, due=TO_FILL).labelled("New promise"),
        ),
    )
    return Page("Threads", "sessions", body)


def cast_page(pages: PageRenderer, skipped: int = 0) -> Page:
    """Everyone with a dossier. Those without stats, and those who have left, come newest first, a page at a time."""
    view, roster = pages.view, pages.view.state.roster
    everyone = cast_of(pages)
    gone = [who for who in reversed(everyone) if roster[who].retired][skipped:]
    people = [who for who in reversed(everyone) if roster[who].sort == PERSON and not roster[who].retired]
    more = pages.to.live and max(len(gone), len(people := people[skipped:])) > CAST_PAGE
    here = [] if skipped else [who for who in everyone if not roster[who].is_offstage]
    groups = {
        "Heroes": [who for who in here if not roster[who].npc],
        "Friends and foes": [who for who in here if roster[who].npc],
        "People and places": people[:CAST_PAGE] if more else people,
        "Retired": gone[:CAST_PAGE] if more else gone,
    }
    body = pages.render(
        "reading/cast",
        groups={
            title: [(who, _caption(view, who)) for who in group] for title, group in groups.items() if group
        },
        adding=pages.offer(suggest("character add", name=TO_FILL, no_stats=True).labelled("Add someone")),
        older=pages.to("cast", skip=skipped + CAST_PAGE) if more else "",
        newer=pages.to("cast") if skipped else "",
    )
    return Page("Cast", "sessions", body)


def _caption(view: View, who: str) -> str:
    listing = view.state.roster[who]
    about = shorten(listing.about or "", LONGEST_CAPTION, placeholder="…") if listing.sort == PERSON else ""
    return joined(" · ", filter(None, (about or role(view, who), listing.whereabouts, _secret(view, who))))


def _secret(view: View, who: str) -> str:
    return Remark("secret") if secret_identity(view, who) else ""


def cast_of(pages: PageRenderer) -> list[str]:
    """The characters whom the reader knows of, less minions."""
    listings = pages.view.state.roster.items()
    return [who for who, it in listings if it.sort in (CHARACTER, PERSON) and not it.minion]


def dossier_page(pages: PageRenderer, name: str) -> Page:
    view = pages.view
    who = view.cast.find(name, CHARACTER)
    report, named = dossier(view, who), view.state.named(who)
    body = pages.render(
        "reading/dossier",
        who=who,
        dossier=report.data,
        cards=pages.set.cards(block for block in untitled(report.blocks)[1] if not isinstance(block, Facts)),
        adding=pages.offer(
            suggest("note", text=TO_FILL, about=named).labelled("Add a note"),
            suggest("thread open", title=TO_FILL, about=named).labelled("New thread"),
            *_upkeep(view, who),
        ),
    )
    return Page(f"{view.name(who)}: dossier", "sessions", body)


def _upkeep(view: View, who: str) -> Iterator[Button]:
    """What the Judge does about an NPC, or someone without stats, between fights."""
    listing, named = view.state.roster[who], view.state.named(who)
    if view.players or not listing.npc:
        return
    edit = partial(suggest, "character edit", name=named)
    if listing.whereabouts:
        yield Button(edit(whereabouts="").labelled("Clear whereabouts"))
    elif listing.sort == CHARACTER:
        yield Button(edit(whereabouts="jailed").labelled("Jailed"))
    label = "Edit, or give stats" if listing.sort == PERSON else "Whereabouts…"
    yield Button(edit(whereabouts=TO_FILL).labelled(label), form=True)
    if listing.sort == PERSON:
        yield Button(suggest("character rename", old=named).labelled("Rename"), form=True)
        yield from bring_back(view, who) or [retire(named)]


def standings_page(pages: PageRenderer, asked: Standings) -> Page:
    view = pages.view
    data, ids = asked.read(view).data, (view.whole if asked.is_span else view).state.ids
    body = pages.render(
        "reading/standings",
        standings=data,
        ids={hero["name"]: ids[key(hero["name"])] for hero in data["heroes"]},
        level=level(data),
        spans=spans(pages, "standings", asked.choice()),
        rate=rate,
        banks=bool(view.system.savings),
    )
    return Page("Standings", "sessions", body)


def goals_page(pages: PageRenderer) -> Page:
    cards = [goal_card(pages, who) for who in pages.view.player_characters()]
    return Page("Goals", "sessions", pages.render("reading/goals", cards=cards))


def goal_card(pages: PageRenderer, who: str, named: bool = True) -> Markup:
    view = pages.view
    aim, hero = goal(view.system, view.state, who), view.state.named(who)
    offered = [suggest("goal", name=hero, what=TO_FILL).labelled("New goal" if aim else "Set a goal")]
    if aim:
        offered.append(
            suggest("goal", name=hero, drop=True).labelled("Clear" if aim["reached"] else "Give up")
        )
    buttons = Markup() if view.state.roster[who].retired else pages.offer(*offered)
    if not (named or aim or buttons):
        return Markup()
    prospect = aim["text"].removeprefix(f"{aim['what']}: ") if aim else ""
    return pages.render("reading/goal", who=who, named=named, goal=aim, outlook=prospect, buttons=buttons)


def requests_page(pages: PageRenderer) -> Page:
    data = requests(pages.view).data
    waiting = [
        (request, pages.offer(*verdicts(pages.view, request["entry"], request["price"])))
        for request in data["requests"]
    ]
    return Page(
        "Requests", "sessions", pages.render("reading/requests", waiting=waiting, answered=data["answered"])
    )


def pending_page(pages: PageRenderer, every: bool) -> Page:
    blocks = pages.set.blocks(pending_report(pages.view, every).blocks)
    return Page("To settle", "sessions", pages.render("reading/pending", blocks=blocks))


def _thread(pages: PageRenderer, thread: ThreadJson) -> Markup:
    note = suggest("thread note", title=thread["title"], text=TO_FILL).labelled("Add a note")
    buttons = pages.offer(*closings(thread), note) if thread["open"] else ""
    return pages.render("reading/thread", thread=thread, buttons=buttons)
