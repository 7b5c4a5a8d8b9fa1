"""The retired are archived: no ordinary command reads them, and whatever asks for one finds them."""

import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger import Campaign
from ledger.log.fold import evolve
from ledger.log.snapshots import pack, unpack
from ledger.model import archive
from ledger.model.archive import ArchivedTable
from ledger.model.state import Listing, State
from tests.benchmarks.retired import SHEETS, script
from tests.store.states import serialized
from tests.table import Table

RETIRED = 300


@pytest.fixture(scope="module", params=SHEETS)
def built(request, tmp_path_factory):
    table = Table(tmp_path_factory.mktemp("archive") / "built.karma")
    table.script("\n".join(script(request.param, RETIRED)))
    return table


@pytest.fixture
def veteran(built, table):
    shutil.copy(built.path, table.path)
    return table


@pytest.fixture
def first_pages_read(monkeypatch):
    """The tables whose oldest page of the retired has been unpacked."""
    read, load = set(), ArchivedTable.load

    def noting(self, page):
        if page == 0 and page in self.unread:
            read.add(self.field)
        load(self, page)

    monkeypatch.setattr(ArchivedTable, "load", noting)
    return read


def oldest_retired(table):
    with Campaign.open(table.path) as campaign:
        return next((who, it.name) for who, it in campaign.history().state.roster.items() if it.retired)


def test_ordinary_commands_leave_the_long_retired_unread(veteran, first_pages_read, monkeypatch):
    # The backup that follows a session's end verifies everything, as it must.
    monkeypatch.setattr("cli.application.files.session_backups.keep_backup", lambda location: None)
    lines = (
        "status",
        "status --players",
        "recap",
        "recap --players",
        "show Ad",
        "award party 1 rescue",
        "award Ad 1 again",
    )
    for line in (*lines, "turn", "wait 1 hours", "undo", "character retire Fen", "session end"):
        veteran.text(line)
        # Names that tonight's foes take again are among the oldest.
        assert first_pages_read <= {"ids"}, line
    veteran("status")
    assert "roster" in first_pages_read


def test_the_archived_state_is_the_fold_of_the_entries(veteran):
    with Campaign.open(veteran.path) as campaign:
        history, folded = campaign.history(), campaign.system.state_type()
        for entry in history.entries():
            evolve(campaign.system, folded, entry)
    assert isinstance(history.state.roster, ArchivedTable)
    assert serialized(history.state) == serialized(folded)
    assert sum(it["retired"] for it in veteran("status")["characters"]) == RETIRED


def test_someone_in_the_archive_can_be_shown_paid_and_brought_back(veteran):
    who, name = oldest_retired(veteran)
    veteran.plays(f"""
        show {who} => retired=true
        award {who} 3 pension
        statement {who}
    """)
    assert name in veteran.text("undo")
    veteran.script(f"character return {who}\n" + "turn\n" * 130)
    assert name in veteran.text("status")
    veteran.plays(f"show {who} => retired=false\nverify => ok=true")


def test_a_few_entries_that_retire_many_bring_a_snapshot(heroes):
    heroes.script("""
        session start
        character add Drone --minion --count 200 --stats "Ty Ty Ty Ty Ty Ty Ty"
        session end
    """)
    with Campaign.open(heroes.path) as campaign:
        assert next(campaign.store.snapshots(0, 6, newest_first=True)).number == 6
    heroes.plays("character return Drone\nshow Drone200 => retired=false\nundo\nverify => ok=true")


def test_an_altered_archive_is_reported_and_rebuilt(veteran):
    who, _ = oldest_retired(veteran)
    with closing(sqlite3.connect(veteran.path)) as db, db:
        for number, state in db.execute("SELECT number, state FROM cache_snapshots").fetchall():
            altered = zlib.compress(zlib.decompress(state).replace(b'"0": "eJ', b'"0": "AA'))
            db.execute("UPDATE cache_snapshots SET state = ? WHERE number = ?", (altered, number))
    assert "verify --rebuild" in veteran.call(f"show {who}").err
    assert "does not match the log" in veteran.call("verify").err
    veteran.plays(f"verify --rebuild\nshow {who} => retired=true")


@given(
    st.lists(
        st.tuples(st.sampled_from(["add", "retire", "return", "delete", "save"]), st.integers(0, 9)),
        max_size=40,
    )
)
def test_an_archived_table_behaves_as_a_dict(steps):
    plain, packed = State(), State()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(archive, "ROWS_PER_PAGE", 3)
        for step, number in steps:
            who = f"@{number}"
            if step == "save":
                packed = unpack(State, pack(packed).text)
            for state in (plain, packed):
                if step == "add":
                    state.roster[who] = Listing(who, retired=number % 2 == 0)
                elif step == "delete":
                    state.roster.pop(who, None)
                elif step != "save" and who in state.roster:
                    state.roster[who].retired = step == "retire"
            assert packed.in_play() == plain.in_play()
            assert list(packed.roster) == list(plain.roster)
        assert serialized(packed) == serialized(plain)
