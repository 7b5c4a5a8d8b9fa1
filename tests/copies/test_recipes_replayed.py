"""Under any recipe, a replay makes every decision that the table made, so play and the clock go on."""

import random
import shutil
from pathlib import Path

import pytest

from cli.web.judge.house_rules import trial
from cli.web.judge.house_rules.proposal import Proposal
from ledger.campaign import Campaign
from ledger.event import left_waiting
from ledger.integrity.redecision import WhatIf
from ledger.system import system_names
from projections.house_rules.recipes import cookbook
from tests.table import Table

FROZEN = Path(__file__).parents[1] / "compatibility/format-1/faserip-house-rules.karma"
# Heroes who can afford nothing, and heroes who can afford to mend every roll.
FIGURES = {
    "usual": {},
    "harsh": {"price": 9000, "times": 9000, "percent": 1, "amount": 1, "ceiling": 1, "most": 1, "refill": 0},
    "lavish": {"price": 0, "times": 0, "percent": 100, "amount": 100, "refill": 3},
}
CAMPAIGNS = {system: system for system in system_names()} | {"frozen": "faserip"}
FIGHTERS = """
    init Ours --seed 5 --set uses.again.effect=reroll --set uses.again.price=30
    rules set uses.aim.effect=shift uses.aim.price=5 uses.lean.effect=shift uses.lean.price=5
    character add Ada --stats "Ex Ex Rm Gd Ty Ty Ty" --luck 0
    character add Bo --stats "Ex Ex Gd Gd Ty Ty Ty" --luck 0
    character add Ogre --stats "In Ex Ex Am Ty Ty Ty" --npc
"""


@pytest.fixture(scope="module")
def campaigns(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replayed")
    shutil.copy(FROZEN, folder / "frozen.karma")
    for system in system_names():
        demo = Table(folder / f"{system}.karma")
        demo(f"demo --system {system}")
        demo("rules set counters.legend.refill=1")  # One recipe needs a counter to name.
    return folder


def assert_never_held_up(replay):
    """After no entry does anybody wait in the replay who did not at the table, so nothing is refused for it."""
    played = replay.parent
    with replay.played() as draft:
        tried = draft.history()
        assert tried.state.clock == played.state.clock
        at_table, here = [], []
        for old, new in zip(played.entries(), tried.entries(), strict=True):
            at_table += old.events
            here += new.events
            assert set(left_waiting(here)) <= set(left_waiting(at_table)), (old.number, replay.pinned)


def typed(system, recipe, figures):
    fields = {"_recipe": recipe}
    for place, part in enumerate(cookbook(system).recipes[recipe].parts):
        fields |= {f"{place}.{blank}": "ours" for blank, it in part.values.items() if blank == "name"}
        fields |= {f"{place}.{blank}": str(it) for blank, it in figures.items()}
    return fields


@pytest.mark.parametrize(
    ("name", "recipe"), [(name, it) for name, system in CAMPAIGNS.items() for it in cookbook(system).recipes]
)
def test_no_recipe_holds_up_play_for_a_decision_that_the_table_made(campaigns, name, recipe):
    with Campaign.open(campaigns / f"{name}.karma") as campaign:
        played = campaign.history()
        proposals = (Proposal(campaign, typed(CAMPAIGNS[name], recipe, it)) for it in FIGURES.values())
        for settings in {str(it): it for it in map(trial.pinned, proposals)}.values():
            assert_never_held_up(trial.what_if(played, settings))


def brawl(table, seed):
    """Random play, in which whatever is left waiting is settled in one of the ways that the rules allow."""
    pick = random.Random(seed).choice
    table.script(FIGHTERS + f"rules set karma.declare={pick(['before', 'after'])}")
    for _ in range(25):
        hero, extra = pick(["Ada", "Bo"]), pick(["", "-k ask", "-k 20"])
        die, use = pick([5, 40, 90, 99, 100]), pick(["", "--use aim"])
        lines = [
            f"award {hero} {pick([10, 40, 90])} x",
            f"heal {hero} 60",
            f"roll {hero} Agility --need yellow {extra} {use}",
            f"attack {hero} Ogre --as {pick(['blunt', 'edged'])} -d {die} {extra} {use}",
            f"attack Ogre {hero} -d {pick(['90', '100', '100,3'])}",
        ]
        table.call(lines[0])
        table.call(pick(lines[1:]))
        while waiting := held(table):
            ways = [
                "pay {}",
                "pass {}",
                "use {} again",
                "soften {}",
                f"resist {{}} {extra} {use}",
                "resist {}",
            ]
            table.call(pick(ways).format(waiting))
    table("wait 1 hour --anyway")


def held(table):
    with Campaign.open(table.path) as campaign:
        state = campaign.history().state
        return next(map(state.name_of, (*state.undecided, *state.due)), None)


@pytest.mark.parametrize("seed", range(4))
def test_no_rules_hold_up_a_brawl(table, seed):
    brawl(table, seed)
    with Campaign.open(table.path) as campaign:
        for settings in (
            "formulas.gain=usual/9",
            "formulas.gain=usual*9",
            "formulas.gain=usual*9 karma.declare=after",
            "karma.declare=before uses.again=none uses.aim=none",
            "karma.deposit=25 karma.soften=900 uses.aim.price=900",
            "uses.again.effect=story",
        ):
            assert_never_held_up(WhatIf(campaign.history(), None, settings.split()))


@pytest.mark.parametrize(
    ("play", "setting"),
    [
        ("award Ada 10 x\nroll Ada Reason -k ask -d 5", "formulas.gain=usual*50"),
        ("award Ada 90 x\nattack Ogre Ada -d 100\nresist Ada -k 10 -d 99", "karma.deposit=20"),
        ("award Ada 90 x\nattack Ogre Ada -d 100,3\nuse Ada again -d 99", "karma.defeat=1"),
        ("award Ada 90 x\nroll Ada Reason -k ask -d 5\nuse Ada again", "uses.again.effect=story"),
    ],
    ids=["richer", "a check cannot be declared", "a check was given its die", "a use does something else"],
)
def test_play_goes_on_after_a_roll_that_other_rules_would_leave_waiting(table, play, setting):
    table.script(f"{FIGHTERS}{play}\nwait 1 hour")
    with Campaign.open(table.path) as campaign:
        assert_never_held_up(WhatIf(campaign.history(), None, [setting]))


def test_a_fork_names_the_one_use_that_a_roll_goes_without(table, tmp_path):
    table.script(f"{FIGHTERS}award Ada 50 x\nattack Ada Ogre --use aim --use lean -d 60")
    (part,) = table(f"fork {tmp_path / 'dear.karma'} --set uses.aim.price=900")["left_out"]
    assert (part["name"], part["value"]) == ("Ada", 'the use "aim"')
    assert Table(tmp_path / "dear.karma").show("Ada", "karma.earned") == 45


def test_time_passes_for_a_hero_who_is_dying_only_in_the_fork(table, tmp_path):
    table.script(f"{FIGHTERS}award Ada 90 x\ndamage Ada 80 -k 90 -d 2,5\nwait 1 hour")
    report = table(f"fork {tmp_path / 'poor.karma'} --set formulas.gain=10")
    assert [(it["name"], it["value"]) for it in report["left_out"]] == [("Ada", "aid")]
    assert (report["differences"][0]["fate"], report["skipped"]) == ("died", [])
