import json
import zlib

import pytest

from ledger.log.head import INTERVAL
from ledger.story.notes import NoteTaken
from tests.store.places import award_many, forge, overwrite, sql, stored, verdict


@pytest.fixture
def played(anywhere):
    award_many(anywhere, 7)
    return anywhere


@pytest.fixture
def cached(anywhere):
    """Long enough to have two snapshots and read models."""
    award_many(anywhere, 2 * INTERVAL + 10)
    assert len(sql(anywhere.path, "SELECT number FROM cache_snapshots")) == 2
    return anywhere


def richer(fields):
    fields["events"][0]["amount"] = 900


def test_a_sound_log_verifies_and_gives_its_seal(played):
    answer = verdict(played)
    assert (answer["ok"], answer["intact"], answer["seal"]) == (True, 10, played("status")["seal"])


def test_the_first_edited_entry_is_named(played):
    for number in (8, 6):
        overwrite(played.path, number, stored(played.path, number).replace(b'"amount":1', b'"amount":9'))
    answer = verdict(played)
    assert (answer["first_bad"], answer["intact"]) == (6, 5)
    assert "Entry 6 was changed" in played.call("verify").err


@pytest.mark.parametrize("number", [1, 5])
def test_a_removed_entry_is_named(played, number):
    sql(played.path, "DELETE FROM stored_events WHERE originator_version = ?", number)
    assert verdict(played)["first_bad"] == number


def test_an_entry_renumbered_far_past_the_end_is_named(played):
    sql(
        played.path, "UPDATE stored_events SET originator_version = ? WHERE originator_version = 5", 2**63 - 1
    )
    assert verdict(played)["first_bad"] == 5


def test_an_entry_that_is_nested_too_deeply_is_no_entry(played):
    forge(played.path, 10, lambda it: it["command"].update(reason=json.loads("[" * 400 + "]" * 400)))
    assert verdict(played)["faults"] == ["Entry 10 is not an entry."]


def test_brackets_in_a_note_are_not_nesting(played):
    played(f"note '{'[' * 400}'")
    assert verdict(played)["ok"]


@pytest.mark.parametrize("depth", [600, 100_000])
def test_a_snapshot_that_is_nested_too_deeply_is_passed_over(cached, depth):
    before = cached("show Ada")
    nested = b'"rules":{"deep":' + b"[" * depth + b"]" * depth + b","
    for number, state in sql(cached.path, "SELECT number, state FROM cache_snapshots"):
        altered = zlib.compress(zlib.decompress(state).replace(b'"rules":{', nested))
        sql(cached.path, "UPDATE cache_snapshots SET state = ? WHERE number = ?", altered, number)
    assert "does not match the log" in cached.call("verify").err
    assert cached("show Ada") == before


def test_closing_the_gap_does_not_hide_a_removal(played):
    sql(played.path, "DELETE FROM stored_events WHERE originator_version = 9")
    sql(played.path, "UPDATE stored_events SET originator_version = 9 WHERE originator_version = 10")
    assert verdict(played)["first_bad"] == 9


def test_the_first_reordered_entry_is_named(played):
    fifth, seventh = stored(played.path, 5), stored(played.path, 7)
    overwrite(played.path, 5, seventh)
    overwrite(played.path, 7, fifth)
    assert verdict(played)["first_bad"] == 5


def test_an_edit_with_a_mended_hash_breaks_the_chain(played):
    forge(played.path, 6, richer)
    assert (verdict(played)["first_bad"], verdict(played)["intact"]) == (6, 5)


def test_damage_before_a_damaged_undo_is_named_first(played):
    played("undo")
    overwrite(played.path, 11, b"{}")
    overwrite(played.path, 4, b"{}")
    assert verdict(played)["first_bad"] == 4


def test_an_undo_cannot_be_disarmed_by_its_topic(played):
    played("undo")
    sql(played.path, "UPDATE stored_events SET topic = 'entry'")
    assert verdict(played)["first_bad"] == 11


@pytest.mark.parametrize("named", [{}, {"@3": "Bo"}])
def test_a_forged_overdraft_breaks_the_books(played, named):
    forge(played.path, 10, lambda it: (it["events"][0].update(source="@3:earned"), it["names"].update(named)))
    assert "breaks the books" in verdict(played)["faults"][0]


def test_a_forged_payment_to_a_stranger_breaks_the_books(played):
    forge(played.path, 10, lambda it: it["events"][0].update(target="@99:earned"))
    assert "someone it does not name" in verdict(played)["faults"][0]


def test_a_balance_that_its_transfers_do_not_explain_is_named(played, monkeypatch):
    def move_without_a_transfer(self, state):
        state.books["@2:earned"] += 5
        state.books["sources:award"] -= 5

    played("note unexplained")
    monkeypatch.setattr(NoteTaken, "apply", move_without_a_transfer)
    assert "Ada's earned account shows 12, but its transfers come to 7." in verdict(played)["faults"]


def test_a_seal_holds_as_the_log_grows(played):
    seal = played("status")["seal"]
    played("note later")
    assert verdict(played, f"--seal {seal}")["ok"]


def test_only_the_seal_catches_a_shortened_log(played):
    seal = played("status")["seal"]
    sql(played.path, "DELETE FROM stored_events WHERE originator_version > 8")
    assert verdict(played)["ok"]
    assert "shortened" in verdict(played, f"--seal {seal}")["faults"][0]


def test_only_the_seal_catches_a_log_rewritten_whole(played):
    seal = played("status")["seal"]
    forge(played.path, 4, richer, upto=10)
    assert verdict(played)["ok"]
    assert "rewritten" in verdict(played, f"--seal {seal}")["faults"][0]


@pytest.mark.parametrize("seal", ["10", "10:xyz", "0:00000000", "10:ab"])
def test_what_is_not_a_seal_is_refused(heroes, seal):
    heroes.refused(f"verify --seal {seal}", because="seal")


def test_strikes_across_snapshots_verify(cached):
    cached.script("revert 5\nundo\nrevert 6")
    award_many(cached, INTERVAL)
    assert verdict(cached)["ok"]
    assert cached.show("Ada", "karma.earned") == 3 * INTERVAL + 9


def test_a_snapshot_with_a_wrong_number_is_caught_and_rebuilt(cached):
    truth = cached("show Ada")
    number, state = sql(cached.path, "SELECT number, state FROM cache_snapshots ORDER BY number DESC")[0]
    lie = zlib.compress(zlib.decompress(state).replace(b'"@2:earned":', b'"@2:earned":9'))
    sql(cached.path, "UPDATE cache_snapshots SET state = ? WHERE number = ?", lie, number)
    assert cached("show Ada") != truth
    assert verdict(cached)["faults"] == [f"The snapshot at entry {number} does not match the log."]
    assert verdict(cached, "--rebuild")["ok"]
    assert cached("show Ada") == truth
    assert verdict(cached)["ok"]


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE cache_read_models",
        "DROP TABLE cache_snapshots",
        "DELETE FROM cache_read_models",
        "UPDATE cache_snapshots SET state = 'junk'",
        "UPDATE cache_snapshots SET number = number + 1",
    ],
)
def test_a_lost_or_garbled_cache_never_fails_a_read(cached, damage):
    truth = cached("show Ada"), cached("statement Ada")
    sql(cached.path, damage)
    assert (cached("show Ada"), cached("statement Ada")) == truth
    cached("verify --rebuild")
    assert verdict(cached)["ok"]


def test_caches_are_not_rebuilt_from_a_damaged_log(cached):
    before = sql(cached.path, "SELECT * FROM cache_snapshots")
    overwrite(cached.path, 9, b"{}")
    assert verdict(cached, "--rebuild")["first_bad"] == 9
    assert sql(cached.path, "SELECT * FROM cache_snapshots") == before


def test_verify_in_a_script_sees_the_lines_before(played):
    assert played.script("note one\nverify")[1]["entries"] == 11
