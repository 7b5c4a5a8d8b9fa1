"""Play is not always recorded in order."""

import pytest

STATS = {"faserip": '--stats "Ty Ty Ty Ty Ty Ty Ty"', "gurps": "", "storypath": ""}


@pytest.fixture(params=STATS)
def autumn(request, table):
    """Sessions 1 (entries 3 to 5) and 3 (6 to 8), in each system."""
    table.script(f"""
        init Test --system {request.param}
        character add Ada {STATS[request.param]}
        session start Dam --date 2021-10-03
        award Ada 10 october
        session end
        session start Docks --date 2021-12-19 --number 3
        award Ada 20 december
        session end
    """)
    return table


def test_a_forgotten_session_takes_an_unused_number(autumn):
    autumn.plays("""
        session start --number 1 => refused "Session 1 has been played"
        session start --number 2 --date 2021-11-01 => warnings=absent
        award Ada 5 november
        session end => recap.session=2
        session start --number 2 => refused "Session 2 has been played"
        session start => events.0.number=4
        log --session 2 => entries.#=3 entries.1.day=2021-11-01
        status --as-of session:2 => entries=11
        status --as-of session:3 => entries=8
        status --as-of session:1 => entries=5 caveat=absent
        status --as-of 2021-11-30 => entries=5
    """)
    assert "This includes session 3" in autumn.text("status --as-of session:2")
    assert "This includes session 3" in autumn.text("statement Ada --as-of session:2")
    assert "This includes session 3" in autumn.call("export --format csv --as-of session:2").err
    assert "leaves out session 2" in autumn.text("status --as-of 2021-11-30")


def test_a_date_never_includes_a_session_dated_later(autumn):
    assert autumn("session start --date 2021-01-09 --dry-run")["warnings"]
    reply = autumn.text("session start --date 2021-01-09")
    assert "dated before session 3, of 2021-12-19" in reply and "session edit 4" in reply
    autumn.plays("""
        session end
        status --as-of 2021-10-31 => entries=5
        fork early.karma --as-of 2021-02-01 => refused "a later one was recorded first"
        session edit 4 --date 2022-01-09 => warnings=absent
        status --as-of 2021-12-31 => entries=8
        status --as-of 2022-01-09 => entries=10
        session edit 1 --date 2021-12-25 => warnings.#=1
    """)


def test_an_edit_changes_a_session_in_every_report_until_it_is_undone(autumn):
    autumn.plays("""
        session edit 3 --title Harbor --date 2021-11-19
        recap => title=Harbor date=2021-11-19
        status --players => session.title=Harbor session.date=2021-11-19
        entry 7 => day=2021-11-19
        entry 6 => corrected_by=[9]
        statement Ada --session 3 => lines.0.day=2021-11-19
        status --as-of 2021-11-30 => entries=8
        revert 6 => refused "entry 9"
        audit => findings.#=0
    """)
    assert "Session 3: Harbor (2021-11-19)" in autumn.text("export --format markdown").replace("\\", "")
    assert "2021-12-19" not in autumn.text("export --format hledger")
    autumn.plays("undo\nrecap => title=Docks date=2021-12-19\nentry 7 => day=2021-12-19")


def test_an_edit_needs_a_session_and_a_change(autumn):
    autumn.refused("session edit 2 --title X", because="There is no session 2")
    autumn.refused("session edit 1", status=2, because="Give --title, --date, --present or --absent")


def test_a_secret_title_stays_secret(autumn):
    autumn.plays("""
        session edit 3 --title Zebra --secret
        status => session.title=Zebra
        status --players => session.title=Docks
        recap => title=Docks
    """)
    assert "Zebra" not in autumn.text("log --players --json")


def test_a_journal_replays_sessions_out_of_order(autumn, tmp_path):
    autumn.script("session start --number 2\nsession edit 2 --date 2021-11-01\nnote late\nsession end")
    copy = type(autumn)(tmp_path / "copy.karma")
    copy.text("run -", autumn.text("export --format journal"))
    assert {it["day"] for it in copy("log --session 2")["entries"]} == {"2021-11-01"}


def test_the_party_of_an_earlier_session_is_those_who_were_there(heroes):
    heroes.script(f"""
        session start --absent Bo
        character add Cy {STATS["faserip"]}
        session end
        character add Dee {STATS["faserip"]}
        session start --absent Ada
    """)
    assert list(heroes("award party 40 x --for-session 1")["names"].values()) == ["Ada", "Cy"]
    assert list(heroes("award party,Dee 4 x --for-session 1")["names"].values()) == ["Ada", "Cy", "Dee"]
    assert list(heroes("award party 40 x --for-session 2")["names"].values()) == ["Bo", "Cy", "Dee"]
