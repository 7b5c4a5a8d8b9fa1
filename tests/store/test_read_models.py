"""How read models are stored, passed over, compared and made again. tests/projections tests their answers."""

import shutil
import zlib

import pytest

from ledger import Campaign
from ledger.log.head import INTERVAL
from ledger.log.read_models import checking
from ledger.log.read_models.filling import MODELS
from ledger.log.read_models.segments import STAMPS, Stamp, decoded, digest, packed
from ledger.store.base import Segment
from projections import View
from projections.history.why import why
from tests.compatibility.released import HERE
from tests.store.places import award_many, sql, verdict
from tests.table import Table

LINES = ("why Ada karma.earned --last 3", "stats", "log --search deed-77", "statement Ada --last 200")


@pytest.fixture
def cached(anywhere):
    """Two runs, in which every read model has rows."""
    anywhere.script("roll Ada agility\nturn\nnote oops\nundo\nsession add --date 2020-01-01 --present Ada")
    award_many(anywhere, 2 * INTERVAL + 10)
    return anywhere


def answers(table):
    return [table(line) for line in LINES]


def caches(table):
    tables = ("cache_read_models", "cache_snapshots", "tracking", "cache_contents")
    return [sorted(sql(table.path, f"SELECT * FROM {name}")) for name in tables]


def fault(*names):
    return [f"The read models do not match the log: {' and '.join(names)}."]


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE cache_read_models",
        "DROP TABLE tracking",
        "ALTER TABLE cache_read_models DROP COLUMN data",
        "DELETE FROM cache_read_models WHERE model = 'tags'",
        "UPDATE cache_read_models SET data = 'junk' WHERE key != ''",
        "UPDATE tracking SET notification_id = 7",
        "DELETE FROM cache_read_models WHERE key != ''",
        "DELETE FROM cache_read_models WHERE upto = 128",
        "DELETE FROM cache_read_models WHERE upto = 256 AND key != ''",
        "DELETE FROM cache_read_models WHERE model = 'totals' AND key = '@2'",
        "UPDATE cache_read_models SET key = 'alm' WHERE model = 'words' AND key = 'all' AND upto = 128",
        "UPDATE cache_read_models SET size = size + 1 WHERE key != ''",
        "INSERT INTO cache_read_models SELECT model, key, 100, size, data FROM cache_read_models WHERE upto = 128",
        "DROP TABLE cache_contents",
        "DELETE FROM cache_contents WHERE key != ''",
        "UPDATE tracking SET application_name = '1.1.9/2'",
    ],
)
def test_reading_makes_missing_or_garbled_read_models_again(cached, damage):
    truth, stored = answers(cached), caches(cached)
    sql(cached.path, damage)
    assert answers(cached) == truth
    assert caches(cached) == stored


def test_a_lost_segment_does_not_let_a_command_be_stored_twice(anywhere):
    first = anywhere("award Ada 5 once --id dam")["entry"]
    award_many(anywhere, INTERVAL)
    sql(anywhere.path, "DELETE FROM cache_read_models WHERE key = 'key:dam'")
    assert anywhere("award Ada 5 once --id dam")["entry"] == first


def test_a_write_does_not_build_on_a_lost_segment(cached):
    sql(cached.path, "DELETE FROM cache_read_models WHERE model = 'totals' AND key = '@2'")
    award_many(cached, INTERVAL)
    assert verdict(cached)["ok"]


def test_a_stale_checkpoint_changes_no_answer(cached):
    cached("revert 9")
    truth = answers(cached)
    sql(cached.path, "UPDATE tracking SET notification_id = ?", INTERVAL)
    assert answers(cached) == truth
    award_many(cached, INTERVAL)
    assert verdict(cached)["ok"]


def test_a_flipped_bit_in_a_snapshot_changes_no_answer(cached):
    truth = cached("show Ada")
    ((number, state),) = sql(cached.path, "SELECT number, state FROM cache_snapshots ORDER BY 1 DESC LIMIT 1")
    for place in range(0, len(state), len(state) // 8):
        flipped = bytearray(state)
        flipped[place] ^= 4
        sql(cached.path, "UPDATE cache_snapshots SET state = ? WHERE number = ?", bytes(flipped), number)
        assert cached("show Ada") == truth


def test_looking_stores_nothing_while_the_read_models_are_only_behind(cached):
    truth = answers(cached)
    sql(cached.path, "DELETE FROM cache_read_models WHERE upto > ?", INTERVAL)
    sql(cached.path, "DELETE FROM cache_contents WHERE upto > ?", INTERVAL)
    sql(cached.path, "DELETE FROM cache_snapshots WHERE number > ?", INTERVAL)
    sql(cached.path, "UPDATE tracking SET notification_id = ?", INTERVAL)
    behind = caches(cached)
    assert answers(cached) == truth
    assert caches(cached) == behind
    written = cached("note later")["entry"]
    assert caches(cached)[2][0][1] == written
    assert verdict(cached)["ok"]


def test_a_reader_that_follows_another_writer_stores_nothing(cached):
    with Campaign.open(cached.path) as reader:
        reader.history()
        cached("revert 9")
        stored = caches(cached)
        reader.store.save_caches = pytest.fail
        assert not reader.history().stands(9)
    assert caches(cached) == stored


@pytest.mark.parametrize("name", [model.name for model in MODELS])
def test_verify_finds_a_lost_segment_of_any_read_model(cached, name):
    truth = answers(cached)
    where = "model = ? AND upto = ? AND key != ''"
    (key,) = sql(cached.path, f"SELECT MAX(key) FROM cache_read_models WHERE {where}", name, INTERVAL)[0]
    sql(cached.path, f"DELETE FROM cache_read_models WHERE {where} AND key = ?", name, INTERVAL, key)
    assert verdict(cached)["faults"] == fault(name)
    assert verdict(cached, "--rebuild")["ok"]
    assert answers(cached) == truth
    assert verdict(cached)["ok"]


def test_verify_holds_the_runs_that_it_does_not_make_again_to_their_digest(cached, monkeypatch):
    monkeypatch.setattr(checking, "REMADE", 0)
    assert verdict(cached)["ok"]
    sql(
        cached.path,
        "UPDATE cache_read_models SET data = ? WHERE model = 'words' AND key != ''",
        zlib.compress(b""),
    )
    assert verdict(cached)["faults"] == fault("words")


@pytest.mark.parametrize(
    ("name", "key", "value"), [("tags", "books:@3", None), ("sheets", "@2\thealth", (1, 2))]
)
def test_verify_finds_a_false_row_that_was_given_a_true_digest(cached, name, key, value):
    insert = "INSERT INTO cache_read_models VALUES (?, ?, ?, ?, ?)"
    sql(cached.path, insert, *packed(name, key, 2 * INTERVAL, ([200], [value])))
    run = "FROM cache_read_models WHERE model = ? AND upto = ?"
    segments = {row[1]: Segment(*row) for row in sql(cached.path, f"SELECT * {run}", name, 2 * INTERVAL)}
    numbers, (stamp,) = decoded(segments.pop(STAMPS), Stamp)
    sql(cached.path, f"DELETE {run} AND key = ''", name, 2 * INTERVAL)
    mended = stamp._replace(digest=digest(segments.values()))
    sql(cached.path, insert, *packed(name, STAMPS, 2 * INTERVAL, (numbers, [mended])))
    sql(cached.path, "DELETE FROM cache_contents")
    listings = "SELECT model, key, upto, size, substr(data, 1, 4) FROM cache_read_models"
    sql(cached.path, f"INSERT INTO cache_contents {listings}")
    assert verdict(cached)["faults"] == fault(name)


@pytest.mark.parametrize("scripted", [False, True])
def test_a_strike_far_back_changes_what_follows_it_and_not_the_past(cached, scripted):
    before, head = answers(cached), cached("status")["entries"]
    if scripted:
        cached.text("run -", "revert 9\n" + "note filler\n" * INTERVAL)
    else:
        cached("revert 9")
    assert cached(LINES[0])["steps"][-1]["after"] == before[0]["steps"][-1]["after"] - 1
    assert [cached(f"{line} --as-of {head}") for line in LINES] == before
    assert verdict(cached)["ok"]


def test_a_script_reads_its_own_lines_before_they_are_stored(cached):
    script = "".join(f"award Ada 1 later-{number}\n" for number in range(INTERVAL + 5)) + "\n".join(LINES)
    staged = cached.text("run - --json", script).splitlines()[-len(LINES) :]
    assert staged == [cached.text(f"{line} --json").strip() for line in LINES]


def test_a_reader_keeps_its_point_while_a_writer_strikes_far_back(cached):
    with Campaign.open(cached.path) as campaign:
        view = View.of(campaign)
        before = why(view, "Ada", "karma.earned").data
        cached("revert 9")
        assert why(view, "Ada", "karma.earned").data == before


def test_a_campaign_that_an_earlier_release_wrote_on_is_right_again(tmp_path):
    """That release keeps its own index, replaces the snapshots and knows nothing of the read models."""
    table = Table(tmp_path / "here.karma")
    table.script('init Test\ncharacter add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"')
    award_many(table, 2 * INTERVAL + 10)
    there = Table(shutil.copy(table.path, tmp_path / "there.karma"))
    there("revert 9")
    award_many(there, INTERVAL)
    for row in sql(there.path, "SELECT * FROM stored_events WHERE originator_version > ?", 2 * INTERVAL + 12):
        sql(table.path, "INSERT INTO stored_events VALUES (?, ?, ?, ?)", *row)
    sql(table.path, "UPDATE cache_snapshots SET fold = '1.1.0/2'")
    assert answers(table) == answers(there)
    assert verdict(table)["ok"]


def test_the_index_of_an_earlier_release_makes_room(tmp_path):
    table = Table(shutil.copy(HERE / "release-1.1.0" / "faserip.karma", tmp_path))
    assert sql(table.path, "SELECT 1 FROM cache_index LIMIT 1")
    table("status")
    assert not sql(table.path, "SELECT 1 FROM sqlite_master WHERE name = 'cache_index'")
