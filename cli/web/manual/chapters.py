"""The manual's Markdown as HTML."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from cli.web.manual.topics import address_of
from cli.web.pages.markup import WIDTHS

# It lies beside the packages, in a checkout and in the wheel alike.
DOCS = Path(__file__).parents[3] / "docs"
PARTS = {"players": "For players", "judge": "For the Judge", "rules": "The rules"}
# The order in which to read them. Any other comes after these.
_FIRST = (
    "playing", "installing", "first-evening", "table", "story", "secrets", "mistakes", "faserip", "gurps",
    "storypath", "house-rules", "moving-in", "between-sessions", "discord", "copies",
)  # fmt: skip
# A column of prose reads well if it is this many letters wide.
_COLUMN = 26


class Chapter(NamedTuple):
    """`sections` maps the anchor of each main heading to its words."""

    part: str
    title: str
    sections: dict[str, str]
    html: Markup


@cache
def chapters() -> dict[str, Chapter]:
    """By their addresses, in order."""
    places = {name: place for place, name in enumerate(_FIRST)}
    files = (
        file
        for part in PARTS
        for file in sorted(
            (DOCS / part).glob("*.md"), key=lambda file: (places.get(file.stem, len(places)), file.stem)
        )
    )
    return {
        address_of(f"{file.parent.name}/{file.stem}"): chapter(file.read_text("utf-8"), file.parent.name)
        for file in files
    }


def chapter(text: str, part: str) -> Chapter:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(text)
    headings = list(_anchored(tokens))
    for place, token in enumerate(tokens):
        if token.type == "table_open":
            end = next(end for end in range(place, len(tokens)) if tokens[end].type == "table_close")
            _fit(tokens[place:end])
        if token.children:
            token.children = list(_relinked(token.children, part))
    html = markdown.renderer.render(tokens, markdown.options, {})
    html = html.replace("<table", '<div class="scroll"><table').replace("</table>", "</table></div>")
    sections = {anchor: words for tag, anchor, words in headings if tag == "h2"}
    return Chapter(part, headings[0][2], sections, Markup(html))


def _words(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ())


def _anchored(tokens: Sequence[Token]) -> Iterator[tuple[str, str, str]]:
    """Each heading's tag, anchor and words. The anchors are GitHub's, so a link works in both places."""
    used: list[str] = []
    for token, inline in pairwise(tokens):
        if token.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", _words(inline).lower()).replace(" ", "-")
            anchor = f"{slug}-{used.count(slug)}" if slug in used else slug
            used.append(slug)
            token.attrSet("id", anchor)
            yield token.tag, anchor, _words(inline)


def _fit(table: Sequence[Token]) -> None:
    """Labels the cells as a report's are, so that a table too wide for its place is stacked."""
    cells = [
        (token, _words(inline)) for token, inline in pairwise(table) if token.type in ("th_open", "td_open")
    ]
    labels = [words for token, words in cells if token.tag == "th"]
    for (token, _), label in zip(cells, cycle(labels)):
        # This also drops a column's alignment, which the content security policy would refuse.
        token.attrs = {"data-label": label} if token.tag == "td" else {"scope": "col"}
    columns = (cells[first :: len(labels)] for first in range(len(labels)))
    needed = sum(min(_COLUMN, max(len(words) for _, words in column)) + 2 for column in columns)
    table[0].attrSet("class", next((name for least, name in WIDTHS.items() if needed >= least), ""))


def _relinked(children: Sequence[Token], part: str) -> Iterator[Token]:
    """A link to a page that is not served becomes its words, and says where that page is."""
    unserved = ""
    for token in children:
        if (
            token.type == "link_open"
            and (link := urlsplit(str(token.attrs["href"]))).path
            and not link.scheme
        ):
            path = posixpath.normpath(f"docs/{part}/{link.path}")
            if not (served := re.fullmatch(rf"docs/((?:{'|'.join(PARTS)})/[^/]+)\.md", path)):
                unserved = path
                continue
            token.attrSet("href", address_of(served[1]) + (link.fragment and f"#{link.fragment}"))
        if token.type == "link_close" and unserved:
            yield Token("text", "", 0, content=f" ({unserved}, in karmaledger's source)")
            unserved = ""
        else:
            yield token
