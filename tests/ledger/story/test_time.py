"""The calendar, and downtime."""

import csv
import io

import pytest

from ledger.log import head
from ledger.log.read_models import reading


def test_with_a_calendar_game_time_reads_as_dates(heroes):
    heroes.plays("""
        wait 2 days => entry=4
        entry 4 => game_time="day 3, 00:00:00" clock=172800
        rules set calendar.start=soon => refused "must be a date"
        rules set calendar.start=1986-02-27
        session start
        wait 3 hours
        entry 3 => game_time="1986-02-27, 00:00:00"
        recap => game_time.0="1986-03-01, 00:00:00" game_time.1="1986-03-01, 03:00:00"
    """)
    assert "Game time: 1986-03-01, 03:00:00" in heroes.text("status")
    rows = list(csv.reader(io.StringIO(heroes.text("export --format csv"))))
    assert (rows[0][-1], rows[-1][-1]) == ("Game time", "1986-03-01, 03:00:00")


def test_each_entry_has_the_clock_that_the_state_had_after_it(heroes, monkeypatch):
    monkeypatch.setattr(head, "INTERVAL", 3)
    monkeypatch.setattr(head, "BYTES_PER_ENTRY", 10**9)
    monkeypatch.setattr(reading, "WINDOW", 4)
    heroes.script("\n".join(f"wait {hours} hours\nnote later" for hours in range(1, 9)))
    heroes("revert 8")
    expected, clock = [], 0
    for entry in heroes("log")["entries"]:
        clock += sum(event.get("seconds", 0) for event in entry["events"])
        expected.append(clock)
        assert heroes(f"entry {entry['entry']}")["clock"] == clock
    assert [entry["clock"] for entry in heroes("log")["entries"]] == expected


def test_downtime_pays_each_week_once_in_one_entry(heroes):
    heroes.plays("""
        character add Cy --stats "Ty Ty Ty Ty Ty Ty Ty"
        wait 3 days
        deed Ada dependable => entry=6
    """)
    assert "Ada, Bo and Cy have not donated this week" in heroes.text("downtime 3 weeks --except Cy")
    heroes.plays("""
        standings => heroes.0.earned=30 heroes.1.earned=30 heroes.2.earned=0
        status => entries=7 clock=2073600
        deed Ada dependable
        downtime 521 weeks => refused "at most 520"
    """)


@pytest.mark.parametrize("system", ["gurps", "storypath"])
def test_in_other_games_downtime_is_a_wait(table, system):
    table.plays(f"""
        init Test --system {system}
        downtime 2 weeks
        status => clock=1209600
    """)
