from ledger import Campaign
from ledger.advice import TO_FILL
from projections import View
from projections import pending as waits


def buttons(band, name, players=False):
    with Campaign.open(band.path) as campaign:
        view = View.of(campaign, players=players)
        choices = [pending.advice for pending in waits.offered(view) if pending.who == view.find(name)]
        return {it.label: it for advice in choices for it in advice.suggestions}


def test_an_open_roll_offers_buyoffs_then_damage_then_the_other_stunts_and_done(band):
    band.hit("Ilsa", "Wolf", 4, "--complication Slip=1 --complication Alarm=5")
    offered = buttons(band, "Ilsa")
    assert [(label, it.price) for label, it in offered.items()] == [
        *(("Buy off Slip", 1), ("Inflict damage", 0), ("Critical", 4)),
        *(("Stunts…", None), ("Done", None)),
    ]
    assert offered["Stunts…"].fields["stunt"] is TO_FILL


def test_a_defense_offers_each_level_of_defense(band):
    band.defend("Ilsa", 3)
    assert buttons(band, "Ilsa")["Defend 3"].price == 3


def test_leftover_successes_give_way_to_the_next_roll_but_unbought_damage_does_not(band):
    band.roll("Teo", 2)
    assert "Done" in buttons(band, "Teo")
    band.hit("Ilsa", "Wolf", 1)
    band.roll("Wolf", 1)
    assert buttons(band, "Teo") == {}
    assert "Done" in buttons(band, "Teo", players=True)
    assert "Inflict damage" in buttons(band, "Ilsa")


def test_a_secret_roll_offers_players_nothing(band):
    band.hit("Ilsa", "Wolf", 3, "--secret")
    assert "Done" in buttons(band, "Ilsa")
    assert buttons(band, "Ilsa", players=True) == {}
