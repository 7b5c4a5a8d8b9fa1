"""Several items in one value, and closing words without quotes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli.tools import TOOLS
from cli.verbs.catalog import Catalog
from ledger.common.lists import kept_whole, split
from ledger.errors import Malformed
from ledger.grammar import Items
from ledger.system import load_system

POWERS = Items(("cost",), valued=True)


@pytest.mark.parametrize(
    ("text", "shape", "items"),
    [
        ("Flight=Rm, Blast=In,cost=2, Ice=1,000", POWERS, ["Flight=Rm", "Blast=In,cost=2", "Ice=1,000"]),
        ("Fire, Ice=Rm", POWERS, ["Fire, Ice=Rm"]),
        ('Jo (desk, nights), "Smith, John",, Al', Items(), ["Jo (desk, nights)", "Smith, John", "Al"]),
        ("Sword=lethal,grapple, Bow=ranged", Items(tagged=True), ["Sword=lethal,grapple", "Bow=ranged"]),
    ],
)
def test_commas_part_items(text, shape, items):
    assert split(text, shape) == items


@given(st.text("ab ,()", min_size=1, max_size=12).map(str.strip).filter(bool))
def test_an_imported_name_keeps_its_commas(name):
    assert split(kept_whole(name, Items()), Items()) == [name]


def test_the_other_systems_read_lists_too(table, tmp_path):
    table("init G --system gurps")
    table('character add Ada --skill "Stealth=13, Guns (Pistol, Small)=12" --trait "Luck, Common Sense"')
    sheet = table("show Ada")
    assert (list(sheet["skills"]), sheet["traits"]) == (
        ["Stealth", "Guns (Pistol, Small)"],
        ["Luck", "Common Sense"],
    )
    other = type(table)(tmp_path / "other.karma")
    other("init S --system storypath")
    other('character add Ilsa --trait "Might=3, Athletics=2" --weapon "Spear=lethal,thrown, Bow=ranged"')
    assert list(other.show("Ilsa", "weapons")) == ["Spear", "Bow"]


@pytest.mark.parametrize(
    ("system", "line", "field", "value"),
    [
        ("faserip", "adventure start The Siren Song", "name", "The Siren Song"),
        ("faserip", "stunt try Ada Sonic Boom -k 20", "stunt", "Sonic Boom"),
        ("faserip", "buy Ada contact Desk sergeant", "what", "Desk sergeant"),
        ("faserip", "show Lady Volt", "name", "Lady Volt"),
        ("gurps", "ability add Ada Heat Ray --points 5", "ability", "Heat Ray"),
        ("storypath", "mark Before the heist", "name", "Before the heist"),
    ],
)
def test_closing_words_need_no_quotes_at_the_prompt_but_do_in_a_script(system, line, field, value):
    catalog = Catalog(load_system(system), TOOLS)
    assert catalog.parse(line.split(), casual=True).values[field] == value
    with pytest.raises(Malformed, match="one word too many"):
        catalog.parse(line.split())


@pytest.mark.parametrize("line", ["bank Ada 10 more", "backup my file", "condition Ada dead now"])
def test_a_number_a_choice_or_a_file_takes_no_further_words(line):
    with pytest.raises(Malformed, match="one word too many"):
        Catalog(load_system("faserip"), TOOLS).parse(line.split(), casual=True)
