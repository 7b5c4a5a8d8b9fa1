"""C5: gear that is bought with Resources."""

import pytest

from cli.application.controls.presses import Press
from ledger import Campaign
from tests.cli.conversation.talker import Talker


@pytest.fixture
def shop(table):
    table.script("""
        init Pier --seed 1 --set karma.starting=once
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm --resources Rm --earned 100
    """)
    return table


@pytest.mark.parametrize(("price", "need"), [("Gd", "green"), ("Ex", "green"), ("Rm", "yellow")])
def test_gear_within_reach_takes_a_roll_and_costs_no_karma(shop, price, need):
    shop.plays(f"""
        buy Ada gear Van --resources {price} --rank Ex -d 66 => rolls.0.need={need} rolls.0.trait=Resources
        show Ada => gear.Van.number=20 karma.earned=100
    """)


def test_gear_far_below_needs_no_roll_and_gear_above_is_refused(shop):
    shop.plays("""
        buy Ada gear Rope --resources Ty => rolls.#=0
        buy Ada gear Jet --resources In => refused "cannot afford Jet"
        buy Ada gear Van --resources Gd -d 50
        buy Ada gear Torch --resources Pr
        show Ada => gear.#=3
    """)


def test_even_a_failed_roll_is_the_only_one_for_seven_days(shop):
    shop.plays("""
        buy Ada gear Van --resources Rm -d 65
        show Ada => gear.#=0
        wait 6 days
        buy Ada gear Van --resources Rm => refused "The next roll is in 1 day"
        wait 1 day
        buy Ada gear Van --resources Rm -d 1
        undo
        buy Ada gear Van --resources Rm -d 66
        show Ada => gear.#=1
    """)


def test_the_gear_comes_when_an_open_roll_is_paid_for(shop):
    shop.plays("""
        buy Ada gear Van --resources Rm --rank Gd -k ask -d 40
        show Ada => gear.#=0
        pay Ada
        show Ada => gear.Van.number=10 karma.earned=74
    """)


def test_a_player_asks_and_the_roll_is_made_on_approval(shop):
    shop.plays("""
        request Ada "buy Ada gear Jet --resources Un" => refused "cannot afford"
        request Ada "buy Ada gear Van --resources Ex"
        show Ada => gear.#=0
        approve 3 -d 50
        show Ada => gear.#=1
    """)


def test_what_does_not_apply_is_refused(shop):
    shop.plays("""
        buy Ada gear Van => refused "What does Van cost?"
        buy Ada gear Van --resources Ty --price 5 => refused "has no use for"
        buy Ada talent Guns -k 20 => refused "has no use for"
        buy Ada gear Flight --resources Ty --rank Gd => refused "already has"
        buy Ada gear Rope --resources Ty
        buy Ada gear rope --resources Ty => refused "already has"
        buy Ada gear rope --resources Ty --rank Gd
        show Ada => gear.#=1 gear.Rope.number=10
    """)


def test_a_secret_try_is_not_named_in_a_refusal_to_a_player(shop):
    shop("buy Ada gear Xyzzy --resources Rm -d 1 --secret")
    with Campaign.open(shop.path) as campaign:
        press = Press("buy", {"name": "Ada", "sort": "gear", "what": "Van", "resources": "Gd"})
        assert Talker(campaign, "Ada").send(press).cause == "That cannot be done right now."
