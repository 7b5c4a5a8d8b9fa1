import pytest

from ledger import Campaign
from ledger.advice import TO_FILL
from projections import View
from projections.lens import lens_of


def buttons(band, name, players=False):
    with Campaign.open(band.path) as campaign:
        view = View.of(campaign, players=players)
        choices = lens_of(view).choices(view, view.find(name))
        return {it.label: it for advice in choices for it in advice.suggestions}


def test_an_open_roll_offers_buyoffs_then_stunts_at_each_price_then_done(band):
    band.hit("Ilsa", "Wolf", 3, "--complication Slip=1 --complication Alarm=4")
    prices = {label: it.price for label, it in buttons(band, "Ilsa").items()}
    first, *_, last = prices
    assert (first, last) == ("Buy off Slip", "Done")
    assert [prices[f"Knockdown {level}"] for level in (1, 2, 3)] == [1, 2, 3]
    assert (prices["Knock back (short)"], prices["Knock back (medium)"]) == (1, 3)
    assert not {"Critical", "Feint 4", "Buy off Alarm"} & set(prices)


@pytest.mark.parametrize("situation", ["attack", "grapple", "defense"])
def test_every_button_can_be_pressed_and_costs_what_it_says(band, situation):
    band("character edit Draugr --soft-armor 1 --note mail")
    if situation == "attack":
        band.hit("Ilsa", "Draugr", 4, "--weapon Spear --path --complication Slip=1")
    else:
        band.hit("Draugr", "Ilsa", 3)
        band.script("stunt Draugr knockdown 2\nstunt Draugr establish-grapple 1")
        if situation == "grapple":
            band.hit("Ilsa", "Draugr", 4)
        else:
            band.defend("Ilsa", 4)
    priced = [it for it in buttons(band, "Ilsa").values() if it.price is not None]
    assert len(priced) >= 5
    for button in priced:
        fields = {**button.fields, "name": "Ilsa"}
        remarks = {"note": "so it goes"} if fields.pop("note", None) else {}
        with Campaign.open(band.path) as campaign:
            campaign.execute(campaign.command(button.verb, **fields), **remarks)
        assert band.show("Ilsa", "unspent") == 4 - button.price, button
        band("undo")


def test_a_button_leaves_blank_what_only_the_buyer_knows(band):
    band.roll("Ilsa", 1)
    fields = buttons(band, "Ilsa")["Complicate 1"].fields
    assert (fields["target"], fields["note"]) == (TO_FILL, TO_FILL)


def test_a_secret_roll_offers_players_nothing(band):
    band.hit("Ilsa", "Wolf", 3, "--secret")
    assert "Done" in buttons(band, "Ilsa")
    assert buttons(band, "Ilsa", players=True) == {}
