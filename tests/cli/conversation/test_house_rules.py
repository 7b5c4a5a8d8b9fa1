"""Menus say what a table's rules will do, and what they hold back."""

import pytest

from cli.application.controls.conversation import Conversation
from cli.application.controls.fixes import fixes
from cli.application.controls.presses import Press
from tests.cli.conversation.talker import keys_of

HEROES = """
    init Test --seed 1 --rules {}
    character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 9000
    character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty"
"""
BY_RANK = 'rules set advance.ability.step=rank advance.ability.weeks=52 "formulas.ability=100 * new"\n'


def labels(step):
    return [key.label for key in keys_of(step)]


def test_shares_that_differ_are_corrected_one_by_one(talker, table):
    judge = talker(f"""{HEROES.format("case")}
        character edit Ada --tag rookie --note new
        rules set "formulas.gain=usual * (2 + has('rookie'))"
        award party 100 heist
    """)
    buttons = Conversation(judge.application).buttons
    correction = fixes(buttons, 6).correct
    keys = buttons.keys(correction.ways)
    assert [(key.label, key.detail) for key in keys[:2]] == [("Only Ada", "now 300"), ("Only Bo", "now 200")]
    assert keys[2].label == "The same for all" and "No house rule is applied" in correction.effect
    judge.send(keys[0].press, number="50")
    assert [table.show(name, "karma.earned") for name in ("Ada", "Bo")] == [9050, 200]


@pytest.mark.parametrize(("preset", "splits"), [("classic", True), ("case", False)])
def test_a_reward_that_will_be_split_says_so_first(talker, preset, splits):
    judge = talker(HEROES.format(preset))
    fields = {field.param.name: field for field in judge.send(Press("award", form=True)).fields}
    assert ("split" in fields["amount"].hint, fields["each"].usual) == (splits, splits)
    for verb, blank in (("deed", "kind"), ("victory", "foe")):
        menu = judge.send(Press(verb, {"who": "party"}, blanks=(blank,)))
        assert any("split" in note for note in menu.hindrances) == splits
    assert not judge.tap(judge.open("Ada"), "Deed").hindrances


def test_advance_says_that_a_fund_must_be_opened_and_offers_to(talker, table):
    ada = talker(HEROES.format("classic") + BY_RANK + "rules set advance.fund_fee=200", hero="Ada")
    menu = ada.tap(ada.open("Ada"), "Advance")
    assert menu.hindrances == [
        "Ada can buy nothing before opening an advancement fund.",
        "Banking any Karma opens it, for 200 more.",
    ]
    opened = ada.tap(menu, "Bank Karma", number="100")
    assert table.show("Ada", "karma.earned") == 8700
    assert "Strength" in labels(ada.tap(opened, "Advance"))


@pytest.mark.parametrize(("hero", "ways"), [("Ada", {"Set a goal"}), ("", {"Set a goal", "Let time pass"})])
def test_advance_says_when_a_trait_can_rise_again_even_if_nothing_else_can(talker, hero, ways):
    script = "advance Ada strength --to next\nspend Ada 7000 yacht\nrules set advance.ability.most=30"
    reader = talker(HEROES.format("classic") + BY_RANK + script, hero=hero)
    menu = reader.tap(reader.open("Ada"), "Advance")
    assert menu.hindrances[:2] == [
        "Agility cannot be raised above 30.",
        "Strength rises one step in 52 game weeks. Ada can raise it again on day 365 of the game clock.",
    ]
    assert set(labels(menu)) == ways
