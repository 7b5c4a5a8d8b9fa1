"""Merging two copies, as far as nothing needs asking."""

import json
import shutil
from pathlib import Path

import pytest

from ledger import Campaign
from ledger.command import params
from ledger.copies.merge import merge
from ledger.copies.renumbering import entry_fields
from ledger.errors import Conflict
from ledger.system import load_system, system_names
from tests.copies.campaigns import PLAIN, check_sound, entries, sheets, state, tamper
from tests.copies.pairs import both_ways, copy_of, earned, here, take, there
from tests.store.places import FOUNDING, anywhere, url, verdict
from tests.table import ROOT, Table, karmaledger

__all__ = ["anywhere", "here", "there", "url"]


def test_ids_and_entry_numbers_are_mapped(here, there, tmp_path):
    here.script(f"character add Dee {PLAIN}\naward Dee 7 ours")
    there.script(f"""
        character add Cy {PLAIN}
        award Cy 20 theirs
        correct 6 --amount 25
        reword 6 "the dam"
        hide 6
        pool create Watch Ada,Cy
        pool give Watch Cy 5
        request Cy "award Cy 4 asked"
        approve 12
    """)
    assert take(here, there)["added"] == 9
    assert earned(here, "Cy", "Dee") == [24, 7]
    award = here("entry 8")
    assert award["secret"] and "the dam" in award["text"][0]
    assert entries(here)[13].command["asked"]["who"] == ["@7"]
    check_sound(here, tmp_path / "sound")


@pytest.mark.parametrize("system", system_names())
def test_every_field_that_asks_for_an_entry_is_declared_so(system):
    for command in load_system(system).commands.values():
        assert {it.name for it in params(command) if it.name == "entry"} <= entry_fields(command)


def test_an_entry_keeps_its_time_author_secrecy_and_dice_and_says_where_it_came_from(here, there):
    here("note ours")
    there('roll Ada agility --secret --by Jo --note "in the dark" --recorded-on 2020-02-02')
    take(here, there)
    old, new = entries(there)[-1], entries(here)[-1]
    for name in ("time", "day", "by", "note", "secret", "dice"):
        assert getattr(new, name) == getattr(old, name)
    assert there(f"verify --seal {here('entry 6')['merged_from']}")["ok"]
    assert "Jo" not in here.text("log --players")
    assert here("entry 6 --players")["merged_from"] is None


def test_a_merge_keeps_this_copys_seals_and_only_reads_the_other(here, there):
    here("note ours")
    there("award Bo 5 theirs")
    seal, bytes_there = here("status")["seal"], there.path.read_bytes()
    assert f"Replace {there.path} with this copy" in here.text(f"merge {there.path}")
    assert here(f"verify --seal {seal}")["ok"]
    assert there.path.read_bytes() == bytes_there


def test_a_dry_run_stores_nothing(here, there):
    here("note ours")
    there("award Bo 5 theirs")
    seal = here("status")["seal"]
    answer = take(here, there, "--dry-run")
    assert answer["changes"] == [{"name": "Bo", "what": "earned", "before": 0, "after": 5}]
    assert (answer["backup"], answer["seal"], here("status")["seal"]) == (None, seal, seal)


def test_a_backup_is_kept_first_and_its_failure_is_only_a_warning(here, there, monkeypatch):
    here("note ours")
    there("award Bo 5 theirs")
    seal = here("status")["seal"]
    assert Table(take(here, there)["backup"])("verify")["seal"] == seal
    there("award Bo 5 again")
    monkeypatch.setenv("KARMALEDGER_DATA", str(there.path))
    assert "No backup was made" in here.text(f"merge {there.path}")
    assert earned(here, "Bo") == [10]


def test_merging_again_in_either_direction_doubles_nothing(here, there):
    for total in (1, 2):
        here("award Ada 1 ours")
        there("award Bo 1 theirs")
        assert [take(here, there)["added"], take(there, here)["added"]] == [1, 1]
        assert {take(here, there)["outcome"], take(there, here)["outcome"]} == {"nothing_new"}
        assert earned(here, "Ada", "Bo") == earned(there, "Ada", "Bo") == [100 + total, total]


def test_what_came_through_a_third_copy_is_not_brought_again(here, there, tmp_path):
    third = copy_of(here, tmp_path / "third.karma")
    here("note ours")
    third("note third")
    there(f"character add Cy {PLAIN}")
    take(third, there)
    take(here, third)
    there("award Cy 3 later")
    assert take(here, there)["added"] == 1
    assert earned(here, "Cy") == [3]


def test_one_undo_takes_back_a_merge_with_its_strikes_and_requests(here, there, tmp_path):
    here("award Bo 1 ours")
    there.script('undo\naward Bo 20 slip\nundo\naward Bo 300 kept\nrequest Bo "note later"')
    before = state(here)
    take(here, there)
    after = state(here)
    assert earned(here, "Ada", "Bo") == [0, 301]
    here("undo")
    assert state(here) == before
    here("redo")
    assert state(here) == after
    check_sound(here, tmp_path / "sound")


def test_undo_does_not_pass_over_a_merge_of_requests(here, there):
    here("award Bo 1 ours")
    there('request Bo "note later"')
    take(here, there)
    here("undo")
    assert (earned(here, "Bo"), here("requests")["requests"]) == ([1], [])


def test_a_merge_that_was_undone_counts_as_never_made(here, there):
    here("award Ada 1 ours")
    there("award Bo 5 theirs --id once")
    take(here, there)
    here("undo")
    take(there, here)
    assert earned(there, "Ada", "Bo") == [101, 5]
    take(here, there)
    assert take(there, here)["outcome"] == "nothing_new"
    assert earned(here, "Ada", "Bo") == [101, 5]


def test_a_command_about_a_merge_that_the_other_undid_is_a_conflict_that_says_so(here, there):
    here("note ours")
    there("note theirs")
    take(there, here)
    there.script("undo\nhide 7")
    here.refused(f"merge {there.path}", because="a merge that the other copy made and then undid")


def test_a_merged_entry_that_is_reverted_stays_struck_and_is_struck_there_too(here, there):
    here("note ours")
    there("award Bo 5 theirs")
    take(here, there)
    here("revert 6")
    assert take(here, there)["outcome"] == "nothing_new"
    take(there, here)
    assert earned(here, "Bo") == earned(there, "Bo") == [0]


def test_the_others_undo_and_redo_act_on_what_they_did_there(here, there, tmp_path):
    here("award Bo 1 ours")
    for line, ada in (("undo", 0), ("redo", 100), ("revert 4", 0), ("undo", 100)):
        there(line)
        take(here, there)
        assert earned(here, "Ada", "Bo") == [ada, 1]
    check_sound(here, tmp_path / "sound")


def test_a_preview_says_what_the_others_undo_strikes(here, there):
    here("note ours")
    there("undo")
    assert "#6 Struck #4: Ada gains 100 Karma: start" in here.text(f"merge {there.path} --dry-run")


def test_both_undoing_the_same_entry_strikes_only_that(here, there):
    here.script("undo --note ours\naward Bo 1 ours")
    there("undo")
    assert take(here, there)["matched"] == 1
    assert earned(here, "Ada", "Bo") == [0, 1]


def test_merging_back_does_not_repeat_an_undo_that_the_other_copy_has_since_overruled(here, there):
    here("undo --note ours")
    there.script("undo\nredo")
    take(here, there)
    take(there, here)
    assert earned(here, "Ada") == earned(there, "Ada") == [100]


def test_the_others_undo_is_a_conflict_if_this_copy_has_built_on_the_entry(here, there, tmp_path):
    here("bank Ada 80 --by Jo")
    there("undo")
    here.refused(f"merge {there.path}", because="later entries rest on it")
    take(here, there, "--skip-bad")
    assert "Skipped undo" in here.text("log --last 1")
    here("undo")
    check_sound(here, tmp_path / "sound")


def test_a_refused_command_stops_the_whole_merge_unless_it_is_skipped(here, there, tmp_path):
    here("bank Ada 80 --by Jo")
    there.script("award Bo 5 fine\nbank Ada 70")
    message = here.refused(f"merge {there.path}", because="its entry 6 (bank): Ada")
    assert "--skip-bad" in message
    preview = here.call(f"merge {there.path} --dry-run --json")
    assert (preview.status, json.loads(preview.out)["conflicts"][0]["entry"]) == (1, 6)
    assert [it["here"] for it in take(here, there, "--skip-bad")["conflicts"]] == [7]
    assert earned(here, "Ada", "Bo") == [20, 5]
    assert len(here("log --kind skipped")["entries"]) == 1
    assert take(here, there)["outcome"] == "nothing_new"
    check_sound(here, tmp_path / "sound")


def test_what_the_other_took_back_is_no_conflict(here, there):
    here("bank Ada 80 --by Jo")
    there.script("bank Ada 80\nundo")
    assert take(here, there)["conflicts"] == []
    there("redo")
    here.refused(f"merge {there.path}", because="restores entry 6, which was skipped here")


def test_a_roll_that_would_turn_out_differently_is_a_conflict(here, there):
    here('character edit Ada --stats "Ex Fe Gd Ex Ty Gd Ex" --note "a curse"')
    there.script("roll Ada agility -d 45\nroll Ada agility -d 100")
    message = here.refused(f"merge {there.path}", because="its entry 5 (roll): Its roll would turn out")
    assert "GREEN" in message and "WHITE" in message and "entry 6" not in message


def test_a_command_that_would_need_a_new_die_is_a_conflict(here, there):
    here("damage Bo 20 --by Jo")
    there("damage Bo 19")
    here.refused(f"merge {there.path}", because="its entry 5 (damage): It would need a d100")


def test_another_amount_is_merged_with_a_warning(here, there):
    here("bank Ada 80")
    there("penalize Ada 50 rude")
    [loss] = take(here, there)["warnings"]
    assert "20" in loss["reason"]


def test_a_request_is_not_tried_again(here, there):
    here("bank Ada 100")
    there('request Ada "spend Ada 90 gear"')
    take(here, there)
    assert [it["entry"] for it in here("requests")["requests"]] == [6]


def test_a_request_approved_in_both_copies_is_paid_once(here, tmp_path):
    here('request Bo "award Bo 5 asked"')
    there = copy_of(here, tmp_path / "there.karma")
    here("approve 5 --by Jo")
    there("approve 5")
    take(here, there)
    assert earned(here, "Bo") == [5]


def test_a_dismissed_answer_stays_dismissed_under_its_new_number(here, there):
    here.script('request Bo "award Bo 1 ours"\napprove 5')
    there.script('request Bo "award Bo 2 read"\nrequest Bo "award Bo 4 unread"\napprove 5\ndecline 6')
    there("acknowledge Bo 5")
    assert take(here, there)["warnings"] == []
    assert list(state(here).answered) == [5, 8]
    take(there, here)
    assert list(state(there).answered) == [6, 10]


def test_an_answer_dismissed_in_both_copies_is_no_fault(here, tmp_path):
    here.script('request Bo "award Bo 1 one"\nrequest Bo "award Bo 2 two"\napprove 5\napprove 6')
    there = copy_of(here, tmp_path / "there.karma")
    here("acknowledge Bo 5")
    there("acknowledge Bo 5 6")
    assert take(here, there)["warnings"] == []
    assert state(here).answered == {}


@pytest.mark.parametrize("approved", ["there", "after the merge"])
def test_a_request_for_a_correction_follows_its_entry(here, there, approved):
    here.script("spend Ada 5 ours\naward Bo 1 ours")
    there.script('spend Ada 80 taxi\nrequest Ada "correct 5 --amount 8"')
    if approved == "there":
        there("approve 6")
    assert take(here, there)["warnings"] == []
    if approved != "there":
        assert "entry 7" in here.text("requests")
        here("approve 8")
    assert "payment in #7 is corrected from 80 to 8" in here.text("entry 9")
    take(there, here)
    assert earned(here, "Ada") == earned(there, "Ada") == [87]


@pytest.mark.parametrize("since", ["", "session end", "session end\nsession start Later --date 2026-04-01"])
def test_the_same_session_begun_in_both_copies_is_one(here, there, since, tmp_path):
    here.script(f"session start Ours --date 2026-03-14\naward Ada 1 ours\n{since}")
    there.script(f"""
        session start --date 2026-03-14
        character add Thug --minion --count 2 {PLAIN}
        initiative Thug
        note "the dam broke"
        award Bo 5 theirs
        session end
        award Bo 2 afterwards
    """)
    assert take(here, there)["conflicts"] == []
    filed = {it.command["reason"]: (it.session, it.day) for it in entries(here) if it.verb == "award"}
    assert filed["theirs"] == filed["ours"] == (1, "2026-03-14")
    assert filed["afterwards"][0] is None
    recap = here("recap --session 1")
    assert (recap["title"], recap["open"]) == ("Ours", False)
    assert "the dam broke" in here.text("recap --session 1") and "theirs" in here.text("log --session 1")
    assert state(here).open_session == (2 if "Later" in since else None)
    assert len(state(here).current()) == 2
    assert "Later" in since or state(here).fight is None
    here("revert 6")
    check_sound(here, tmp_path / "sound")
    take(there, here, "--skip-bad")
    assert earned(there, "Ada", "Bo") == [100, 7]


def test_the_same_hero_added_in_both_copies_is_one(here, there, tmp_path):
    here.script(f"note ours\ncharacter add Cy {PLAIN}\naward Cy 1 ours")
    there.script(f"character add Cy {PLAIN}\naward Cy 20 theirs")
    assert take(here, there)["matched"] == take(there, here)["matched"] == 1
    there("award Cy 300 later")
    take(here, there)
    assert earned(here, "Cy") == earned(there, "Cy") == [321]
    check_sound(here, tmp_path / "sound")


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("", "thread open Dam"),
        ("thread open Dam", "thread close Dam"),
        ("", "mark night"),
        ("", "hide 4"),
        ("", "character retire Bo"),
        ("", "character rename Bo Bob"),
        (f"character add Cy {PLAIN} --power Flight=Rm", "stunt add Cy Loop --power Flight"),
        ("roll Ada agility --need yellow --karma ask -d 40", "pay Ada"),
        ("roll Ada agility --need yellow --karma ask -d 40", "pass Ada"),
    ],
)
def test_what_can_be_done_only_once_and_was_done_in_both_copies_counts_once(here, before, line, tmp_path):
    here.script(f"note shared\n{before}")
    there = copy_of(here, tmp_path / "there.karma")
    here(f"{line} --by Jo")
    there(line)
    answer = take(here, there)
    assert (answer["matched"], answer["added"], answer["warnings"]) == (1, 0, [])
    assert sheets(here) == sheets(there)
    check_sound(here, tmp_path / "sound")


def test_a_command_that_could_be_repeated_is_not_taken_for_done_when_it_is_refused(here, there):
    here.script("turn --by Jo\nroll Ada agility --need yellow --karma ask -d 40")
    there("turn")
    here.refused(f"merge {there.path} --answer both", because="its entry 5 (turn): Ada has an open roll")


def test_a_match_does_not_tell_players_what_a_secret_entry_is(here, there):
    here("thread open Dam --secret")
    there("thread open Dam")
    assert take(here, there, "--answer here")["matched"] == 1
    assert "thread" not in here.text("log --players")


@pytest.mark.parametrize("ours", ["Sonic Scream", "Sonic"])
def test_the_start_of_a_name_means_what_it_meant_there(here, ours, tmp_path):
    here(f"character add Cy {PLAIN} --power Flight=Rm --earned 100")
    there = copy_of(here, tmp_path / "there.karma")
    here(f'stunt add Cy "{ours}" --power Flight')
    there.script('stunt add Cy "Sonic Boom" --power Flight\nstunt try Cy sonic -d 99')
    take(here, there)
    assert here.show("Cy", "stunts.Sonic Boom.successes") == 1


def test_the_recap_has_the_fights_and_rolls_that_were_merged_after_the_sessions_end(here, there):
    here.script("session start\nsession end")
    there.script(f"""
        session start
        character add Gaff --npc {PLAIN}
        initiative Gaff -d 6,1
        attack Ada Gaff -d 50
        attack Bo Gaff -d 2
        session end
    """)
    take(here, there)
    ours, theirs = here("recap"), there("recap")
    assert [it["text"] for it in ours["fights"]] == [it["text"] for it in theirs["fights"]] != []
    assert list(ours["highlights"]) == list(theirs["highlights"]) != []


def test_a_campaign_file_given_to_import_is_offered_a_merge(here, there):
    here.refused(f"import {there.path}", because=f"`merge {there.path}`")


def test_a_namesake_who_was_renamed_is_another_hero(here, there):
    here.script(f"character add Cy {PLAIN}\ncharacter rename Cy Cyan")
    there.script('character add Cy --stats "Gd Gd Gd Gd Gd Gd Gd"\naward Cy 20 theirs')
    both_ways(here, there)
    assert earned(here, "Cyan", "Cy") == [0, 20]


def test_a_key_counts_once_and_goes_on_working(here, there):
    here.script("award Bo 1 same --id a\naward Bo 20 ours --id b")
    there.script("note theirs\naward Bo 1 same --id a\naward Bo 300 other --id b\naward Bo 4000 new --id c")
    assert 'key "b"' in take(here, there)["warnings"][0]["reason"]
    here("award Bo 4000 new --id c")
    assert earned(here, "Bo") == [4321]


def test_rows_imported_in_both_copies_count_once(here, there, tmp_path):
    log = tmp_path / "karma.csv"
    log.write_text("Date,Character,Karma,Reason\n2026-01-01,Bo,1,dam\n")
    here(f"import {log}")
    log.write_text(f"{log.read_text()}2026-01-02,Bo,20,bridge\n")
    there.script(f"note theirs\nimport {log}")
    take(here, there)
    here(f"import {log}")
    assert earned(here, "Bo") == [21]


def test_a_copy_that_is_merely_behind_takes_the_bytes(anywhere, tmp_path):
    there = copy_of(anywhere, tmp_path / "there.karma")
    there.script("award Bo 5 theirs\nundo\nroll Ada agility")
    assert take(there, anywhere)["outcome"] == "nothing_new"
    assert take(anywhere, there)["outcome"] == "caught_up"
    assert [it.raw for it in entries(anywhere)] == [it.raw for it in entries(there)]
    assert anywhere("verify")["seal"] == there("verify")["seal"]


def test_either_copy_may_be_in_either_store(anywhere, tmp_path):
    there = copy_of(anywhere, tmp_path / "there.karma")
    anywhere("award Ada 1 ours")
    there.script("award Bo 5 theirs\naward Bo 9 slip\nundo")
    take(anywhere, there)
    take(there, anywhere)
    assert sheets(anywhere) == sheets(there)
    assert earned(anywhere, "Ada", "Bo") == [1, 5]
    assert anywhere("verify")["ok"]


def test_another_campaign_a_fork_and_a_damaged_copy_are_refused(here, there, tmp_path):
    Table(tmp_path / "new.karma").script(FOUNDING)
    here(f"fork {tmp_path / 'fork.karma'}")
    there("award Bo 5 theirs")
    tamper(there, 5)
    here.refused(f"merge {tmp_path / 'new.karma'}", because="is another campaign")
    here.refused(f"merge {tmp_path / 'fork.karma'}", because="A fork is a campaign of its own")
    here.refused(f"merge {there.path}", because="there.karma is damaged. Entry 5")
    here.refused(f"merge {tmp_path / 'none.karma'}", because="There is no campaign at")


def test_a_write_during_a_merge_stops_it_whole(here, there):
    here("note ours")
    there("award Bo 5 theirs")
    with Campaign.open(here.path) as campaign, pytest.raises(Conflict, match="Someone else wrote"):
        merge(campaign, there.path, before_storing=lambda: here("note meanwhile"))
    assert earned(here, "Bo") == [0]


def test_of_two_files_in_a_folder_the_one_not_named_takes_the_merge(here, there, monkeypatch):
    there("award Bo 5 theirs")
    monkeypatch.chdir(Path(here.path).parent)
    assert karmaledger("merge", "there.karma").status == 0
    assert earned(here, "Bo") == [5]


def test_a_seal_from_a_merged_copy_is_recognised_and_proves_nothing_here(here, there):
    here("note ours")
    there("note theirs")
    seal = there("status")["seal"]
    take(here, there)
    for given in (seal, seal[:12]):
        here.refused(f"verify --seal {given}", because="brought its entry in as entry 6")
    answer = verdict(here, f"--seal {seal}")
    assert (answer["faults"], answer["seal_merged_as"]) == ([], 6)
    assert verdict(here, f"--seal 5:{'0' * 20}")["seal_merged_as"] is None
    assert verdict(here, f"--seal 4:{seal[2:]}")["seal_merged_as"] is None


@pytest.mark.parametrize("reader", ["", "--players"])
def test_a_merged_note_says_which_entry_it_cites(here, there, reader):
    here.script("note ours\nnote 'ours, see #5'")
    there.script("award Ada 5 dam\nnote 'see #5 and #2'\nnote 'like #6' --secret")
    take(here, there)
    log = " ".join(here.text(f"log {reader}").split())
    assert "as its entry 6; its entry 2 may have another number here; its entry 5 is #7 here" in log
    assert log.count("written in another copy") == (1 if reader else 2)


def test_a_seal_from_the_other_copy_offers_a_merge(here, there):
    here("note ours")
    there("note theirs")
    here.refused(f"verify --seal {there('status')['seal']}", because="merge OTHER")


@pytest.mark.parametrize("system", system_names())
def test_a_whole_campaign_merges_into_its_own_beginning(system, table, tmp_path):
    """The frozen campaigns use a wide range of verbs. The note moves every entry's number, and so every id."""
    there = Table(shutil.copy(ROOT / f"tests/compatibility/format-1/{system}.karma", tmp_path))
    table.text("import -", there.text("export --format jsonl --as-of 1"))
    table("note apart")
    answer = take(table, there)
    assert answer["conflicts"] == []
    assert [it for it in answer["warnings"] if "skipped there" not in it["reason"]] == []
    assert sheets(table) == sheets(there)
