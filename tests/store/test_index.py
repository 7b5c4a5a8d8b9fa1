import shutil

import pytest

from ledger import Campaign
from ledger.log.head import INTERVAL
from ledger.store import mapper
from tests.store.places import award_many, sql
from tests.table import Table

OPENING = 'init Harbor\ncharacter add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"\n'


@pytest.mark.parametrize("indexed", [True, False])
def test_a_date_means_the_last_entry_on_or_before_it(anywhere, indexed):
    days = ["2001-01-05", "2001-01-09", "2001-01-02", "2001-01-20"]
    anywhere.script("".join(f"award Bo 1 x --recorded-on {day}\n" for day in days))
    award_many(anywhere, INTERVAL)
    if not indexed:
        sql(anywhere.path, "DROP TABLE cache_read_models")
    ends = [anywhere(f"status --as-of 2001-01-{day}")["entries"] for day in ("02", "09", "19", "20", "31")]
    assert ends == [6, 6, 6, 7, 7]
    anywhere.refused("status --as-of 2001-01-01", because="Nothing was recorded")


def test_entries_beyond_the_index_are_decoded_once_however_often_they_are_searched(table, monkeypatch):
    table.script(OPENING + "award Ada 1 patrol\nnote quiet\n" * 5)
    with Campaign.open(table.path) as campaign:
        decoded, decode = [], mapper.decode
        monkeypatch.setattr(mapper, "decode", lambda *args: decoded.append(args[1]) or decode(*args))
        history = campaign.history()
        assert _numbers(history.entries(upto=8, tag="books:@2")) == [2, 3, 5, 7]
        assert _numbers(history.entries(4, tag="books:@2", newest_first=True)) == [11, 9, 7, 5]
        assert _numbers(history.entries(2, 6, tag="books:@2")) == [3, 5]
    assert decoded == list(range(1, 13))


def test_a_file_that_was_replaced_is_not_searched_from_memory(table, tmp_path):
    table.script(OPENING)
    other = Table(shutil.copy(table.path, tmp_path / "other.karma"))
    table.script("award Ada 1 patrol\nnote quiet")
    other.script("note quiet\naward Ada 1 patrol")
    with Campaign.open(table.path) as campaign:
        assert _numbers(campaign.history().entries(2, tag="books:@2")) == [3]
        shutil.copy(other.path, table.path)
        assert _numbers(campaign.history().entries(2, tag="books:@2")) == [4]


def _numbers(found):
    return [entry.number for entry in found]
