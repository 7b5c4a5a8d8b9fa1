"""GCS keeps `@Key@` in a row's text, and fills it from the row's `replacements` when it draws the sheet."""

import re
from collections.abc import Mapping
from typing import Any

from ledger.importers.files.cells import plain
from ledger.importers.files.documents import members

_PLACEHOLDER = re.compile(r"@([^@]+)@")
SPECIALTIES = ("specialization", "optional_specialization")
_TEXTS = ("name", "description", *SPECIALTIES, "notes", "local_notes")


def filled(rows: Any, doubts: list[str], inherited: Mapping[str, Any] | None = None) -> list[Any]:
    """The rows that are switched on, with no placeholder left. A modifier may use its owner's replacements."""
    found = []
    for row in members(rows):
        if not isinstance(row, dict) or row.get("disabled"):
            continue
        own = row.get("replacements")
        answers = {**(inherited or {}), **(own if isinstance(own, dict) else {})}
        texts = {part: _fill(plain(row[part]), answers, part == "name") for part in _TEXTS if part in row}
        asked = _PLACEHOLDER.findall(" ".join(plain(row.get(part)) for part in ("name", *SPECIALTIES)))
        if blanks := [it for it in asked if it not in answers]:
            doubts.append(f'"{texts.get("name", "")}" was never given its {blanks[0]} in GCS')
        inner = {
            part: filled(row[part], doubts, answers) for part in ("modifiers", "children") if part in row
        }
        found.append(row | texts | inner)
    return found


def _fill(text: str, answers: Mapping[str, Any], is_name: bool) -> str:
    """A name needs words, so there a blank is called unspecified. Elsewhere it is left out."""
    if is_name and (whole := _PLACEHOLDER.fullmatch(text)):
        return plain(answers.get(whole[1])) or whole[1]
    blank = "unspecified" if is_name else ""
    return plain(_PLACEHOLDER.sub(lambda found: plain(answers.get(found[1])) or blank, text))
