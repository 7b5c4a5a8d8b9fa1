"""Characters as plain JSON or YAML: one, a list, or a map by name, at any depth."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ledger.faserip.importers.sheets import ABILITIES, FieldReader, Sheet, chosen
from ledger.faserip.importers.sheets.fields import name_in
from ledger.faserip.importers.sheets.labels import role_of
from ledger.faserip.importers.sheets.values import is_blank, is_true, written
from ledger.faserip.importers.text.stats import seven_ranks
from ledger.importers import Format, Intake, Source, bring_sheet
from ledger.importers.files.cells import plain
from ledger.importers.files.documents import json_documents, members
from ledger.importers.files.keys import outline

# Most stat blocks happen to be YAML too. Under another file name, it takes a program's keys to tell.
_YAML_KEY = re.compile(
    r"(?m)^[ -]*(?:fighting|faserip|f|rank|abilities|attributes|stats): ?|^ *<<: \*|^%YAML"
)
_NOT_A_NAME = re.compile(r"(?i)character|hero|villain|npc|pc|data|sheet|actor|\d+")


class Found(NamedTuple):
    path: str
    # The key under which it stands, which is its name if it has no other.
    key: str
    record: dict[Any, Any]


class Beside(NamedTuple):
    """A value that belongs to no character."""

    path: str
    value: Any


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
    flat = not any(isinstance(item, dict) for item in (value, *members(value)))
    return seven_ranks(written(value)) if flat and role_of(label) == "group" else {}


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


def _search(value: Any, path: str, key: str = "") -> Iterator[Found | Beside]:
    """The characters in a document, and whatever stands beside them."""
    if isinstance(value, dict) and len(_abilities(value)) >= 4:
        yield Found(path, "" if _NOT_A_NAME.fullmatch(key) else key, value)
        return
    if isinstance(value, dict) and (record := _in_usual_form(value)):
        yield Found(path, key, record)
        return
    found: list[Found | Beside] = []
    if isinstance(value, dict):
        for name, inner in value.items():
            if role_of(plain(name)) != "harmless":
                found += _search(inner, f"{path}.{plain(name)}".lstrip("."), plain(name))
    elif isinstance(value, list):
        for place, inner in enumerate(value, 1):
            found += _search(inner, f"{path}[{place}]")
    characters = [it for it in found if isinstance(it, Found)]
    if len(characters) == 1 and _is_its_group(characters[0], value):
        group = characters[0].record
        yield Found(path, key, {"abilities" if part is group else name: part for name, part in value.items()})
    elif characters:
        yield from found
    elif not is_blank(value):
        yield Beside(path, value)


def _in_usual_form(record: dict[Any, Any]) -> dict[Any, Any]:
    """One character whose abilities are under `forms`, with those of the primary form, or else the first."""
    forms = [it for it in members(record.get("forms")) if isinstance(it, dict) and len(_abilities(it)) >= 4]
    if not forms:
        return {}
    usual = next((it for it in forms if is_true(it.get("isPrimary"))), forms[0])
    own = {key: it for key, it in usual.items() if role_of(plain(key)) != "name" or not name_in(record)}
    others = [it for it in members(record["forms"]) if it is not usual]
    return record | {"forms": others, "abilities": own}


def _is_its_group(found: Found, outer: Any) -> bool:
    """Whether it is only the abilities of the named record around it, under a key that is not known."""
    inside = isinstance(outer, dict) and any(it is found.record for it in outer.values())
    only_abilities = all(role_of(plain(key)) in ABILITIES for key in found.record)
    return inside and only_abilities and bool(name_in(outer))


def _contents(documents: list[Any]) -> list[Found | Beside]:
    return list(_search(documents[0] if len(documents) == 1 else documents, ""))


def _has_characters(documents: list[Any]) -> bool:
    return any(isinstance(it, Found) for it in _contents(documents))


def _name(found: Found) -> str:
    names = {role_of(plain(key)): plain(value) for key, value in found.record.items()}
    return names.get("codename") or names.get("name") or found.key


def _read(documents: list[Any], intake: Intake) -> None:
    contents = _contents(documents)
    for it in contents:
        if isinstance(it, Beside):
            intake.not_read(written(it.value), it.path)
    for found in chosen([it for it in contents if isinstance(it, Found)], _name, intake):
        with intake.row(found.path or "top level") as row:
            reader = FieldReader(Sheet(intake.state, name=found.key, source=partial(outline, found.record)))
            reader.sheet.is_our_own = "open_roll" in found.record
            for key, value in found.record.items():
                label = plain(key)
                reader.take(label, _ranks_in(label, value) or value, label)
            bring_sheet(row, reader.finish())


JSON_SHEETS = Format(
    "JSON sheets",
    lambda source: _has_characters(source.documents),
    lambda source, intake: _read(json_documents(source.text, unique_keys=True), intake),
)
YAML_SHEETS = Format(
    "YAML sheets",
    lambda source: _has_characters(_yaml(source)),
    lambda source, intake: _read(_yaml(source), intake),
)
