"""Reports as HTML. Every text passes through `Markup.format` or a template, which escape it."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from cli.verbs.controls import Button
from cli.verbs.text import escape_controls
from cli.web.pages.addresses import Addresses
from cli.web.pages.emblems import emblem, hue, icon
from ledger.advice import Suggestion
from projections.document import Block, Cell, Facts, Heading, Line, Table, Verbatim, cell, without_suggestions

_ENTRY = re.compile(r"#(\d{1,12})")
_SHARE = re.compile(r"(\d{1,9}) ?(?:/|of) ?(\d{1,9})(?: .*)?")
# A terminal's progress bar, such as [###.......]. The figures follow it.
_BAR = re.compile(r"^\[[#.]+\] (?=\d+/\d+$)")
# A table cell this long is prose, and may wrap.
PROSE = 18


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
        finalize=lambda value: escape_controls(value) if type(value) is str else value,
    )
    templates.globals["edition"] = hashlib.sha256(b"".join(assets().values())).hexdigest()[:8]
    templates.globals.update(emblem=emblem, hue=hue, icon=icon)
    templates.filters["grouped"] = "{:,}".format
    templates.filters["share"] = lambda text: (found := _SHARE.fullmatch(text)) and found.groups()
    return templates


def render(template: str, **values: Any) -> Markup:
    return Markup(_templates().get_template(f"{template}.html").render(values))


def _joined(pieces: Iterable[Markup]) -> Markup:
    return Markup("").join(pieces)


class Typesetter:
    """`who` is the one whose numbers these are, so that each can link to its `why`."""

    def __init__(self, to: Addresses, who: str | None = None, anchors: bool = False) -> None:
        self.to = to
        self.anchors = anchors
        self.who = who

    def sections(self, blocks: Iterable[Block]) -> list[Markup]:
        """A card for each heading."""
        groups: list[list[Block]] = []
        for block in blocks:
            if isinstance(block, Heading) or not groups:
                groups.append([])
            groups[-1].append(block)
        return [Markup('<section class="card">{}</section>').format(self.blocks(it)) for it in groups]

    def cards(self, blocks: Iterable[Block]) -> Markup:
        return _joined(self.sections(blocks))

    def blocks(self, blocks: Iterable[Block]) -> Markup:
        return _joined(map(self._block, blocks if self.to.buttons else without_suggestions(blocks)))

    def buttons(self, offered: Iterable[Suggestion | Button], text: str = "") -> Markup:
        """A row of those that the reader can follow, under `text`. Nothing at all if there are none."""
        keys = self.to.buttons.keys(offered) if self.to.buttons else []
        return render("table/keys", offered=keys, text=text) if keys else Markup()

    def keypad(self, suggestion: Suggestion, label: str) -> Markup:
        """The keypad for a suggestion's one blank, with the button that sends it."""
        key = self.to.buttons.key(suggestion) if self.to.buttons else None
        return render("table/keypad", offered=key, label=label) if key else Markup()

    def cell(self, value: str | Cell) -> Markup:
        text, tone, path = cell(value)
        html = escape(escape_controls(_BAR.sub("", text)))
        if text and path and self.who and (address := self.to("why", name=self.who, path=path)):
            html = Markup('<a class="why" href="{}" title="Why?">{}</a>').format(address, html)
        elif found := _ENTRY.fullmatch(text):
            html = self._entry(int(found[1]))
        return Markup('<span class="{}">{}</span>').format(tone, html) if tone and text else html

    def _entry(self, number: int) -> Markup:
        if address := self.to("entry", number=number):
            return Markup('<a class="number" href="{}">#{}</a>').format(address, number)
        return Markup('<span class="number">#{}</span>').format(number)

    def _block(self, block: Block) -> Markup:
        match block:
            case Heading():
                return Markup("<h2>{}</h2>").format(escape_controls(block.text))
            case Line() if block.suggestions:
                return self.buttons(block.suggestions, block.text)
            case Line():
                return self._line(block)
            case Verbatim():
                text = escape_controls(block.text.strip("\n"))
                manner = Markup('tabindex="0"' if "\n" in text else 'class="one-line"')
                return Markup("<pre {}>{}</pre>").format(manner, text)
            case Facts():
                pair = Markup("<div><dt>{}</dt><dd>{}</dd></div>")
                pairs = (pair.format(escape_controls(label), self.cell(it)) for label, it in block.pairs)
                return Markup('<dl class="facts">{}</dl>').format(_joined(pairs))
            case Table():
                return self._table(block)

    def _line(self, line: Line) -> Markup:
        text = Markup('<span class="{}">{}</span>').format(line.tone, escape_controls(line.text))
        if line.entry:
            anchor = Markup(' id="entry-{}"').format(line.entry) if self.anchors else ""
            return Markup('<p class="told"{}>{} {}</p>').format(anchor, self._entry(line.entry), text)
        return Markup('<p class="more">{}</p>' if line.indented else "<p>{}</p>").format(text)

    def _table(self, table: Table) -> Markup:
        kinds = dict(_columns(table))
        head, body = Markup('<th scope="col" class="{}">{}</th>'), Markup('<td class="{}">{}</td>')
        headers = _joined(head.format(kind, escape_controls(table.headers[n])) for n, kind in kinds.items())
        rows = (
            _joined(body.format(kind, self.cell(row[n])) for n, kind in kinds.items()) for row in table.rows
        )
        return Markup(
            '<div class="scroll" tabindex="0"><table class="{}"><thead><tr>{}</tr></thead>{}</table></div>'
        ).format(
            "wordy" * (list(kinds.values()) == ["prose"] * 3),
            headers,
            _joined(map(Markup("<tr>{}</tr>").format, rows)),
        )


def _columns(table: Table) -> Iterator[tuple[int, str]]:
    """The columns that hold anything, each with its class."""
    for index, column in enumerate(zip(*table.rows, strict=True)):
        if longest := max(len(cell(it).text) for it in column):
            yield index, "figure" if index in table.numeric else "prose" * (longest > PROSE)
