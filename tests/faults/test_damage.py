"""Files that were cut short or scribbled on."""

import random

import pytest

from tests.store.places import FOUNDING, award_many, overwrite, sql, verdict
from tests.table import Table

PAGE = 4096
AWARDS = 300


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    table = Table(tmp_path_factory.mktemp("whole") / "whole.karma")
    table.script(FOUNDING)
    award_many(table, AWARDS)
    return table


def check_rescue(table, whole):
    """What `verify` calls intact is what `fork` rescues, and it is what was written."""
    before = table.path.read_bytes()
    intact = verdict(table)["intact"]
    if intact:
        assert f"--as-of {intact}" in table.call("verify").err
        rescued = Table(table.path.with_name("rescued.karma"))
        table(f"fork {rescued.path} --as-of {intact}")
        assert verdict(rescued)["intact"] == intact
        assert rescued("status")["characters"] == whole(f"status --as-of {intact}")["characters"]
        assert "No copy was made" in table.call(f"fork {rescued.path}2 --as-of {intact + 1}").err
    assert table.path.read_bytes() == before
    return intact


def scribble(table, whole, page):
    data = bytearray(whole.path.read_bytes())
    data[(page - 1) * PAGE : page * PAGE] = random.Random(page).randbytes(PAGE)
    table.path.write_bytes(data)


def root_of(whole, name):
    return sql(whole.path, "SELECT rootpage FROM sqlite_master WHERE name = ?", name)[0][0]


@pytest.mark.parametrize(("share", "least"), [(0.3, 40), (0.5, 100), (0.75, 200)])
def test_a_file_cut_short_gives_up_what_is_left(table, whole, share, least):
    data = whole.path.read_bytes()
    table.path.write_bytes(data[: int(len(data) * share)])
    assert "cut short" in verdict(table)["faults"][0]
    assert least <= check_rescue(table, whole) < AWARDS


@pytest.mark.parametrize("part", ["header", "stored_events", "sqlite_autoindex_stored_events_1"])
def test_no_entry_is_lost_with_the_files_own_structure(table, whole, part):
    scribble(table, whole, 1 if part == "header" else root_of(whole, part))
    assert check_rescue(table, whole) == AWARDS + 3


def test_the_entries_before_a_lost_page_are_rescued(table, whole):
    scribble(table, whole, whole.path.read_bytes().index(b'"number":150,') // PAGE + 1)
    assert 140 < check_rescue(table, whole) < 150


def test_the_entries_before_an_edited_one_are_rescued(anywhere, tmp_path):
    award_many(anywhere, 5)
    overwrite(anywhere.path, 7, b"{}")
    anywhere(f"fork {tmp_path / 'rescued.karma'} --as-of {verdict(anywhere)['intact']}")
    assert Table(tmp_path / "rescued.karma").show("Ada", "karma.earned") == 3


def test_the_judge_can_read_the_intact_part_but_players_cannot(table, whole):
    table.path.write_bytes(whole.path.read_bytes()[: 30 * PAGE])
    assert table("show Ada --as-of 20") == whole("show Ada --as-of 20")
    # An entry that was lost may have made this one secret.
    assert table.call("show Ada --as-of 20 --players").status == 1


@pytest.mark.parametrize("cache", ["cache_snapshots", "cache_read_models"])
def test_a_broken_page_in_a_cache_is_mended_by_a_rebuild(table, whole, cache):
    scribble(table, whole, root_of(whole, cache))
    assert table("statement Ada") == whole("statement Ada")
    assert "--rebuild" in table.call("verify").err
    table("verify --rebuild")
    assert verdict(table) == verdict(whole)
    assert sql(table.path, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("seed", range(12))
def test_flipped_bits_never_give_a_wrong_number_after_a_rebuild(table, whole, seed):
    chance, data = random.Random(seed), bytearray(whole.path.read_bytes())
    for page in chance.sample(range(len(data) // PAGE), 2):
        data[page * PAGE + chance.randrange(chance.choice([16, PAGE]))] ^= 1 << chance.randrange(8)
    table.path.write_bytes(data)
    result = table.call("verify --rebuild")
    if result.status == 0:
        assert table("statement Ada") == whole("statement Ada")
    else:
        assert result.err.strip()
