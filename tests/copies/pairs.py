"""Two copies, `here` and `there`, part after entry 4: Ada is entry 2, Bo entry 3, and Ada has 100 Karma."""

import json

import pytest

from tests.store.places import FOUNDING
from tests.table import Table


def copy_of(table, path):
    table(f"backup {path}")
    return Table(path)


@pytest.fixture
def here(table):
    table.script(f"{FOUNDING}\naward Ada 100 start")
    return table


@pytest.fixture
def there(here, tmp_path):
    return copy_of(here, tmp_path / "there.karma")


def take(into, other, options=""):
    return into(f"merge {other.path} {options}")


def earned(table, *names):
    return [table.show(name, "karma.earned") for name in names]


def asked(into, other, options=""):
    """The two values of each open question."""
    questions = json.loads(into.call(f"merge {other.path} {options} --dry-run --json").out)["questions"]
    return [(question["here"], question["there"]) for question in questions if not question["answer"]]


def both_ways(here, there, options=""):
    """Merges with these answers, then back with none. Nothing is left to merge, and the sheets are the same."""
    answer = take(here, there, options)
    assert take(there, here)["questions"] == []
    assert {take(here, there)["outcome"], take(there, here)["outcome"]} == {"nothing_new"}
    assert by_name(here) == by_name(there)
    return answer


def by_name(table):
    return {sheet["name"]: table(f"show '{sheet['name']}'") for sheet in table("status")["characters"]}
