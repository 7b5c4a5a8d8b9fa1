"""What the store assumes of eventsourcing beyond its documented interface. Run these before widening the pin."""

from contextlib import closing

import pytest
from eventsourcing.persistence import StoredEvent

from ledger.errors import Conflict
from ledger.store import open_store
from ledger.store.base import ENTRY, PAGE, STREAM, Row
from tests.store.places import FOUNDING, sql
from tests.table import Table


def test_our_queries_and_the_recorder_read_the_same_table(anywhere):
    with closing(open_store(anywhere.path)) as store:
        store.append([Row(4, ENTRY, b"four")])
        store.recorder.insert_events([StoredEvent(STREAM, 5, ENTRY, b"five")])
        assert list(store.rows(3, 5)) == [Row(4, ENTRY, b"four"), Row(5, ENTRY, b"five")]
        assert [event.state for event in store.select_events(STREAM, gt=3)] == [b"four", b"five"]
        assert sorted(store.numbered([4, 5])) == list(store.rows(3, 5))


def test_many_pages_are_stored_in_one_transaction(anywhere):
    rows = [Row(number, ENTRY, b"x") for number in (*range(4, PAGE + 10), 3)]
    with closing(open_store(anywhere.path)) as store:
        with pytest.raises(Conflict, match="Someone else wrote"):
            store.append(rows)
        assert store.last() == 3


def test_on_a_file_the_recorders_use_our_connection_and_never_the_librarys_pool(heroes):
    with closing(open_store(heroes.path)) as store:
        store.datastore.pool.close()
        store.insert_events([StoredEvent(STREAM, 4, ENTRY, b"four")])
        assert (len(store.select_events(STREAM)), store.checkpoint()) == (4, 0)
    assert sql(heroes.path, "PRAGMA journal_mode") == [("delete",)]


def test_every_connection_syncs_as_far_as_the_disk(heroes):
    pragmas = ("fullfsync", "checkpoint_fullfsync", "synchronous")
    with closing(open_store(heroes.path)) as store:
        assert [store.query(f"PRAGMA {pragma}")[0][0] for pragma in pragmas] == [1, 1, 3]


def test_the_recorder_uses_our_connection_and_never_the_librarys_pool(url):
    Table(url).script(FOUNDING)
    with closing(open_store(url)) as store:
        store.insert_events([StoredEvent(STREAM, 4, ENTRY, b"four")])
        assert len(store.select_events(STREAM)) == 4
        assert store.datastore.pool.closed
