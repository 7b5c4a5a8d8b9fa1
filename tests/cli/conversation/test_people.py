"""Someone without stats, at the table."""

import pytest

from cli.application.controls.presses import Press
from cli.application.controls.steps import FormStep, RefusalStep, ResultStep
from cli.verbs.controls import CHARACTER_MENU
from ledger.system import system_names
from tests.cli.conversation.talker import keys_of
from tests.cli.conversation.test_any_tap import SCENES

FOR_HER = (
    ("character add", {"name": "Rosa", "no_stats": True}),
    ("note", {"text": "She bakes", "about": ("Rosa", "Ada")}),
    ("thread open", {"title": "Dinner", "about": ("Rosa",)}),
    ("character edit", {"name": "Rosa", "whereabouts": "home"}),
    ("character retire", {"who": ("Rosa", "Ghost"), "secret": True}),
    ("character return", {"who": ("Rosa", "Ghost"), "secret": True}),
    ("character rename", {"old": "Rosa", "new": "Rose"}),
    ("undo", {}),
)


@pytest.mark.parametrize("system", system_names())
def test_each_tap_about_her_has_a_result_that_offers_no_fight(talker, system):
    judge = talker(f"init Test --system {system}\n{SCENES[system]}")
    for verb, values in FOR_HER:
        step = judge.send(Press(verb, values))
        assert isinstance(step, ResultStep) and keys_of(step) == [], (verb, step)


@pytest.mark.parametrize("system", system_names())
def test_a_tap_that_needs_her_stats_offers_the_form_that_gives_them(talker, system):
    judge = talker(f"init Test --system {system}\n{SCENES[system]}\ncharacter add Rosa --no-stats")
    refused = judge.send(Press("award", {"who": ("Rosa",), "amount": 5, "reason": "cakes"}))
    assert isinstance(refused, RefusalStep) and refused.cause == "Rosa has no stats."
    assert isinstance(judge.tap(refused, "Give them stats"), FormStep)
    her = judge.application.view().cast.find("Rosa")
    assert isinstance(judge.send(Press(menu=CHARACTER_MENU, who=her)), RefusalStep)
