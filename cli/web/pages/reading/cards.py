"""The pieces that a site draws at every entry. A template would take several times as long over them."""

from collections.abc import Iterable

from markupsafe import Markup

from cli.verbs.words import date_in_words, in_words, label_of, name_of
from cli.web.pages.emblems import emblem, hue
from cli.web.pages.markup import escaped
from cli.web.pages.renderer import PageRenderer
from ledger.spans import Figure
from ledger.story.calendar import game_time
from projections.document import Block
from projections.lens import glance
from projections.sheets import role
from projections.view import ReplayStep


def banner(
    pages: PageRenderer, who: str, caption: str, blocks: Iterable[Block], own_page: bool = False
) -> Markup:
    """The card that begins a sheet."""
    inside = f"{_header(pages, who, caption, own_page)}{pages.typesetter(who).blocks(blocks)}"
    return Markup(f'<section class="card hero banner {hue(pages.view, who)}">{inside}</section>')


def party_card(pages: PageRenderer, who: str) -> Markup:
    view, own = pages.view, pages.typesetter(who)
    figures = []
    for label, value in glance(view, who).items():
        if value.text:
            meter = own.meter(value)
            kind = "gauge" if meter else "words" if len(value.text) > 7 else ""
            name = escaped(in_words(label_of(label, value)))
            figures.append(f'<div class="{kind}"><dt>{name}</dt><dd>{own.cell(value)}{meter}</dd></div>')
    inside = f"{_header(pages, who, role(view, who))}<dl>{''.join(figures)}</dl>"
    return Markup(f'<article class="card hero {hue(view, who)}">{inside}</article>')


def moment(step: ReplayStep, told: Markup) -> Markup:
    """The entry at which a replay stands, `told` as the log tells it today, and what it changed."""
    entry = step.entry
    session = "" if entry.session is None else f"<b>Session {entry.session}</b> · "
    when = escaped(f"{date_in_words(entry.day)} · Game time {in_words(game_time(step.view.state))}")
    return Markup(f'<p class="hint">{session}{when}</p>{told}{changes(step)}')


def changes(step: ReplayStep) -> Markup:
    view, items = step.view, []
    for who, gauge, *values in step.changes:
        what = escaped(f"{view.name(who)}, {name_of(gauge)}")
        moved = escaped(" → ".join(Figure(value) if isinstance(value, int) else value for value in values))
        items.append(f"<li>{emblem(view, who)}<span>{what}</span> <b>{moved}</b></li>")
    return Markup(f'<ul class="changes" aria-label="What it changed">{"".join(items)}</ul>' if items else "")


def _header(pages: PageRenderer, who: str, caption: str, own_page: bool = False) -> str:
    name, address = escaped(pages.view.name(who)), escaped(pages.to("sheet", name=who) or "#")
    title = f"<h1>{name}</h1>" if own_page else f'<h2><a href="{address}">{name}</a></h2>'
    said = f'<p class="role">{escaped(in_words(caption))}</p>'
    return f"<header>{emblem(pages.view, who)}<div>{title}{said}</div></header>"
