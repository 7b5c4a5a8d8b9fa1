"""An old log's sessions are the campaign's own."""

import datetime

import pytest

from tests.table import Table

PLAIN = '--stats "Ty Ty Ty Ty Ty Ty Ty" --earned 0'


def day(session):
    return (datetime.date(2021, 1, 2) + datetime.timedelta(weeks=session)).isoformat()


def log(sessions, columns=("Session", "Date")):
    """Ten Karma for each session's number."""
    rows = [
        [
            *({"Session": str(number), "Date": day(number)}[it] for it in columns),
            f"deed {number}",
            str(10 * number),
        ]
        for number in sessions
    ]
    return "\n".join(",".join(row) for row in [[*columns, "Reason", "Amount"], *rows])


@pytest.fixture
def moving(table):
    table.script(f"init Test\ncharacter add Kit {PLAIN}\ncharacter add Moss {PLAIN}")
    return table


SHAPES = pytest.mark.parametrize("columns", [("Session", "Date"), ("Date",), ("Session",)], ids="-".join)


@SHAPES
def test_a_log_brings_its_sessions(moving, columns):
    moving.text("import - --character Kit", log(range(1, 31), columns))
    moving.text("import - --character Moss", log([2, 30], columns))
    date = day(2) if "Date" in columns else ""
    moving.plays("""
        recap => session=30 open=false
        recap --session 2 => story.#=2 totals.0.gained=20 totals.1.gained=20 past=true
        goal Kit Cape --price 9000
        standings => heroes.0.sessions=30 heroes.0.per_session=155.0 heroes.0.goal.pace=280.0 heroes.1.sessions=2
        show Kit --as-of session:3 => karma.earned=60 lifetime.sessions=3
        show Moss --as-of session:1 => karma.earned=0
        session start => events.0.number=31
        recap => session=31 story.#=0 totals.#=0
        briefing => last_session.session=30
        award party 1 forgotten --for-session 3 => events.#=1
        verify
    """)
    assert moving("recap --session 2")["date"] == date
    assert not moving("audit")["findings"]


@SHAPES
def test_a_log_that_is_imported_again_adds_no_session(moving, columns):
    moving.text("import - --character Kit", log(range(1, 4), columns))
    entries = moving("status")["entries"]
    moving.text("import - --character Kit", log(range(1, 4), columns))
    moving.plays(f"status => entries={entries}\nundo\nsession start => events.0.number=1")


@SHAPES
def test_a_log_that_comes_during_a_session_is_not_in_its_recap(moving, columns):
    moving("session start --number 4")
    moving.text("import - --character Kit", log(range(1, 4), columns))
    moving.plays("""
        recap => session=4 open=true story.#=0 totals.#=0
        recap --session 3 => totals.0.gained=30
        award Kit 1 tonight
        statement Kit --session 4 => lines.#=1 accounts.earned=61
        standings => heroes.0.sessions=4 heroes.1.sessions=1
    """)


def test_dates_that_another_log_lacked_take_their_places(moving):
    moving.text("import - --character Kit", log([1, 3, 5], ("Date",)))
    moving.text("import - --character Moss", log([2, 3, 4], ("Date",)))
    for number in range(1, 6):
        recap = moving(f"recap --session {number}")
        assert (recap["date"], recap["totals"][0]["gained"]) == (day(number), 10 * number)
    moving.plays("standings => heroes.0.sessions=3 heroes.1.sessions=3\nsession start => events.0.number=6")


def test_a_log_with_numbers_corrects_those_that_dates_gave(moving):
    moving.text("import - --character Kit", log([2, 4], ("Date",)))
    moving.text("import - --character Moss", log([1, 2, 3, 4, 5]))
    moving.plays("""
        recap --session 4 => totals.0.gained=40 totals.1.gained=40
        recap --session 1 => totals.#=1
        session start => events.0.number=6
    """)


def test_a_past_session_pays_nothing_and_moves_no_clock(table):
    table.script(f"""
        init Test --set counters.fate.refills=session --set counters.fate.refill=3
        character add Kit {PLAIN}
        award Kit 20 early
    """)
    before = table("show Kit")
    table.plays("session add Dam --date 2021-01-02 --present Kit => events.#=2\nstatus => clock=0")
    assert table("show Kit") | {"lifetime": None} == before | {"lifetime": None}
    table.refused("session add --number 1", because="Session 1 has been played")


@pytest.fixture
def playing(moving):
    """Sessions 1 and 2 were played here, in 2022."""
    for number in (1, 2):
        moving.script(f"session start --date 2022-01-0{number}\naward Kit {number} here\nsession end")
    return moving


def gained(table, session):
    return table(f"recap --session {session}")["totals"][0]["gained"]


@SHAPES
def test_a_number_that_was_also_played_here_is_asked_about(playing, columns):
    refused = playing.call("import - --character Kit", log(range(1, 6), columns))
    assert refused.status == 1 and "become session 6?" in refused.err
    playing.text("import - --character Kit --answer apart", log(range(1, 6), columns))
    assert [gained(playing, number) for number in range(1, 8)] == [10, 20, 30, 40, 50, 1, 2]
    playing.plays("""
        standings => heroes.0.sessions=7 heroes.1.sessions=2
        show Kit --as-of session:6 => karma.earned=151
        session start => events.0.number=8
    """)


@SHAPES
def test_it_is_asked_only_once_that_they_are_the_same(playing, columns):
    playing.text("import - --character Kit --answer same", log(range(1, 6), columns))
    playing.text("import - --character Kit", log(range(1, 6), columns))
    playing.plays("recap --session 1 => date=2022-01-01\nshow Kit => karma.earned=153")


def copy_in(table, columns, sessions=range(1, 9)):
    """As an import did before logs brought their sessions."""
    flags = {"Session": "--for-session {0}", "Date": "--date {1}"}
    filed = " ".join(flags[column] for column in columns)
    table.script("\n".join(f"backfill Kit {10 * it} old {filed.format(it, day(it))}" for it in sessions))


@SHAPES
@pytest.mark.parametrize("log_first", [True, False])
def test_an_older_campaign_gains_its_sessions_with_a_newer_rule(table, tmp_path, columns, log_first):
    table.script(
        f"init Test --set imports.sessions=false\ncharacter add Kit {PLAIN}\ngoal Kit Cape --price 9000"
    )
    if log_first:
        copy_in(table, columns)
    for number in (1, 2):
        table.script(f"session start --date 2022-01-0{number}\naward Kit {number} here\nsession end")
    if not log_first:
        copy_in(table, columns)
    before = table("standings")
    table.refused("rules set imports.sessions=true", because="become session 9?")
    assert "8 past sessions added" in table.text("rules set imports.sessions=true --sessions apart")
    assert [gained(table, number) for number in range(1, 11)] == [*range(10, 90, 10), 1, 2]
    table.plays("""
        standings => heroes.0.sessions=10 heroes.0.goal.pace=42.6
        standings --players => heroes.0.sessions=10 heroes.0.goal.pace=42.6
        show Kit --as-of session:2 => karma.earned=30 lifetime.sessions=2
        show Kit --as-of session:9 => karma.earned=361 lifetime.sessions=9
        statement Kit --session 9 => lines.#=1 accounts.earned=361
        session start --dry-run => events.0.number=11
        audit => findings.#=0
        verify
    """)
    copy = Table(tmp_path / "copy.karma")
    copy.text("run -", table.text("export --format journal"))
    assert copy("standings") == table("standings") and copy("status")["entries"] == table("status")["entries"]
    table("undo")
    assert table("standings") == before


def test_a_long_log_that_came_during_a_session_leaves_that_one_attended(table):
    table.script(f"init Test --set imports.sessions=false\ncharacter add Kit {PLAIN}")
    table("session start --date 2022-01-01")
    copy_in(table, ("Session", "Date"), range(1, 13))
    table.plays("""
        rules set imports.sessions=true --sessions apart
        standings => heroes.0.sessions=13
        log --session 1 => entries.#=1
        recap => session=13 totals.#=0
    """)


def test_a_script_can_adopt_the_rule_and_a_dry_run_does_not(table):
    table.script(f"init Test --set imports.sessions=false\ncharacter add Kit {PLAIN}")
    copy_in(table, ("Date",))
    table.plays("rules set imports.sessions=true --dry-run\nstatus => session=null")
    assert table.script("rules set imports.sessions=true\nsession start")[1]["events"][0]["number"] == 9


def test_the_chronicle_and_a_dossier_tell_the_past_first(playing):
    playing("note 'Kit is back' --for-session 2")
    playing.text("import - --answer apart --answer public", "Session 1: Dawn, 2021-01-09\nKit arrives.")
    story = playing.text("export --format markdown")
    places = [
        story.index(words) for words in ("## Session 1: Dawn", "Kit arrives", "## Session 2", "## Session 3")
    ]
    assert places == sorted(places) and "Between sessions" not in story[places[0] : places[1]]
    playing.plays("dossier Kit => notes.0.session=1 notes.1.session=3")


def test_an_opening_balance_that_a_later_log_tells_counts_once_in_the_past(table):
    table.script(
        f"init Test\ncharacter add Kit {PLAIN.replace('earned 0', 'earned 60')}\nsession start --number 4"
    )
    table.text("import - --character Kit", log(range(1, 4)))
    table.plays("show Kit => karma.earned=60\nshow Kit --as-of session:2 => karma.earned=30")
    assert "Kit's opening balance falls by 60 Karma" in table.text("log")


def test_until_then_a_further_log_makes_no_sessions(table):
    table.script(f"init Test --set imports.sessions=false\ncharacter add Kit {PLAIN}")
    copy_in(table, ("Session", "Date"), [1])
    assert "imports.sessions=true" in table.text("import - --character Kit", log([2, 3]))
    table.plays("rules set imports.sessions=true\nstandings => heroes.0.sessions=3\nrecap => session=3")


@pytest.mark.parametrize("both", [True, False])
def test_past_sessions_come_through_a_merge_once(moving, tmp_path, both):
    moving(f"backup {tmp_path / 'other.karma'}")
    other = Table(tmp_path / "other.karma")
    other.text("import - --character Kit", log(range(1, 4)))
    if both:
        moving.text("import - --character Moss", log(range(1, 4)))
    moving.script("session start --date 2022-01-01\naward Kit 1 here\nsession end")
    moving(f"merge {other.path}")
    assert [gained(moving, number) for number in range(1, 5)] == [10, 20, 30, 1]
    moving.plays("show Kit => lifetime.sessions=4\nshow Kit --as-of session:2 => karma.earned=30\nverify")
