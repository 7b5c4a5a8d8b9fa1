"""Writes each package's index.json from the classes that it defines: `python -m tests.generators.index`."""

import json
from collections.abc import Iterator, Mapping
from importlib import import_module
from pkgutil import walk_packages

from cli.verbs.verb import Query, Tool
from ledger.command import Command
from ledger.event import Event
from ledger.registry import index_file
from ledger.system import system_names

# By section and name, a class's module and its own name, with a colon between.
Index = dict[str, dict[str, str]]
# The base class of each section, and the class variable that holds a name.
Sections = Mapping[str, tuple[type, str]]

RULES: Sections = {"commands": (Command, "verb"), "events": (Event, "kind")}
REPORTS: Sections = {"reports": (Query, "verb")}
TOOLS: Sections = {"tools": (Tool, "verb")}


def indexes() -> dict[str, Index]:
    """By package."""
    found = {"ledger": index_of(RULES, "ledger.model", "ledger.common", "ledger.story")}
    found["cli"] = index_of(REPORTS, "cli.verbs") | index_of(TOOLS, "cli.tools")
    for game in system_names():
        found[f"cli.{game}"] = index_of(REPORTS, f"cli.{game}")
        own = found[f"ledger.{game}"] = index_of(RULES, f"ledger.{game}")
        # A game may replace a common verb. A stored event has one meaning.
        for kind in own["events"].keys() & found["ledger"]["events"].keys():
            raise TypeError(f"{own['events'][kind]} takes the name {kind} from a common event")
    return found


def index_of(sections: Sections, *packages: str) -> Index:
    index: Index = {section: {} for section in sections}
    for declared in (declared for package in packages for declared in _classes_in(package)):
        home = f"{declared.__module__}:{declared.__name__}"
        for section, (base, naming) in sections.items():
            name = vars(declared).get(naming) if issubclass(declared, base) else None
            if name and (first := index[section].setdefault(name, home)) != home:
                raise TypeError(f"{first} and {home} are both called {name}")
    return index


def _classes_in(package: str) -> Iterator[type]:
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        for member in vars(import_module(module.name)).values():
            if isinstance(member, type) and member.__module__ == module.name:
                yield member


def write(package: str, index: Index) -> None:
    """Help lists verbs in the order of the index, so a name keeps its place, and a new one comes last."""
    path = index_file(package)
    before: Index = json.loads(path.read_bytes()) if path.exists() else {}
    ordered = {
        section: {name: homes[name] for name in (*before.get(section, ()), *homes) if name in homes}
        for section, homes in index.items()
    }
    path.write_text(json.dumps(ordered, indent=2) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for package, index in indexes().items():
        write(package, index)
