"""A small file of each kind that is easy to misread, with its right values."""

import shlex
from pathlib import Path

import pytest

from tests.ledger.faserip.importers.test_sheets import names, numbers, powers

FILES = Path(__file__).with_name("sheet_files")
RIGHT = {
    "01": {"Tin Heron": ("10 30 8 20 20 10 6", {"Gliding": 30, "Beak Lance": 20})},
    "02": {"Gull Knight": ("10 30 6 20 10 20 6", {})},
    "03": {"Wicker Wasp": ("10 40 4 20 6 10 20", {"Shrinking": 30, "Venom Needle": 10})},
    "04": {"Moss Deacon": ("10 6 10 20 20 10 30", {"Bog Shape": 30, "Spore Puff": 20, "Root Sense": 10})},
    "05": {"Paper Lynx": ("30 40 10 20 10 30 10", {})},
    "06": {"Slate Ox": ("20 6 50 50 6 6 10", {"Stone Hide": 40, "Bellow": 40, "Stamp": 30})},
    "07": {"Gravel Shrike": ("30 20 10 30 6 20 10", {"Talons": 20})},
    "08": {"Fog Piper": ("6 10 6 20 10 30 40", {"Mist Shaping": 30, "Blind Bank": 20, "Chill": 10})},
    "09": {"Lantern Eel": ("20 30 10 26 6 12 8", {"Glow": 20, "Jolt": 36})},
    "10": {"Rust Marten": ("20 32 6 20 10 20 6", {})},
    "11": {"Ember Vole": ("9 26 17 16 8 38 5", {})},
    "12": {"Chalk Hare": ("10 30 6 20 10 20 6", {}), "Iron Teal": ("20 10 40 40 6 6 10", {})},
    "14": {"Harbour Golem": ("16 12 46 40 4 6 3", {})},
    "15": {"Thistle Duke": ("30 20 10 20 6 10 20", {})},
}
TALENTS = {
    "Tin Heron": "Fishing/Sketching",
    "Paper Lynx": "Bookbinding/Lock Picking/Tightrope Walking/Bilingual (Welsh, Dutch)/Stage Magic/Map Reading/"
    "Forgery/Sailing",
}
CONTACTS = {"Paper Lynx": ["Harbour Library", "The Night Porters"]}
FIGURES = {"Rust Marten": (10, 5), "Chalk Hare": (10, 5), "Iron Teal": (4, -10)}


def path(pattern):
    (found,) = FILES.glob(pattern)
    return shlex.quote(str(found))


@pytest.mark.parametrize("number", RIGHT)
def test_a_file_gives_its_right_values(empty, number):
    empty(f"import {path(f'{number}-*')}")
    assert names(empty) == list(RIGHT[number])
    for name, (abilities, ranks) in RIGHT[number].items():
        word = shlex.quote(name)
        sheet = empty(f"show {word}")
        assert (" ".join(map(str, numbers(empty, name))), powers(empty, name)) == (abilities, ranks)
        assert ("/".join(sheet["talents"]), sheet["contacts"]) == (
            TALENTS.get(name, ""),
            CONTACTS.get(name, []),
        )
        assert (sheet["resources"]["number"], sheet["popularity"]) == FIGURES.get(name, (6, 0))
        assert (sheet["karma"]["earned"], sheet["health"]) == (0, sheet["max_health"])
    assert empty(f"import {path(f'{number}-*')}")["entry"] is None


def test_a_sheet_that_comes_again_shows_what_differs_and_may_update(empty):
    empty(f"import {path('17-*.first.txt')}")
    again = f"import {path('17-*advancing.txt')}"
    (sheet,) = empty(again)["files"][0]["sheets"]
    assert sheet["differences"] == [{"section": "Abilities", "label": "Agility", "here": 30, "file": 40}]
    assert "--update" in empty.text(again)
    assert (names(empty), numbers(empty, "Flint Otter")[1]) == (["Flint Otter"], 30)
    assert empty(f"{again} --update")["updated"] == 1
    assert (names(empty), numbers(empty, "Flint Otter")[1]) == (["Flint Otter"], 40)
    empty("undo")
    assert numbers(empty, "Flint Otter")[1] == 30
