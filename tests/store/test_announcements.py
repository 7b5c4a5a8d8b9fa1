"""A server tells of writes, so nobody has to keep asking it."""

import time

import pytest

from tests.cli.web.serving import serving
from tests.store.places import FOUNDING, sql
from tests.table import Table

LISTENERS = "FROM pg_stat_activity WHERE application_name = ? AND query LIKE ?"


@pytest.fixture
def campaign(url):
    """Its connections go by the name of its schema."""
    server, _, name = url.partition("#")
    table = Table(f"{server}?application_name={name}#{name}")
    table.script(FOUNDING)
    return table


def watch_on(location):
    from ledger.store.announcements import ServerWatch

    watch = ServerWatch(location)
    assert watch.may_have_changed()
    return watch


def soon(happened):
    return any(happened() or time.sleep(0.01) for _ in range(1000))


def test_a_write_is_heard_once_and_only_by_its_own_campaign(campaign, url):
    own, other = watch_on(campaign.path), watch_on(f"{campaign.path}-2")
    assert not own.may_have_changed()
    campaign("award Ada 1 luck")
    assert soon(own.may_have_changed)
    assert not own.may_have_changed() and not other.may_have_changed()
    # They share a connection, which has asked nothing since it began to listen.
    assert sql(url, f"SELECT count(*) {LISTENERS}", url.partition("#")[2], "LISTEN%") == [(1,)]


def test_a_broken_connection_counts_as_a_change_and_is_made_again(campaign, url):
    watch = watch_on(campaign.path)
    assert sql(url, f"SELECT pg_terminate_backend(pid) {LISTENERS}", url.partition("#")[2], "LISTEN%")
    assert soon(watch.may_have_changed) and soon(lambda: not watch.may_have_changed())
    campaign("award Ada 1 luck")
    assert soon(watch.may_have_changed)


def test_a_page_hears_of_a_write_by_another_process(campaign, tmp_path):
    with serving(campaign.path, tmp_path / "links.json") as served, served.events("Ada") as events:
        for entry in (4, 5):
            campaign("award Ada 1 luck")
            assert next(events)["entry"] == entry
