"""Rules through the Python API, where a refusal is data."""

import pytest

from ledger import Campaign, Refusal
from ledger.advice import TO_FILL
from tests.ledger.storypath.band import POOL


@pytest.fixture
def campaign(band):
    with Campaign.open(band.path) as campaign:
        yield campaign


def refusal(campaign, verb, because, **fields):
    before = campaign.history().number
    with pytest.raises(Refusal, match=because) as caught:
        campaign.execute(campaign.command(verb, **fields))
    assert campaign.history().number == before
    return caught.value


def suggestions(error):
    return [suggestion for advice in error.advice for suggestion in advice.suggestions]


def test_a_blinded_attacker_is_offered_the_buyoff_that_lets_the_stunt_through(band, campaign):
    band.hit("Draugr", "Ilsa", 2)
    band("stunt Draugr blinding 2")
    band.hit("Ilsa", "Wolf", 2)
    error = refusal(campaign, "stunt", "unless Blinded is bought off", name="Ilsa", stunt="inflict-damage")
    (buyoff,) = suggestions(error)
    assert (buyoff.verb, buyoff.label, buyoff.price) == ("buyoff", "Buy off Blinded", 2)
    campaign.execute(campaign.command("buyoff", **{**buyoff.fields, "name": buyoff.fields["name"].id}))
    campaign.execute(campaign.command("stunt", name="Ilsa", stunt="inflict-damage"))
    assert band.show("Wolf", "injuries") == 1


def test_disarming_someone_with_several_weapons_offers_each(band, campaign):
    band.hit("Draugr", "Ilsa", 1)
    error = refusal(campaign, "stunt", "could be meant for", name="Draugr", stunt="disarm")
    assert error.field == "weapon"
    assert [it.fields["weapon"] for it in suggestions(error)] == ["Spear", "Knife", "Taser", "Bow"]


def test_a_refusal_tells_of_the_targets_armor_and_weapons(band, campaign):
    band("character edit Draugr --soft-armor 3 --note mail")
    band.hit("Ilsa", "Draugr", 1)
    error = refusal(campaign, "stunt", "3 of them for soft armor", name="Ilsa", stunt="inflict-damage")
    assert error.field == "stunt"
    error = refusal(campaign, "stunt", "Choose from Axe", name="Ilsa", stunt="disarm", weapon="Club")
    assert error.field == "weapon"


def test_a_narrated_stunt_asks_for_a_note(band, campaign):
    band.roll("Ilsa", 1)
    error = refusal(campaign, "stunt", "has to be narrated", name="Ilsa", stunt="difficult")
    assert error.field == "note"
    assert [(it.verb, it.fields) for it in suggestions(error)] == [("", {"note": TO_FILL})]


def test_advice_names_a_stunt_as_this_table_does(band, campaign):
    band(
        "rules set stunts.gain-control.effect=story stunts.reversal.effect=control stunts.reversal.on=grapple"
    )
    band.grapple()
    band.hit("Draugr", "Ilsa", 3)
    error = refusal(campaign, "stunt", "in control can buy pin", name="Draugr", stunt="pin")
    assert [it.fields["stunt"] for it in suggestions(error)] == ["reversal"]


@pytest.mark.parametrize(
    ("fields", "because", "field"),
    [
        ({"name": "Wolf", "momentum": 1}, "is an NPC", "momentum"),
        ({"momentum": 1}, "holds 0 Momentum", "momentum"),
        ({"helping": "Ilsa"}, "their own roll", "helping"),
        ({"pool": "Juggling+Might"}, "no Skill or Attribute", "pool"),
        ({"complications": ("Alarm=0",)}, "from 1 to", "complications"),
    ],
)
def test_a_refused_roll_names_the_field_at_fault(campaign, fields, because, field):
    error = refusal(campaign, "roll", because, **{"name": "Ilsa", "pool": POOL, **fields})
    assert error.field == field
    assert "--" not in str(error)
