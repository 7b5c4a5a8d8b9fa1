import pytest

from ledger import Campaign
from ledger.log.head import Head
from projections import View, sheet


def test_an_interrupt_just_after_a_write_does_not_count_it_twice(heroes, monkeypatch):
    def interrupt(head, entry):
        raise KeyboardInterrupt

    with Campaign.open(heroes.path) as campaign:
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(Head, "follow", interrupt)
            campaign.execute(campaign.command("award", who="Ada", amount=5, reason="prompt"))
        assert sheet(View.of(campaign), "Ada").data["karma"]["earned"] == 5
