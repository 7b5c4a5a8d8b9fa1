"""A Python caller meets the same rules as a line does, and is answered in Python's names."""

import pytest

from ledger import Campaign, Command, Init, LedgerError, Refusal, StoreError
from ledger.common.story import Check
from ledger.integrity.forgery import check_genuine
from ledger.log import transaction
from ledger.log.entries import Log

AWARD = {"who": "Ada", "amount": 5, "reason": "rescue"}
ROLL = {"who": "Ada", "trait": "agility"}


@pytest.fixture
def campaign(heroes):
    with Campaign.open(heroes.path) as opened:
        yield opened


def earned(campaign):
    return campaign.history().state.balance("@2", "earned")


@pytest.mark.parametrize(
    ("verb", "fields", "options", "field", "cause"),
    [
        ("award", AWARD | {"amount": -1}, {}, "amount", "amount must be at least 1, not -1."),
        ("award", AWARD | {"amount": 10**5000}, {}, "amount", "amount can be at most"),
        ("award", {"who": "Ada", "amuont": 5}, {}, "", 'Did you mean "amount"'),
        ("award", AWARD | {"who": "Nobody"}, {}, "who", 'no character called "Nobody"'),
        ("award", AWARD | {"reason": "\udcff"}, {}, "reason", "reason is not valid text"),
        ("award", AWARD, {"nite": "agreed"}, "", 'Did you mean "note"'),
        ("award", AWARD, {"by": "two\nlines"}, "by", "by cannot hold line breaks"),
        ("award", AWARD, {"dice": [4]}, "dice", "4 is left over"),
        ("check", {"name": "Ada", "values": ("health=9999",)}, {}, "values", "expected 9999, actual 80"),
        ("check", {"name": "Ada", "values": ("helth=80",)}, {}, "", 'Did you mean "health"'),
        ("wait", {"count": 1, "unit": "fortnights"}, {}, "", "not a unit of game time"),
        ("roll", ROLL | {"trait": "\udcff"}, {}, "trait", "trait is not valid text"),
        ("roll", ROLL, {"dice": [101]}, "dice", "cannot show 101"),
        ("roll", ROLL, {"dice": [4.5]}, "dice", "dice must be whole numbers"),
        ("roll", ROLL, {"dice": [True]}, "dice", "dice must be whole numbers"),
        ("roll", ROLL, {"dice": "47"}, "dice", "dice must be whole numbers"),
    ],
)
def test_bad_input_names_its_field_and_stores_nothing(campaign, verb, fields, options, field, cause):
    with pytest.raises(LedgerError) as raised:
        campaign.execute(campaign.command(verb, **fields), **options)
    assert cause in raised.value.summary
    assert raised.value.field == field
    assert "--" not in str(raised.value)
    assert campaign.history().number == 3


def test_a_command_built_directly_is_checked_like_any_other():
    with pytest.raises(Refusal, match="name cannot be empty"):
        Init(name=" ", system="faserip")


def test_a_check_that_held_does_not_block_a_revert(campaign):
    award = campaign.execute(campaign.command("award", **AWARD)).entry
    campaign.execute(campaign.command("check", name="Ada", values=("karma.earned=5",)))
    campaign.execute(campaign.command("revert", entry=award.number))
    assert earned(campaign) == 0


def test_a_false_check_that_an_earlier_release_stored_is_not_called_forged(campaign, monkeypatch):
    with monkeypatch.context() as released:
        released.setattr(Check, "resolved", Command.resolved)
        campaign.execute(campaign.command("check", name="Ada", values=("health=9999",)))
    campaign.execute(campaign.command("award", **AWARD))
    check_genuine(campaign.log)
    assert earned(campaign) == 5


def test_a_dry_run_leaves_the_state_as_it_was(campaign):
    receipt = campaign.execute(campaign.command("award", **AWARD), dry_run=True)
    assert (receipt.state.balance("@2", "earned"), earned(campaign)) == (5, 0)


def test_an_entry_refused_after_its_decision_is_rolled_back(campaign, monkeypatch):
    monkeypatch.setattr(transaction, "LARGEST_ENTRY", 10)
    with pytest.raises(Refusal, match="One entry can hold at most"):
        campaign.execute(campaign.command("award", **AWARD))
    assert earned(campaign) == 0


def test_a_failed_write_is_rolled_back(campaign, monkeypatch):
    def fail(log, entry):
        raise StoreError("The disk is gone.")

    monkeypatch.setattr(Log, "append", fail)
    with pytest.raises(StoreError, match="disk is gone"):
        campaign.execute(campaign.command("award", **AWARD))
    assert earned(campaign) == 0
