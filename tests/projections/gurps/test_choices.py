from ledger import Campaign
from projections import View
from projections import pending as waits


def buttons(table, name="Lumen"):
    with Campaign.open(table.path) as campaign:
        view = View.of(campaign)
        choices = [pending.advice for pending in waits.offered(view) if pending.who == view.find(name)]
        return [(it.label, it.price) for advice in choices for it in advice.suggestions]


def test_a_check_that_is_owed_is_offered_until_it_is_recorded(lumen):
    assert buttons(lumen) == []
    assert "`cripple Lumen Light --no`" in lumen.text("effort Lumen Laser --percent 10 --dice 6,6,6")
    assert [label for label, _ in buttons(lumen)] == [
        "Passed the check on Light",
        "Crippled for a time",
        "Crippled for good",
    ]
    lumen("cripple Lumen Light --no")
    assert buttons(lumen) == []


def test_an_ongoing_stunt_is_offered_at_its_price_until_it_lapses(lumen):
    lumen("enhance Lumen Flight --percent 20 --fp 1 --dice 3,3,3")
    lumen("wait 1 minute")
    assert buttons(lumen) == [("Maintain Flight", 3)]
    before = lumen.show("Lumen", "fp")
    lumen("maintain Lumen Flight --dice 3,3,3")
    assert lumen.show("Lumen", "fp") == before - 3
    lumen("wait 2 minutes")
    assert buttons(lumen) == []


def test_a_single_use_is_offered_until_it_is_used(lumen):
    lumen("improvise Lumen Laser --as Flash --points 10 --dice 3,3,3")
    assert buttons(lumen) == [("Use Flash", None)]
    lumen("use Lumen Flash")
    assert buttons(lumen) == []
