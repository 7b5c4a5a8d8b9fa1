"""Another writer, or a broken connection, at the worst moment."""

import pytest

from ledger import Campaign, Refusal, StoreError
from ledger.errors import Conflict, Disconnected, Unavailable
from ledger.log.head import INTERVAL
from ledger.store import open_store
from tests.store.places import award_many, connection_to, on_server, verdict


@pytest.fixture
def campaign(anywhere):
    with Campaign.open(anywhere.path) as opened:
        yield opened


def command(campaign, verb, **values):
    return campaign.system.commands[verb].of(values)


def award(campaign):
    return command(campaign, "award", who="Ada", amount="5", reason="rescue")


def at_next_write(campaign, instead):
    """`instead(write)` runs in place of the next append."""
    append = campaign.store.insert_events

    def once(row):
        campaign.store.insert_events = append
        instead(lambda: append(row))

    campaign.store.insert_events = once


def overtake(campaign, table, line):
    at_next_write(campaign, lambda write: (table(line), write()))


def lose_the_answer(write):
    write()
    raise Disconnected("lost")


def test_a_lost_race_is_decided_again_with_the_same_dice(anywhere, campaign):
    tried = []
    append = campaign.log.append
    campaign.log.append = lambda entry: (tried.append(entry), append(entry))
    overtake(campaign, anywhere, "note first")
    campaign.execute(command(campaign, "dice", notation="9d100"))
    assert [entry.number for entry in tried] == [4, 5]
    assert tried[0].dice == tried[1].dice


def test_the_loser_cannot_spend_what_the_winner_spent(anywhere, campaign):
    anywhere("award Ada 10 rescue")
    overtake(campaign, anywhere, "spend Ada 10 taxi")
    with pytest.raises(Refusal, match="Ada cannot pay 10"):
        campaign.execute(command(campaign, "spend", name="Ada", amount="10", reason="lunch"))
    assert anywhere("status")["entries"] == 5


def test_undo_never_changes_its_target(anywhere, campaign):
    overtake(campaign, anywhere, "award Bo 7 rescue")
    with pytest.raises(Refusal, match="Someone else wrote"):
        campaign.execute(command(campaign, "undo"))
    assert anywhere.show("Bo", "karma.earned") == 7


def test_two_writers_of_the_very_same_entry_are_both_stored(anywhere, campaign):
    at_next_write(campaign, lambda write: (write(), write()))
    assert campaign.execute(award(campaign)).entry.number == 5
    assert anywhere.show("Ada", "karma.earned") == 10


def test_racing_writers_with_one_key_store_it_once(anywhere, campaign):
    overtake(campaign, anywhere, "award Ada 5 rescue --id k")
    assert campaign.execute(award(campaign), key="k").repeated
    assert anywhere.show("Ada", "karma.earned") == 5


def test_a_lost_acknowledgement_does_not_double_the_entry(anywhere, campaign):
    at_next_write(campaign, lose_the_answer)
    assert campaign.execute(award(campaign)).entry.number == 4
    assert anywhere.show("Ada", "karma.earned") == 5


def test_a_write_that_lands_late_is_not_doubled(anywhere, campaign):
    def delayed(late):
        at_next_write(campaign, lambda write: (late(), write()))
        raise Disconnected("lost")

    at_next_write(campaign, delayed)
    campaign.execute(award(campaign))
    assert anywhere.show("Ada", "karma.earned") == 5


def test_a_lost_acknowledgement_does_not_double_a_script(anywhere, campaign):
    at_next_write(campaign, lose_the_answer)
    with campaign.staged() as draft:
        draft.execute(award(draft))
        draft.execute(award(draft))
    assert anywhere.show("Ada", "karma.earned") == 10


def test_a_script_is_refused_whole_if_the_head_moved(anywhere, campaign):
    with pytest.raises(Conflict, match="Someone else wrote"), campaign.staged() as draft:
        draft.execute(award(draft))
        draft.execute(award(draft))
        anywhere("note first")
    assert anywhere("status")["entries"] == 4


@pytest.mark.parametrize(
    ("failure", "words"), [(Disconnected, "may or may not be stored"), (Unavailable, "Nothing was stored")]
)
def test_giving_up_says_only_what_is_known(campaign, monkeypatch, failure, words):
    def fail(row):
        raise failure("no")

    monkeypatch.setattr("ledger.log.append.RETRY_SECONDS", 0.01)
    campaign.store.insert_events = fail
    with pytest.raises(StoreError, match=words):
        campaign.execute(award(campaign))
    assert campaign.history().state.balance("@2", "earned") == 0


def test_a_report_neither_fails_nor_queues_behind_a_writer(anywhere):
    award_many(anywhere, INTERVAL + 5)
    store = open_store(anywhere.path)
    store.clear_caches()
    with connection_to(anywhere.path) as other:
        other.execute(
            "BEGIN; LOCK karmaledger IN EXCLUSIVE MODE" if on_server(anywhere.path) else "BEGIN IMMEDIATE"
        )
        assert anywhere.show("Ada", "karma.earned") == INTERVAL + 5
        assert list(store.snapshots(0, INTERVAL + 8)) == []
    store.close()


def test_a_rebuild_under_a_reader_loses_no_rows(anywhere, campaign):
    award_many(anywhere, INTERVAL + 5)
    entries = campaign.history().entries(tag="books:@2")
    next(entries)
    campaign.store.clear_caches()
    assert len(list(entries)) == INTERVAL + 5
    assert verdict(anywhere)["ok"]
