"""Reports as HTML. Every text passes through `escaped` or a template, which escape it.

Tags are joined as plain strings and marked safe once, since `Markup.format` took most of an export's time.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from cli.verbs.controls import Button
from cli.verbs.text import escape_controls
from cli.verbs.words import date_in_words, in_words, label_of, name_of, span_in_words
from cli.web.manual.topics import help_address
from cli.web.pages.addresses import Addresses
from cli.web.pages.emblems import emblem, hue, icon
from ledger import progress
from ledger.advice import Suggestion
from ledger.spans import CastLink, EntryLink, Figure, Remark, Result, Span, spans_of
from projections.document import Block, Cell, Facts, Heading, Line, Table, Verbatim, cell

COLORS = ("white", "green", "yellow", "red")
NOTHING = Markup()
# A table cell this long is prose, and may wrap.
PROSE = 18
# A table that needs at least this many letters across has this class, which stacks it where it does not fit.
WIDTHS = {62: "needs-wide", 45: "needs-middling", 30: "needs-narrow"}


@cache
def assets() -> dict[str, bytes]:
    return {it.name: it.read_bytes() for it in files("cli.web").joinpath("static").iterdir() if it.is_file()}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("cli.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_printable,
    )
    templates.globals["edition"] = hashlib.sha256(b"".join(assets().values())).hexdigest()[:8]
    templates.globals.update(emblem=emblem, hue=hue, icon=icon, label_of=label_of, help_address=help_address)
    templates.filters["grouped"] = "{:,}".format
    templates.filters["date"] = date_in_words
    templates.filters["named"] = name_of
    return templates


def render(template: str, **values: Any) -> Markup:
    progress.give_way()
    return Markup(_template(template).render(values))


@cache
def _template(name: str) -> Template:
    template = _templates().get_template(f"{name}.html")
    # Every rendering copies the globals, which is slow while they are a ChainMap.
    template.globals = dict(template.globals)
    return template


def _printable(value: object) -> object:
    """What a template prints. A sentence is put in words, and only a `Typesetter` adds links and badges to it."""
    if isinstance(value, Span):
        value = in_words(value)
    return escape_controls(value) if type(value) is str else value


class Typesetter:
    """`who` is the one whose numbers these are, so that each can link to its `why`.

    For a reader without buttons, advice that leads up to a command is left out.
    """

    def __init__(self, to: Addresses, who: str | None = None) -> None:
        self.to = to
        self.who = who

    def cards(self, blocks: Iterable[Block]) -> Markup:
        """A card for each heading."""
        groups: list[list[Block]] = []
        for block in blocks:
            if isinstance(block, Heading) or not groups:
                groups.append([])
            groups[-1].append(block)
        return Markup("".join(map(self.card, groups)))

    def card(self, blocks: Iterable[Block]) -> Markup:
        inside = self.blocks(blocks)
        return Markup(f'<section class="card">{inside}</section>' if inside else "")

    def blocks(self, blocks: Iterable[Block]) -> Markup:
        runs: list[list[Any]] = []
        for block in blocks:
            follows_entry = runs and isinstance(runs[-1][0], Line) and runs[-1][0].entry
            if follows_entry and isinstance(block, Line) and block.indented:
                runs[-1].append(block)
            else:
                runs.append([block])
        return Markup(
            "".join(self.entry(run) if getattr(run[0], "entry", 0) else self._block(run[0]) for run in runs)
        )

    def entry(
        self, lines: Sequence[Line], picture: str = "", anchored: bool = False, after: str = ""
    ) -> Markup:
        """The lines that tell one entry, beside its number. `picture` and `after` are HTML."""
        number = lines[0].entry or 0
        anchor = f' id="entry-{number}"' if anchored else ""
        said = "".join(map(self._line, lines))
        return Markup(
            f'<div class="told"{anchor}>{self.number(number)} <div>{picture}{said}</div>{after}</div>'
        )

    def number(self, number: int) -> Markup:
        """An entry's number, as a link. It leads to the present, where the entry can be mended."""
        if address := self.to("entry", at=None, number=number):
            return Markup(f'<a class="number" href="{escaped(address)}">#{number}</a>')
        return Markup(f'<span class="number">#{number}</span>')

    def buttons(self, offered: Iterable[Suggestion | Button], text: str = "") -> Markup:
        """A row of those that the reader can follow, under `text`. Nothing at all if there are none."""
        if not (buttons := self.to.buttons) or not (keys := buttons.keys(offered)):
            return Markup()
        die = buttons.actor.real_dice and all(key.press.verb in buttons.controls.checks for key in keys)
        return render("table/keys", offered=keys, text=self.prose(text), die=die)

    def keypad(self, offered: Iterable[Button], label: str) -> Markup:
        """The keypad for one blank, with the buttons that send it."""
        keys = self.to.buttons.keys(offered) if self.to.buttons else []
        return render("table/keypad", offered=keys, label=label) if keys else Markup()

    def prose(self, text: str) -> Markup:
        return Markup(self._prose(text))

    def cell(self, value: str | Cell) -> Markup:
        return Markup(self._cell(value))

    def meter(self, value: Cell) -> Markup:
        """A bar for a share of a whole, such as 40/60. Nothing for any other cell."""
        if not (figure := value.figure) or figure.of is None:
            return NOTHING
        amounts = f'value="{max(figure.number, 0)}" max="{figure.of}"'
        return Markup(f'<progress class="{escaped(value.tone)}" {amounts} aria-hidden="true"></progress>')

    def _prose(self, text: str) -> str:
        is_plain = isinstance(text, Figure) or not isinstance(text, Span)
        return escaped(text) if is_plain else "".join(map(self._span, spans_of(text)))

    def _span(self, span: str) -> str:
        if not isinstance(span, Span):
            return escaped(span)
        match span:
            case EntryLink():
                return self.number(span.number)
            case CastLink() if address := self.to("dossier", name=span.who):
                return f'<a href="{escaped(address)}">{escaped(span)}</a>'
            case Remark():
                return f'<span class="tag {span.kind}">{self._prose(span.words)}</span>'
            case Result() if span.lower() in COLORS:
                return f'<b class="result {span.lower()}">{span}</b>'
        return escaped(span_in_words(span))

    def _cell(self, value: str | Cell) -> str:
        text, tone, path = cell(value)
        if text and path and self.who and self.to.live:
            address = escaped(self.to("why", name=self.who, path=path))
            html = f'<a class="why" href="{address}" title="Why?">{escaped(in_words(text))}</a>'
        else:
            html = self._prose(text)
        return (
            f'<span class="{escaped(tone)}">{html}</span>' if text and tone and tone not in COLORS else html
        )

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                return f"<h2>{escaped(block.text)}</h2>"
            case Line():
                return self._line(block)
            case Verbatim():
                text = block.text.strip("\n")
                manner = 'tabindex="0"' if "\n" in text else 'class="one-line"'
                return f"<pre {manner}>{escaped(text)}</pre>"
            case Facts():
                return f'<dl class="facts">{"".join(self._fact(*pair) for pair in block.pairs)}</dl>'
            case Table():
                return self._table(block)

    def _line(self, line: Line) -> str:
        if line.suggestions and (way := line.suggestions[0]).verb == "pending":
            address = self.to("pending", **dict.fromkeys(way.fields, 1))
            link = address and f'<a class="button quiet" href="{escaped(address)}">{escaped(way.label)}</a>'
            return f'<div class="offer"><p>{self._prose(line.text)}</p>{link}</div>'
        if line.suggestions:
            return self.buttons(line.suggestions, line.text)
        # A roll's color is on its badge, which the text already has.
        tone = "" if line.tone in COLORS else escaped(line.tone)
        more = ' class="more"' if line.indented else ""
        prose = self._prose(line.text)
        return prose and f'<p{more}><span class="{tone}">{prose}</span></p>'

    def _fact(self, label: str, value: str | Cell) -> str:
        html, kind = self._cell(value), ""
        if isinstance(value, Cell) and value.path:
            kind = "tile" if value.figure else "tile words"
            html = f"{html}{self.meter(value)}"
        return f'<div class="{kind}"><dt>{escaped(label_of(label, value))}</dt><dd>{html}</dd></div>'

    def _table(self, table: Table) -> str:
        columns = list(_columns(table))
        if not columns:
            return ""
        heads, openings = [], []
        for place, kind, _ in columns:
            given = table.headers[place]
            header = escaped(in_words(given))
            swatch = (
                f" swatch {given.lower()}" if isinstance(given, Result) and given.lower() in COLORS else ""
            )
            heads.append(f'<th scope="col" class="{kind}{swatch}">{header}</th>')
            openings.append((place, f'<td class="{kind}" data-label="{header}">'))
        rows = "".join(
            f"<tr>{''.join(f'{opening}{self._cell(row[place])}</td>' for place, opening in openings)}</tr>"
            for row in table.rows
        )
        needed = sum(width for *_, width in columns)
        room = next((name for least, name in WIDTHS.items() if needed >= least), "")
        head = f"<thead><tr>{''.join(heads)}</tr></thead>"
        return f'<div class="scroll"><table class="{room}">{head}{rows}</table></div>'


@lru_cache(4096)
def escaped(text: str) -> str:
    return str(escape(escape_controls(text)))


def _columns(table: Table) -> Iterator[tuple[int, str, int]]:
    """The columns that hold anything, each with its class and the least width that it needs, in letters."""
    for place, column in enumerate(zip(*table.rows, strict=True)):
        texts = [value if isinstance(value, str) else value.text for value in column]
        if not (longest := max(map(len, texts))):
            continue
        # A header's type is narrower.
        header = max(map(len, in_words(table.headers[place]).split()), default=0) * 3 // 4
        if place in table.numeric:
            yield place, "figure", max(longest, header) + 1
        elif longest > PROSE:
            yield place, "prose", min(longest, PROSE + 8)
        else:
            yield place, "", max(header, *map(len, " ".join(texts).split(" "))) + 1
