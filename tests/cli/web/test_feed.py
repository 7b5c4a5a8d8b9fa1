import shutil
from contextlib import ExitStack
from itertools import islice
from threading import Semaphore

from cli.application.files import file_watch
from cli.web.pages.routes import ROUTES
from cli.web.server import feed
from cli.web.server.links import Keyring
from tests.cli.web.conftest import keeps_secrets
from tests.faults.crashes import other_laptop
from tests.table import Table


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


def test_a_stream_has_beats_only_if_they_are_asked_for(shared):
    with shared.events("Players", "?after=12&beats=1") as events:
        assert [list(it) for it in islice(events, 2)] == [
            ["entry", "text", "words", "whisper"],
            ["seal"],
        ]


def test_an_idle_server_leaves_the_file_alone_and_whole(served, evening, tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "BEAT_SECONDS", 0)
    monkeypatch.setattr(file_watch, "SETTLING_SECONDS", 0)
    with served.events("Judge", "?beats=1") as events:
        served.post("Judge", line="award Bo 1 luck")
        assert next(it for it in events if "entry" in it)["entry"] == 14
        list(islice(events, 5))
        loans = []
        served.web.pool.on_loan = loans.append
        list(islice(events, 5))
        assert loans == []
        assert Table(shutil.copy(evening.path, tmp_path / "copy.karma"))("verify")["entries"] == 14
        evening("award Bo 2 luck")
        assert next(it for it in events if "entry" in it)["entry"] == 15


def test_a_page_follows_a_file_of_the_same_length_that_a_sync_delivers(served, evening):
    other = other_laptop(evening, 1)
    served.post("Judge", line="note unsynced")
    with served.events("Judge", "?beats=1") as events:
        first = next(events)["seal"]
        other.path.replace(evening.path)
        assert next(event for event in events if event["seal"] != first)["seal"] == evening("status")["seal"]
    served.post("Judge", line="note afterwards")
    log = served.get("Judge", "log").text
    assert "afterwards" in log and "deed-0" in log and "unsynced" not in log
    evening.plays("verify => ok=true entries=15")


def test_a_write_in_this_process_is_told_without_a_look_at_the_file(served, monkeypatch):
    monkeypatch.setattr(feed.Feed, "may_have_changed", lambda self: False)
    with served.events("Ada", "?beats=1") as events:
        next(events)
        served.post("Judge", line="award Bo 1 luck")
        assert next(events)["entry"] == 14


def test_a_stream_sleeps_while_nothing_happens(served, monkeypatch):
    rounds, passes, catch_up = Semaphore(0), [], feed.Feed._catch_up
    monkeypatch.setattr(feed.Feed, "may_have_changed", lambda self: rounds.release())
    monkeypatch.setattr(feed.Feed, "_catch_up", lambda self: passes.append(self) or catch_up(self))
    monkeypatch.setattr(feed, "BEAT_SECONDS", 600)
    with served.events("Ada"):
        assert all(rounds.acquire(timeout=30) for _ in range(4))
        assert len(passes) == 1


def test_a_link_that_another_process_replaces_ends_its_stream_and_hears_no_more(served, evening):
    with served.events("Ada") as events:
        Keyring(served.web.keyring.path).replace()
        evening("award Bo 1 luck")
        assert list(events) == []


def test_a_stream_outlives_the_others_and_the_watcher_starts_again(served, evening):
    for entry in (14, 15):
        with served.events("Ada") as events:
            with served.events("Players"):
                pass
            evening("award Bo 1 luck")
            assert next(events)["entry"] == entry


def test_an_unknown_parameter_does_not_have_a_page_made_again(served, monkeypatch):
    made, audit = [], ROUTES["audit"]
    monkeypatch.setitem(ROUTES, "audit", lambda pages, query: made.append(query) or audit(pages, query))
    for reader in ("Judge", "Players", "Ada"):
        for query in ("", "?x=1", "?x=2&number=3", "?name=Ada&x=4"):
            assert served.get(reader, f"audit{query}").status_code == 200
    assert made == [{}, {"name": "Ada"}] * 3
