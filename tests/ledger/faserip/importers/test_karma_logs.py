import pytest

from ledger import Campaign, progress
from ledger.importers import Options, Source, import_files
from tests.ledger.importers.files import ods, xlsx
from tests.table import Table

LOG = "Date,Session,Reason,Amount\n2026-03-14,1,Saved the dam,50\n2026-03-21,2,Stunt,-20\n"
TEAM = "Hero,Reason,Amount\nAda,Dam,50\nbo,Dam,30\nAda,Stunt,-20\n"


def history(table, name="Ada"):
    return [it for it in table(f"statement {name}")["lines"] if it["cause"] == "history"]


def test_a_log_keeps_its_dates_and_sessions(heroes, saved):
    heroes(f"import {saved(LOG)} --character Ada")
    assert [(it["day"], it["session"], it["reason"], it["amount"]) for it in history(heroes)] == [
        ("2026-03-14", 1, "Saved the dam", 50),
        ("2026-03-21", 2, "Stunt", -20),
    ]
    assert (heroes.show("Ada", "karma.earned"), heroes.show("Ada", "karma.luck")) == (30, 36)
    assert [it["amount"] for it in heroes("statement Ada --session 2")["lines"]] == [-20]


def test_one_undo_takes_back_every_file_and_then_the_rows_are_new_again(heroes, saved):
    line = f"import {saved(LOG)} {saved(TEAM.replace('Dam', 'Bus').replace('Stunt', 'Toll'), 'team')} --character Ada"
    assert heroes(line)["added"] == 4
    heroes("undo")
    assert history(heroes) == []
    assert heroes(line)["added"] == 4


def test_the_same_file_again_stores_nothing_and_a_longer_one_only_its_new_rows(heroes, saved):
    heroes(f"import {saved(LOG)} --character Ada")
    seal = heroes("status")["seal"]
    assert "Nothing is new" in heroes.text(f"import {saved(LOG)} --character Ada")
    assert heroes("status")["seal"] == seal
    longer = LOG + "2026-03-01,0,Forgotten,5\n2026-03-14,1,Saved the dam,50\n"
    answer = heroes(f"import {saved(longer)} --character Ada")
    assert (answer["added"], answer["known"], heroes.show("Ada", "karma.earned")) == (2, 2, 85)


def test_a_row_is_known_again_in_another_format_and_under_another_name(heroes, saved):
    heroes(f"import {saved(LOG)} --character Ada")
    heroes("character rename Ada Volt")
    rows = [
        ["Notes", "Karma", "Date", "Session"],
        ["Stunt", -20, "21 Mar 2026", 2],
        ["Saved the dam", 50, "14 Mar 2026", 1],
    ]
    assert heroes(f"import {saved(xlsx(Volt=rows))}")["known"] == 2
    assert heroes(f"import {saved(ods(rows))} --character Volt")["known"] == 2
    assert heroes(f"import {saved(LOG)} --character Bo")["added"] == 2


def test_identical_rows_are_separate_rows(heroes, saved):
    path = saved("Reason,Amount\nPatrol,10\nPatrol,10\n")
    heroes(f"import {path} --character Ada")
    assert heroes.show("Ada", "karma.earned") == 20


def test_a_long_log_is_known_again(heroes, saved):
    path = saved("Reason,Amount\n" + "Patrol,1\n" * 450)
    heroes(f"import {path} --character Ada")
    assert heroes(f"import {path} --character Ada")["known"] == 450
    assert heroes.show("Ada", "karma.earned") == 450


def test_a_dry_run_shows_what_was_understood(heroes, saved):
    text = heroes.text(f"import {saved(LOG)} --character Ada --dry-run")
    assert "amount=Amount" in text
    assert "row 2: Ada gains 50 Karma: Saved the dam" in text
    assert heroes("status")["entries"] == 3


def test_bad_rows_stop_everything_unless_skipped(heroes, saved):
    path = saved(TEAM + "Ada,Bank,lots\nZed,Dam,5\n")
    message = heroes.refused(f"import {path}", because="bad rows")
    assert all(words in message for words in ('row 5: the amount "lots"', "row 6:", '"Zed"', "--skip-bad"))
    assert heroes.call(f"import {path} --dry-run").status == 1
    assert heroes(f"import {path} --skip-bad")["skipped"] == 2
    assert (heroes.show("Ada", "karma.earned"), heroes.show("Bo", "karma.earned")) == (30, 30)


def test_character_picks_one_hero_from_a_shared_log(heroes, saved):
    heroes(f"import {saved(TEAM)} --character Bo")
    assert (history(heroes), heroes.show("Bo", "karma.earned")) == ([], 30)


def test_another_heros_log_is_not_taken_by_mistake(heroes, saved):
    path = saved("Hero,Reason,Amount\nAda,Dam,5\n")
    heroes.refused(f"import {path} --character Bo", because="--column character=none")
    assert heroes(f"import {path} --character Bo --column character=none")["added"] == 1


def test_a_log_that_goes_below_zero_names_the_row_and_the_opening_balance(heroes, saved):
    path = saved("Reason,Amount\na,10\nb,-30\nc,-15\nd,100\n")
    message = heroes.refused(f"import {path} --character Ada", because="below zero")
    assert "row 3" in message
    assert "--opening 35" in message
    for _ in range(2):
        heroes(f"import {path} --character Ada --opening 35")
        assert heroes.show("Ada", "karma.earned") == 100


def test_a_slip_in_the_balance_is_a_warning(heroes, saved):
    path = saved("Reason,Amount,Balance\na,10,10\nb,10,25\n")
    assert "row 3: the balance is 25 but should be 20" in heroes.text(f"import {path} --character Ada")
    assert heroes.show("Ada", "karma.earned") == 20


def test_foundry_names_the_hero_in_the_file_name_and_may_run_newest_first(heroes, saved):
    heroes('character add "Night-Owl Jr" --stats "Ty Ty Ty Ty Ty Ty Ty"')
    text = (
        "Real Date,Game Date,Amount,Event Type,Description\n"
        '14/03/2026,Day 2,-30,Die Roll,"Dodged"\n14/03/2026,,0,Note,""\n14/03/2026,Day 1,40,Rescue,"Bus"\n'
        '02/03/2026,Day 1,5,Role-Playing,"Quip"\n'
    )
    heroes(f"import {saved(text, 'karma-history-Night-Owl-Jr (1).csv')}")
    assert [it["amount"] for it in history(heroes, "Night")] == [5, 40, -30]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (LOG, "--character"),
        ("Hero,Date,Amount\nAda,3/4/2026,5\n", "--date-format"),
        ("Hero,Grund,Punkte\nAda,Damm,5\n", "--column amount="),
        ("Hero,Reason,Amount\n", "no rows"),
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "file:"),
    ],
)
def test_what_cannot_be_told_names_the_way_out(heroes, saved, content, words):
    heroes.refused(f"import {saved(content)}", because=words)


def test_options_settle_what_cannot_be_told(heroes, saved):
    path = saved("Held;Datum;Punkte\nAda;3/4/2026;5\n")
    heroes(
        f"import {path} --column character=Held --column date=Datum --column amount=Punkte --date-format mdy"
    )
    assert history(heroes)[0]["day"] == "2026-03-04"


def test_an_import_may_be_a_line_of_a_script(heroes, saved):
    answers = heroes.script(f"import {saved(TEAM)}\nshow Bo\nundo\nshow Bo")
    assert (answers[1]["karma"]["earned"], answers[3]["karma"]["earned"]) == (30, 0)


def test_backfill_cannot_overdraw(heroes):
    heroes.plays("""
        backfill Ada 10 "old patrol" --date 2020-01-02
        backfill Ada -11 "old stunt" => refused 10
        backfill Ada -10 "old defeat" --lost
        show Ada => karma.earned=0 karma.luck=36
    """)


def test_a_long_import_reports_its_progress(heroes):
    source = Source("log", b"Reason,Amount\n" + b"Patrol,1\n" * 200, Options(character="Ada"))
    seen = []
    token = progress.watcher.set(lambda *step: seen.append(step))
    with Campaign.open(heroes.path) as campaign:
        import_files(campaign, [source])
    progress.watcher.reset(token)
    assert ("Importing rows", 100, 200) in seen


def test_a_bad_row_is_blamed_before_the_overdraft_that_it_causes(heroes, saved):
    path = saved(LOG.replace("50", "fifty"))
    assert "--opening" not in heroes.refused(f"import {path} --character Ada", because="bad row")
    heroes.refused(f"import {path} --character Ada --skip-bad", because="--opening 20")


def test_a_misspelt_role_is_refused(heroes, saved):
    heroes.refused(f"import {saved(TEAM)} --column amonut=Amount", status=2, because='Did you mean "amount"')


def test_a_key_makes_a_repeat_harmless_and_serves_no_other_import(heroes, saved):
    assert [heroes(f"import {saved(TEAM)} --id k")["added"] for _ in range(2)] == [3, 0]
    heroes.refused(f"import {saved(LOG)} --character Bo --id k --skip-bad", because="another --id")


def test_a_journal_replays_an_import_that_is_then_known_again(heroes, saved, tmp_path):
    line = f"import {saved(LOG)} --character Ada"
    heroes(line)
    copy = Table(tmp_path / "copy.karma")
    copy.text("run -", heroes.text("export --format journal"))
    assert history(copy) == history(heroes)
    assert copy(line)["known"] == 2


def test_a_log_that_lost_a_row_names_the_entry_to_strike(heroes, saved):
    shorter, repeat = "Reason,Amount\nDam,50\nBus,5\n", "Bus,5\n"
    heroes(f"import {saved(shorter + repeat)} --character Ada")
    said = heroes.text(f"import {saved(shorter)} --character Ada")
    assert 'worth +5: entry 6, +5 for "Bus"' in said
    assert "`revert 6`" in said


def test_titles_and_other_columns_are_listed_as_not_read(heroes, saved):
    path = saved("Season two\nReason,Amount,Mood\nDam,50,grim\nBus,5,\n")
    assert heroes(f"import {path} --character Ada")["files"][0]["unread"] == [
        {"where": "row 1", "text": "Season two"},
        {"where": 'column "Mood"', "text": '1 cell, such as "grim"'},
    ]


def test_a_row_of_another_account_is_not_earned_karma(heroes, saved):
    path = saved("Reason,Account,Amount\nDam,earned,50\nStart,luck,36\n")
    heroes.refused(f"import {path} --character Ada", because='row 3: its account is "luck"')
