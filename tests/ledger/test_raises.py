"""In GURPS and Storypath, one command pays for a raise and writes it down."""

import pytest

from cli.application import Actor, Application, Refused, Request, Stored
from ledger import Campaign


@pytest.fixture
def gurps(table):
    table.script("init G --system gurps\ncharacter add Bo --skill Stealth=12\naward Bo 50 adventure")
    return table


@pytest.fixture
def storypath(table):
    table.script("init S --system storypath\ncharacter add Ilsa --trait Stamina=2\naward Ilsa 30 deeds")
    return table


def test_an_attribute_is_paid_for_and_raised_in_one_entry_that_one_undo_takes_back(gurps):
    before = gurps("show Bo")
    gurps.plays("""
        advance Bo ht --to 11
        show Bo => points=40 total_points=50 attributes.HT=11 fp=11
        audit => findings.#=0
        undo
    """)
    assert gurps("show Bo") == before


def test_a_level_is_bought_once_and_only_the_next(gurps):
    gurps.plays("""
        advance Bo DX --to 12 => refused "DX is 10"
        advance Bo DX --to 11
        advance Bo DX --to 11 => refused "DX is 11"
        show Bo => points=30 attributes.DX=11
    """)


def test_a_price_is_the_rules_or_the_one_named(gurps):
    gurps.plays("""
        advance Bo Stealth --to 13 => refused "no usual price" --price
        advance Bo ste --to 13 --price 4
        advance Bo IQ --to 11 --price 47 => refused "they have 46"
        advance Bo Flying --to 1 --price 1 => refused "Flying"
        rules set prices.iq=15
        advance Bo IQ --to 11
        show Bo => points=31 skills.Stealth=13 attributes.IQ=11 attributes.Will=11
    """)


def test_a_dot_of_stamina_adds_the_slot_that_wakes_a_fallen_hero(storypath):
    storypath.script("injure Ilsa 4")
    assert storypath.show("Ilsa", "status") == "taken-out"
    storypath("advance Ilsa Stamina --to 3")
    assert (storypath.show("Ilsa", "xp"), storypath.show("Ilsa", "attributes.Stamina")) == (20, 3)
    assert storypath.show("Ilsa", "status") != "taken-out"


def test_no_trait_rises_past_the_highest_rating(storypath):
    storypath.plays("""
        rules set traits.most=2
        advance Ilsa Stamina --to 3 => refused "Stamina"
    """)


def test_a_player_asks_and_a_second_request_for_the_same_level_cannot_be_approved(gurps):
    with Campaign.open(gurps.path) as campaign:
        player = Application(campaign, Actor.player("@2"))
        raising = Request(campaign.command("advance", name="@2", trait="DX", to=11, price=1))
        assert isinstance(player.submit(raising), Refused)
        asking: Request = player.put_to_judge(raising, "@2")
        assert [type(player.submit(asking)) for _ in range(2)] == [Stored, Stored]
    gurps.plays("""
        requests => "requests.0.what=DX to be raised to 11 (price 1, usually 20)"
        show Bo => points=50
        approve 4
        approve 5 => refused "DX is 11"
        show Bo => points=49 attributes.DX=11
    """)


@pytest.mark.parametrize(("game", "hero"), [("gurps", "Bo"), ("storypath", "Ilsa")])
def test_whoever_only_spends_is_told_that_no_sheet_changed(request, game, hero):
    assert "This changed no sheet" in request.getfixturevalue(game).text(f'spend {hero} 20 "DX to 11"')


@pytest.mark.parametrize(
    ("game", "hero", "asked", "ending"),
    [
        ("gurps", "Bo", "dx --to 11 --price 1", "(price 1, usually 20)"),
        ("gurps", "Bo", "DX --to 11 --price 20", "(price 20)"),
        ("gurps", "Bo", "DX --to 11", "raised to 11"),
        ("gurps", "Bo", "Stealth --to 13 --price 2", "(price 2)"),
        ("storypath", "Ilsa", "Stamina --to 3 --price 1", "(price 1, usually 10)"),
    ],
)
def test_a_request_at_another_price_tells_the_judge_the_usual_one(request, game, hero, asked, ending):
    table = request.getfixturevalue(game)
    table(f'request {hero} "advance {hero} {asked}"')
    assert table("requests")["requests"][0]["what"].endswith(ending)


def test_a_price_of_one_is_told_in_the_singular(gurps):
    assert "Bo pays 1 point: " in gurps.text("advance Bo DX --to 11 --price 1")
