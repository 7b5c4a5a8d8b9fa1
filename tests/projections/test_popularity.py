"""C4: the Popularity that is offered under `classic`, and what a recap says of Popularity and gear."""

import re

import pytest

CAST = """
character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --popularity 10 --gear "Rope, Lamp" --talent Law
character add Bo --stats "In Gd Rm Rm Ty Ex Gd"
character add Gaff --npc --stats "In Ex In In Gd Gd Ex"
character add Thug --minion --count 3 --stats "Gd Ty Ty Ty Pr Pr Pr"
session start
"""


@pytest.fixture
def classic(table):
    table.script(f"init Pier --seed 1 --rules classic{CAST}")
    return table


def offered(table, line):
    return re.findall(r"`(adjust .*?)`", table.text(line))


def fame(table):
    return [table.show(name, "popularity") for name in ("Ada", "Bo")]


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("", "victory party Gaff,Thug", [12, 2]),
        ("", "deed Bo Rescue --count 3", [10, 2]),
        ("", "deed party donation", [11, 1]),
        ("", "defeat Ada --public", [5, 0]),
        ("deed Ada good-deed --trait A --vs Rm -k ask -d 40", "pay Ada", [11, 0]),
        ('request Bo "deed Bo rescue"', "approve 7", [10, 2]),
    ],
)
def test_the_popularity_is_offered_and_changes_only_when_the_offer_is_taken(classic, before, line, after):
    classic.plays(before)
    [offer] = offered(classic, line)
    assert fame(classic) == [10, 0]
    classic(offer)
    assert fame(classic) == after


@pytest.mark.parametrize(
    "line",
    [
        "victory party Thug",
        "victory Gaff Ada",
        "defeat Ada",
        "deed Ada robbery",
        "deed Ada imperilment --role allow",
        "deed Ada appearance -d 1",
    ],
)
def test_nothing_else_offers_any(classic, line):
    assert not offered(classic, line)


def test_the_usual_rules_offer_none(table):
    table.script(f"init Pier{CAST}")
    assert not offered(table, "victory party Gaff")


def test_the_offer_after_a_secret_is_secret(classic):
    [offer] = offered(classic, "victory party Gaff --secret")
    classic(offer)
    assert "villain" not in classic.text("log --players")


def told(table):
    return [moment["text"] for moment in table("recap")["highlights"].get("Popularity and gear", ())]


def test_a_recap_tells_gear_as_it_comes_and_goes_and_popularity_once(classic):
    classic.script("""
        adjust party popularity 2 rescue
        adjust Ada popularity -5 beaten
        adjust Bo popularity -2 rumors
        buy Ada gear Van --resources Ty -d 100
        character edit Ada --drop Rope --drop gear:Lamp --drop Law --note lost
    """)
    assert told(classic) == [
        "Ada carries Van",
        "Ada no longer has Rope",
        "Ada no longer has the gear Lamp",
        "Ada's Popularity falls by 3, to 7",
    ]


def test_a_recap_tells_nothing_of_secret_gear_or_of_a_foes_sheet(classic):
    classic.script("""
        character edit Ada --gear Amulet --secret
        character edit Ada --drop Amulet
        adjust Ada popularity 1 fans --secret
        character edit Gaff --gear Hook
        adjust Gaff popularity -4 feared
    """)
    assert told(classic) == []
