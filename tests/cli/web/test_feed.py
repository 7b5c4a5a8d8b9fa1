from contextlib import ExitStack
from itertools import islice

from tests.cli.web.conftest import keeps_secrets


def test_fifty_viewers_each_hear_of_every_entry_in_order(served, evening):
    with ExitStack() as viewers:
        streams = [viewers.enter_context(served.events("Players")) for _ in range(50)]
        for amount in (1, 2, 3):
            evening(f"award Bo {amount} luck")
        for events in streams:
            assert [it["entry"] for it in islice(events, 3)] == [14, 15, 16]


def test_a_players_stream_is_redacted(served, evening):
    with served.events("Judge") as judge, served.events("Ada", "?after=0") as player:
        evening('award Bo 9 "zebra favor" --secret')
        assert "zebra favor" in str(next(judge))
        heard = list(islice(player, 14))
    assert keeps_secrets(str(heard)) and "Bo gains 9" in str(heard[-1])


def test_a_viewer_who_reconnects_hears_what_was_missed(shared):
    with shared.events("Players", "?after=2", headers={"Last-Event-ID": "11"}) as events:
        assert [it["entry"] for it in islice(events, 2)] == [12, 13]
