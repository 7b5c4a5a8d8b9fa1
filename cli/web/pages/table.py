"""The front page: the fight in order, everyone's card, and what can be done at the table."""

import pickle
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from cli.application.controls.menus import named_menu, other_keys
from cli.application.controls.presses import Press
from cli.application.controls.table import NEW_HERO, table_keys
from cli.common.counters import is_counter_menu
from cli.verbs.controls import CHARACTER_MENU, Place
from cli.web.pages.menus import menu_html
from cli.web.pages.renderer import Page, PageRenderer
from ledger.story.calendar import game_time
from projections.document import Cell, advice_line
from projections.lens import glance, lens_of
from projections.pending import latest_drafts
from projections.sheets import session_json
from projections.wording.secrets import secret_identity

LATEST = 12
# Drafts stand above the heroes, whom more would push off a phone's screen.
DRAFTS = 2


class Figure(NamedTuple):
    """A column of a card. `press` opens its own menu, if it has one."""

    label: str
    cell: Cell
    press: str = ""


def table_page(pages: PageRenderer) -> Page:
    view, buttons = pages.view, pages.to.buttons
    lineup = pages.controls.lineup(view)
    runs = lineup.runs if lineup else ()
    fighting = {place.who for _, places in runs for place in places}
    rest = [who for who in view.in_play() if who not in fighting]
    hero = buttons.actor.hero if buttons else None
    idle = {who: Place(who, pages.controls.notes(view, who)) for who in rest}
    own_place = next((it for _, places in runs for it in places if it.who == hero), idle.get(hero or ""))
    body = pages.render(
        "table/front",
        session=session_json(view),
        clock=game_time(view.state),
        hero=hero,
        own_card=_card(pages, own_place or Place(hero), "own") if hero else "",
        own_menu=pages.part("own menu", _own_menu) if hero else "",
        own_more=other_keys(buttons, hero) if buttons and hero else [],
        lineup=lineup,
        runs=[(title, [_card(pages, place) for place in places]) for title, places in runs],
        party=[_card(pages, idle[who]) for who in rest if who != hero and not view.state.roster[who].npc],
        others=[_card(pages, idle[who]) for who in rest if view.state.roster[who].npc],
        empty=not view.player_characters(),
        fight_keys=buttons.keys(lineup.buttons) if buttons and lineup else [],
        table_keys=pages.part("table keys", _table_keys) if buttons and not hero else "",
        first_hero=buttons.keys([NEW_HERO]) if buttons else [],
        drafts=pages.set.blocks(map(advice_line, latest_drafts(view, DRAFTS))) if buttons else "",
        table=pages.set.cards(lens_of(view).table_page(view)),
    )
    entries = list(
        islice((entry for entry in view.entries(newest_first=True) if not entry.is_answer), LATEST)
    )
    readings = list(islice(pages.controls.readings(view, entries[0]), 1))
    latest = pages.render("table/latest", latest=pages.told(entries, fixing=True), readings=readings)
    return Page("The table", "", body, latest, desk=True)


def _own_menu(pages: PageRenderer) -> Markup:
    buttons = pages.to.buttons
    assert buttons
    return menu_html(buttons, named_menu(buttons, Press(menu=CHARACTER_MENU, who=buttons.actor.hero or "")))


def _table_keys(pages: PageRenderer) -> Markup:
    assert pages.to.buttons
    return pages.render("table/toolbar", offered=table_keys(pages.to.buttons))


def _card(pages: PageRenderer, place: Place, region: str = "card") -> Markup:
    secret = secret_identity(pages.view, place.who)
    renamed = bool(secret) and pages.view.known.knows(place.who)
    # Pickled, because sentences with the same text are equal whatever their spans.
    key = (region, pickle.dumps(place), secret, renamed)
    return pages.part(key, lambda pages: _drawn_card(pages, place, region, secret, renamed))


def _drawn_card(pages: PageRenderer, place: Place, region: str, secret: str, renamed: bool) -> Markup:
    view, buttons, who = pages.view, pages.to.buttons, place.who
    seen = view.sees(who)
    is_control = bool(buttons and (buttons.actor.judge or who == buttons.actor.hero))
    gauges = buttons.controls.gauges if buttons and is_control else {}
    cells = glance(view, who) if seen else {}
    if is_control:
        gauges = {**gauges, **{label: it.path for label, it in cells.items() if is_counter_menu(it.path)}}
    figures = [
        Figure(label, cell, Press(menu=gauges[label], who=who).encoded() if label in gauges else "")
        for label, cell in cells.items()
        if cell.text
    ]
    return pages.render(
        "table/card",
        id=f"{region}-{who}",
        who=who,
        place=place,
        seen=seen,
        npc=view.state.roster[who].npc,
        player=view.state.roster[who].player if seen else "",
        secret=secret,
        renamed=renamed,
        figures=figures,
        press=Press(menu=CHARACTER_MENU, who=who).encoded() if is_control else "",
        # A tap anywhere on a control opens it, so its figures are no links. The sheet has those.
        own=pages.typesetter(None if is_control else who),
    )
