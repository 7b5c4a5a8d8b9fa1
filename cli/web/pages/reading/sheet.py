"""A character's or a pool's own page."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from cli.common.sheets import bring_back
from cli.verbs.controls import CHARACTER_MENU, Button, Opens
from cli.web.pages.reading.accounts import account_panel
from cli.web.pages.reading.cards import banner
from cli.web.pages.reading.story import goal_card
from cli.web.pages.renderer import Page, PageRenderer, untitled
from ledger.common.career import has_career, lifetime, unit_of
from ledger.model.state import CHARACTER
from projections.document import Block, Facts, Heading, Line, Table, cell
from projections.lens import lens_of
from projections.sheets import said_of
from projections.view import View
from projections.wording.career import counter_facts
from projections.wording.secrets import secrets_on_sheet


def sheet_page(pages: PageRenderer, who: str) -> Page:
    character = pages.view.state.roster[who].sort == CHARACTER
    body, rest = sheet_body(pages, who), account_panel(pages, who)
    if character:
        rest += game_panels(pages, who)
    return Page(pages.view.name(who), "" if character else "pools", body, rest, desk=character)


def sheet_body(pages: PageRenderer, who: str) -> Markup:
    view, own = pages.view, pages.typesetter(who)
    character = view.state.roster[who].sort == CHARACTER
    hero = has_career(view.state, who)
    acting = [Button(Opens(CHARACTER_MENU, who, "Roll or act"))] if who in view.in_play() else []
    return pages.render(
        "reading/sheet",
        who=who,
        character=character,
        own=own,
        act=pages.offer(*acting, *bring_back(view, who)),
        history=character and pages.controls.history,
        panels=sheet_panels(pages, who, own_page=True),
        ladders=list(pages.controls.ladders(view, who)) if character else [],
        career=lifetime(view.system, view.state, who) if hero else None,
        goal=goal_card(pages, who, named=False) if hero else "",
        unit=unit_of(view.system),
    )


def game_panels(pages: PageRenderer, who: str) -> Markup:
    """What the game shows of a character beside the sheet, such as prices and stunts."""
    return pages.typesetter(who).cards(_without_name(pages.controls.panels(pages.view, who)))


def sheet_parts(view: View, who: str) -> tuple[str, list[list[Block]]]:
    """The caption under the name, and the blocks of the banner and of each titled card."""
    blocks = list(lens_of(view).page(view, who))
    role = blocks[0].brief if blocks and isinstance(blocks[0], Heading) else ""
    blocks = untitled(blocks)[1]
    if not role and blocks and isinstance(blocks[0], Line) and blocks[0].tone == "dim":
        role, blocks = blocks[0].text, blocks[1:]
    return role, _grouped(blocks) if view.state.roster[who].sort == CHARACTER else [blocks]


def sheet_panels(pages: PageRenderer, who: str, own_page: bool = False) -> list[Markup]:
    role, (top, *rest) = sheet_parts(pages.view, who)
    top += [Facts(said)] if (said := said_of(pages.view, who)) else []
    top += counter_facts(pages.view, who)
    top += secrets_on_sheet(pages.view, who)
    return [banner(pages, who, role, top, own_page), *map(pages.typesetter(who).card, rest)]


def history_page(pages: PageRenderer, who: str) -> Page:
    name, history = pages.view.name(who), pages.controls.history
    blocks = history(pages.view, who) if history else [Line("The log has it all.")]
    return pages.report(f"{name}: history", "", _without_name(blocks), who)


def things(view: View) -> list[str]:
    """The pools, links or whatever else a game names besides its characters."""
    return [who for sort in view.system.sorts if sort != CHARACTER for who in view.listed(sort)]


def pools_page(pages: PageRenderer) -> Page:
    panels = [panel for who in things(pages.view) for panel in sheet_panels(pages, who)]
    body = pages.render("reading/pools", title=pages.controls.things, panels=panels)
    return Page(pages.controls.things, "pools", body)


def _grouped(blocks: Iterable[Block]) -> list[list[Block]]:
    """What goes in the banner, and then each titled part. Vital figures and warnings go in the banner."""
    parts: list[list[Block]] = [[]]
    for block in blocks:
        just_titled = len(parts) > 1 and len(parts[-1]) == 1
        if isinstance(block, Heading):
            parts.append([block])
        elif just_titled:
            parts[-1].append(block)
        elif isinstance(block, Table):
            parts.append([Heading(block.title or block.headers[0]), block])
        elif isinstance(block, Line):
            parts[0 if block.tone == "warn" else -1].append(block)
        elif len(parts) == 1 or (isinstance(block, Facts) and any(cell(it).path for _, it in block.pairs)):
            parts[0].append(block)
        else:
            parts.append([Heading("Details"), block])
    return parts


def _without_name(blocks: Iterable[Block]) -> Iterator[Block]:
    """On someone's own page, a heading need not say whose it is."""
    return (Heading(block.brief or block.text) if isinstance(block, Heading) else block for block in blocks)
