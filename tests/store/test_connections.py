"""Many campaigns share a few connections, and one process at a time leads."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from ledger import Campaign, Init
from tests.store.places import drop, sql
from tests.store.test_announcements import soon

OURS = "FROM pg_stat_activity WHERE application_name = ?"


def named(url):
    """The address, with connections that go by the name of its schema."""
    server, _, name = url.partition("#")
    return f"{server}?application_name={name}#{name}", name


def note(campaign, text):
    return campaign.execute(campaign.command("note", text=text)).entry.number


def test_many_campaigns_at_once_share_a_few_connections_and_each_keeps_its_own_entries(url):
    from ledger.store.connections import MOST_CONNECTIONS

    location, name = named(url)
    with ExitStack() as stack, ThreadPoolExecutor(20) as threads:
        campaigns = []
        for number in range(20):
            stack.callback(drop, f"{url}-{number}")
            init = Init(name=f"Table {number}", system="faserip")
            campaigns.append(stack.enter_context(Campaign.create(f"{location}-{number}", init)))

        def play(number):
            for _ in range(number):
                note(campaigns[number], f"at table {number}")
            return campaigns[number].store.last(), sql(url, f"SELECT count(*) {OURS}", name)[0][0]

        lasts, counts = zip(*threads.map(play, range(20)), strict=True)
        assert lasts == tuple(range(1, 21))
        assert 1 <= max(counts) <= MOST_CONNECTIONS
    assert soon(lambda: sql(url, f"SELECT count(*) {OURS}", name) == [(0,)])


def test_a_connection_that_the_server_ended_is_never_lent(url):
    from ledger.store.address import Address
    from ledger.store.server import Server

    location, name = named(url)
    server = Server(Address.of(location))
    for _ in range(2):
        with server.cursor() as cursor:
            assert cursor.execute("SELECT 1 AS one").fetchall() == [{"one": 1}]
        assert sql(url, f"SELECT pg_terminate_backend(pid, 5000) {OURS}", name) == [(True,)]


def test_a_schema_that_is_made_again_is_written_through_the_same_connections(url):
    init = Init(name="Test", system="faserip")
    with Campaign.create(url, init) as first:
        assert [note(first, "before") for _ in range(8)][-1] == 9
        drop(url)
        with Campaign.create(url, init) as second:
            assert note(second, "after") == 2


def test_one_leads_until_it_resigns_or_loses_its_connection(url):
    from ledger.store.leadership import Leadership

    location, name = named(url)
    first, second, elsewhere = Leadership(location), Leadership(url), Leadership(f"{url}-2")
    assert [it.is_ours() for it in (first, second, elsewhere, first)] == [True, False, True, True]
    sql(url, f"SELECT pg_terminate_backend(pid, 5000) {OURS}", name)
    assert [it.is_ours() for it in (first, second, first)] == [False, True, False]
    second.resign()
    assert soon(first.is_ours)
    first.resign()
    elsewhere.resign()
