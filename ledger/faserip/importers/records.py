"""Characters as plain JSON, YAML or Python: one, a list, or a map by name, at any depth."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ledger.faserip.importers.sheets import ABILITIES, FieldReader, Sheet, chosen
from ledger.faserip.importers.sheets.labels import role_of
from ledger.faserip.importers.sheets.values import as_record, is_blank, is_true, name_in, written
from ledger.faserip.importers.text.stats import seven_ranks
from ledger.importers import Finding, Format, Intake, Source, bring_sheet
from ledger.importers.files.cells import plain
from ledger.importers.files.documents import json_documents, members, python_documents
from ledger.importers.files.keys import outline

# Most stat blocks happen to be YAML too. Under another file name, it takes a program's keys to tell.
_YAML_KEY = re.compile(
    r"(?m)^[ -]*(?:fighting|faserip|f|rank|abilities|attributes|stats): ?|^ *<<: \*|^%YAML"
)
_NOT_A_NAME = re.compile(r"(?i)character|hero|villain|npc|pc|data|sheet|actor|\d+")
# What stands under such a key is one character several times over.
_FORMS = re.compile(r"(?i)(?:form|version|variant|block|mode|build)s$")


class Found(NamedTuple):
    path: str
    # The key under which it stands, which is its name if it has no other.
    key: str
    # Its own keys, with those of any records that it is a part of.
    fields: list[tuple[str, Any]]
    source: dict[Any, Any]
    guesses: tuple[str, ...] = ()

    @property
    def stated_name(self) -> str:
        names = {role_of(label): plain(value) for label, value in self.fields}
        return names.get("codename") or names.get("name", "")


def _yaml(source: Source) -> list[Any]:
    by_name = source.name.lower().endswith((".yaml", ".yml"))
    if source.documents or not (by_name or _YAML_KEY.search(source.text)):
        return []
    from ledger.importers.files.yaml_documents import NotYaml, yaml_documents

    try:
        documents = yaml_documents(source.text)
    except NotYaml:
        if by_name:
            raise
        return []
    # Markdown's headings would be lost as comments.
    return documents if by_name or not re.search(r"(?m)^##+ \w|\A# \w.*\n\s*[-*] ", source.text) else []


def _ranks_in(label: str, value: Any) -> dict[str, str]:
    """The abilities of `stats: Ex Rm Gd Ex Ty Gd In`, or of such a list."""
    flat = role_of(label) == "group" and not isinstance(value, dict)
    return seven_ranks(written(value)) if flat and not any(map(as_record, members(value))) else {}


def _abilities(value: Any) -> set[str]:
    """Those that a record gives, itself or in its groups."""
    if isinstance(value, list):
        named = {role_of(name_in(it)) for it in value} & set(ABILITIES)
        return named.union(*(_abilities(it) for it in value if isinstance(it, dict) and len(it) == 1))
    found: set[str] = set()
    for key, inner in value.items() if isinstance(value, dict) else ():
        role = role_of(label := plain(key))
        found |= {*_abilities(inner), *_ranks_in(label, inner)} if role == "group" else {role}
    return found & set(ABILITIES)


def _is_character(value: Any) -> bool:
    return len(_abilities(value)) >= 4


def _search(value: Any, path: str, key: str = "") -> Iterator[Found | Finding]:
    """The characters in a document, and whatever stands beside them."""
    key = "" if _NOT_A_NAME.fullmatch(key) else key
    fields = [(plain(name), inner) for name, inner in value.items()] if isinstance(value, dict) else []
    found: list[Found | Finding] = []
    if _is_character(value) and (fields or not any(map(_is_character, value))):
        yield Found(path, key if fields else "", fields or [("abilities", value)], value)
        return
    for place, inner in enumerate(value if isinstance(value, list) else (), 1):
        found += _search(inner, f"{path}[{place}]")
    holders = {}
    for name, inner in fields:
        below = (
            [] if role_of(name) == "harmless" else list(_search(inner, f"{path}.{name}".lstrip("."), name))
        )
        found += below
        if characters := [it for it in below if isinstance(it, Found)]:
            holders[name] = characters
    if len(holders) == 1 and (whole := _around(Found(path, key, fields, value), *holders.popitem())):
        yield whole
    elif any(isinstance(it, Found) for it in found):
        yield from found
    elif not is_blank(value):
        yield Finding(path, written(value))


def _around(outer: Found, label: str, inner: list[Found]) -> Found | None:
    """A record as one character, if what it holds under `label` is only a part or a form of theirs."""
    part = next((it for it in inner if is_true(dict(it.fields).get("isPrimary"))), inner[0])
    nameless = not any(it.stated_name for it in inner)
    if _FORMS.search(label) and (outer.stated_name or nameless):
        guesses = (f"the abilities, from the first or primary of its {label}",) if len(inner) > 1 else ()
    elif len(inner) == 1 and nameless and (not part.key or (outer.stated_name and part.key == label)):
        guesses = ()
    else:
        return None
    own = [it for it in part.fields if role_of(it[0]) != "name" or not outer.stated_name]
    rest = [it for it in outer.fields if it[0] != label]
    others = [(label, it.source) for it in inner if it is not part]
    return outer._replace(fields=[*rest, *own, *others], guesses=(*part.guesses, *guesses))


def _contents(documents: list[Any]) -> list[Found | Finding]:
    return list(_search(documents[0] if len(documents) == 1 else documents, ""))


def _has_characters(documents: list[Any]) -> bool:
    return any(isinstance(it, Found) for it in _contents(documents))


def _read(documents: list[Any], intake: Intake) -> None:
    contents = _contents(documents)
    intake.report.unread += [it for it in contents if isinstance(it, Finding)]
    characters = [it for it in contents if isinstance(it, Found)]
    for found in chosen(characters, lambda it: it.stated_name or it.key, intake):
        with intake.row(found.path or "top level") as row:
            sheet = Sheet(intake.state, name=found.key, source=partial(outline, found.source))
            sheet.is_our_own, sheet.guesses = "open_roll" in found.source, list(found.guesses)
            reader = FieldReader(sheet)
            for label, value in found.fields:
                reader.take(label, _ranks_in(label, value) or value, label)
            bring_sheet(row, reader.finish())


JSON_SHEETS = Format(
    "JSON sheets",
    lambda source: _has_characters(source.documents or python_documents(source.text)),
    lambda source, intake: _read(json_documents(source.text, True) or python_documents(source.text), intake),
)
YAML_SHEETS = Format(
    "YAML sheets",
    lambda source: _has_characters(_yaml(source)),
    lambda source, intake: _read(_yaml(source), intake),
)
