"""A log is held against the books, so that nothing counts twice."""

import re
from datetime import date

import pytest

from tests.ledger.importers.files import SAMPLES
from tests.table import Table
from tests.terminal import Terminal

ADA = 'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"'
LOG = "Date,Reason,Amount\n2026-02-07,Held the sluice gate,50\n2026-02-14,Stopped the heist,20\n"
ROSTER = "Name,F,A,S,E,R,I,P,Karma\nAda,Ex,Rm,Gd,Ex,Ty,Gd,Ex,{}\n"
SHARED = """Session,Date,What happened,Ada,Bo
1,2026-02-07,Refloated the ferry,120,120
1,2026-02-07,Lost to the Dredger,-25,-25
2,2026-02-14,Paid the pilot's debt,50,20
2,2026-02-14,Moved to advancement fund,-100,
"""


@pytest.fixture
def bring(table, saved):
    return lambda text, more="": table(f"import {saved(text)} --character Ada {more}")


@pytest.fixture
def asked(table, saved):
    """The refusal of an import that has one question."""
    return lambda text: table.refused(f"import {saved(text)} --character Ada", because="1 question")


def earned(table, name="Ada"):
    return table.show(name, "karma.earned")


def states(answer):
    return [line["state"] for line in answer["files"][0]["lines"]]


def entry_of(bring, text, row):
    return bring(text, "--dry-run")["files"][0]["lines"][row]["entry"]


@pytest.mark.parametrize("start", ["session start --number 50 --date 2026-02-14", "mark outside-any-session"])
def test_an_award_that_was_played_is_here_already(heroes, bring, start):
    bring(LOG.rpartition("2026-02-14")[0])
    heroes.script(f'{start}\naward Ada 20 "stopped the heist"')
    assert states(bring(LOG)) == ["here", "here"]
    assert earned(heroes) == 70


@pytest.mark.parametrize(
    "edited",
    [
        LOG.replace("sluice", "sluce"),
        LOG.replace("Held the sluice gate", "Kept the water out"),
        LOG.replace("Date,", "Session,Date,")
        .replace("2026-02-07", "1,2026-02-07")
        .replace("2026-02-14", "2,2026-02-14"),
        re.sub(r"(?m)^[^,]*,", "", LOG),
        LOG.replace("Reason,", "Reason,Notes,")
        .replace(",Held", ",Flood,Held")
        .replace(",Stop", ",Bank,Stop"),
    ],
)
def test_a_mended_typo_or_another_column_adds_nothing(heroes, bring, edited):
    bring(LOG)
    assert states(bring(edited)) == ["here", "here"]
    assert earned(heroes) == 70


def test_a_changed_amount_becomes_a_correction_as_often_as_it_changes(heroes, bring):
    bring(LOG)
    for amount in (55, 5, -5, 50):
        answer = bring(LOG.replace(",20", f",{amount}"))
        assert (states(answer), earned(heroes)) == (["here", "changed"], 50 + amount)
    heroes("undo")
    assert earned(heroes) == 45


@pytest.mark.parametrize("rules", ["", "--rules classic"])
@pytest.mark.parametrize("order", ["{roster} {log}", "{log} {roster}", "{roster}\nimport {log}"])
def test_a_roster_and_a_log_that_agree_count_once(table, saved, rules, order):
    log = saved(LOG.replace("Date", "Hero,Date").replace("\n2", "\nAda,2"), "log")
    table.script(f"init Test {rules}\nimport {order.format(roster=saved(ROSTER.format(70)), log=log)}")
    assert earned(table) == 70
    assert table(f"statement Ada --against {log}")["differences"] == []
    assert table(f"import {log} {saved(ROSTER.format(70))}")["entry"] is None


def test_a_roster_after_the_log_changes_no_karma(heroes, bring):
    bring(LOG)
    bring(ROSTER.format(70))
    assert earned(heroes) == 70


def test_a_roster_may_have_the_starting_karma_and_a_fund_that_the_log_explains(table, bring):
    table.script(f"init Test --rules classic\n{ADA} --earned 76 --banked 30")
    bring(LOG + "2026-02-21,Banked,-30\n")
    table.plays("show Ada => karma.earned=76 karma.advancement=30")


@pytest.mark.parametrize(("answer", "left"), [("sheet", 100), ("log", 70), ("both", 170)])
def test_a_roster_and_a_log_that_differ_are_asked_about_once(table, bring, asked, answer, left):
    table.script(f"init Test\n{ADA} --earned 100")
    assert f"leaving {left}" in asked(LOG)
    bring(LOG, f"--answer {answer}")
    assert earned(table) == left
    bring(LOG + f"{date.today()},Patrol,30\n")
    assert earned(table) == left + 30


@pytest.mark.parametrize(("rules", "left"), [("--rules classic", 86), ("", 50)])
def test_starting_karma_in_the_log_is_what_the_hero_was_given(table, bring, rules, left):
    table.script(f"init Test {rules}\n{ADA}")
    for _ in range(2):
        bring("Date,Reason,Amount\n2026-02-01,Starting Karma,36\n2026-02-07,Held the gate,50\n")
        assert earned(table) == left


def test_starting_karma_stays_if_the_log_lacks_it_and_is_asked_about_if_it_may_not(table, bring, asked):
    table.script(f"init Test --rules classic\n{ADA}")
    assert "began here with 36" in asked("Reason,Amount\nR+I+P,36\nDam,50\n")
    bring(LOG)
    assert earned(table) == 106


def test_a_struck_row_stays_out_and_the_reply_names_the_strike(heroes, bring, saved):
    bring(LOG)
    strike = heroes(f"revert {entry_of(bring, LOG, 1)}")["entry"]
    assert f"struck by #{strike}" in heroes.text(f"import {saved(LOG)} --character Ada")
    assert earned(heroes) == 50
    row = bring(LOG, "--dry-run")["files"][0]["lines"][1]["id"]
    for _ in range(2):
        bring(LOG, f"--answer {row}=new")
        assert earned(heroes) == 70


def test_the_judges_correction_stands_against_the_log(heroes, bring):
    bring(LOG)
    heroes(f"correct {entry_of(bring, LOG, 0)} --amount 40")
    assert states(bring(LOG)) == states(bring(LOG.replace("50", "40"))) == ["here", "here"]
    assert earned(heroes) == 60


def test_a_correction_that_the_judge_struck_is_not_made_again(heroes, bring):
    bring(LOG)
    heroes(f"revert {bring(LOG.replace('50', '500'))['entry']}")
    bring(LOG.replace("50", "500"))
    assert earned(heroes) == 70


@pytest.mark.parametrize(("answer", "left"), [("correct", 70), ("here", 65), ("new", 85)])
def test_a_log_changes_what_was_played_only_if_the_judge_says_so(heroes, bring, asked, answer, left):
    heroes.script('session start --number 50 --date 2026-02-14\naward Ada 15 "stopped the heist"')
    id_ = re.search(r"--answer (\w+)=", asked(LOG))[1]
    bring(LOG, f"--answer {id_}={answer}")
    assert bring(LOG)["entry"] is None
    assert bring(LOG.replace("Stopped", "Stoped"))["entry"] is None
    assert earned(heroes) == left


def test_a_doubt_passes_to_the_next_row_and_offers_the_other_entries_of_its_evening(
    heroes, bring, asked, saved
):
    heroes.script("session start --number 50 --date 2026-02-07\naward Ada 20 dam")
    log = LOG.replace("02-14", "02-07").replace("50", "20")
    first = re.search(r"--answer (\w+=)", asked(log))[1]
    heroes.refused(f"import {saved(log)} --character Ada --answer {first}new", because="Stopped the heist")
    heroes("award Ada 15 bus")
    log = log.rpartition("2026-02-07")[0]
    assert '6 (It is #6, +15 for "bus", corrected to +20)' in asked(log)
    for _ in range(2):
        bring(log, f"--answer {first}6")
        assert earned(heroes) == 40


def test_an_answer_travels_in_a_journal_and_a_merge(heroes, bring, saved, tmp_path):
    heroes("session start --number 50 --date 2026-02-14")
    other = Table(tmp_path / "other.karma")
    other.path.write_bytes(heroes.path.read_bytes())
    other("award Bo 5 patrol")
    heroes('award Ada 20 "caught Gaff"')
    bring(LOG, "--answer here")
    other(f"merge '{heroes.path}'")
    replayed = Table(tmp_path / "replayed.karma")
    replayed.text("run -", heroes.text("export --format journal"))
    for copy in (other, replayed):
        assert states(copy(f"import {saved(LOG)} --character Ada")) == ["here", "here"]
        assert earned(copy) == 70


def test_an_answer_about_a_secret_award_is_secret(heroes, bring):
    heroes.script('session start --number 50 --date 2026-02-14\naward Ada 20 "the mole" --secret')
    bring(LOG, "--answer here")
    assert "counted already" in heroes.text("log")
    assert "counted already" not in heroes.text("log --players")


def test_a_habit_of_another_year_is_no_doubt(heroes, bring):
    patrols = "Date,Reason,Amount\n{0}-02-07,Patrol,10\n{0}-02-14,Patrol,10\n"
    bring(patrols.format(2024))
    assert states(bring(patrols.format(2025))) == ["new", "new"]


def test_a_session_that_only_shares_its_number_with_the_logs_shares_no_award(heroes, bring):
    heroes.script("session start\naward Ada 10 Patrol\nsession end")
    log = "Session,Reason,Amount\n1,Patrol,10\n1,Dam,50\n2,Patrol,10\n3,Bus,5\n"
    assert states(bring(log, "--answer apart")) == ["new"] * 4
    assert earned(heroes) == 85
    assert bring(log)["entry"] is None


def test_a_mended_date_is_asked_about(heroes, bring, asked):
    bring(LOG)
    assert "on 2026-02-07?" in asked(LOG.replace("2026-02-07", "2025-02-07"))


@pytest.mark.parametrize(("answer", "left"), [("drop", 50), ("keep", 70)])
def test_a_row_that_left_the_log_stays_until_the_judge_says(heroes, bring, answer, left):
    bring(LOG)
    shorter = LOG.rpartition("2026-02-14")[0]
    assert (len(bring(shorter)["files"][0]["doubts"]), earned(heroes)) == (1, 70)
    assert bring(shorter, f"--answer {answer}")["updated"] == (answer == "drop")
    assert (bring(shorter)["files"][0]["doubts"], earned(heroes)) == ([], left)


def test_a_terminal_asks_and_takes_one_answer_for_the_rest(heroes, saved, tmp_path):
    heroes.script("session start --number 50 --date 2026-02-07\naward Ada 50 dam\naward Ada 20 bus")
    saved(LOG.replace("02-14", "02-07"))
    with Terminal(heroes.path, "import", str(tmp_path / "file"), "--character", "Ada") as terminal:
        assert 'the same as #5, +50 for "dam"' in " ".join(terminal.until("(here)").split())
        terminal.press("here all\r")
        assert terminal.exit_status() == 0
    assert earned(heroes) == 70


def test_a_rows_date_session_and_kind_can_be_changed_and_it_is_still_known(heroes, bring):
    row = bring(LOG, "--dry-run")["files"][0]["lines"][1]["id"]
    bring(LOG, f"--answer {row}.date=2026-03-01 --answer {row}.session=4 --answer {row}.kind=lost")
    line = heroes("statement Ada")["lines"][-1]
    assert (line["day"], line["session"], line["amount"]) == ("2026-03-01", 4, -20)
    assert states(bring(LOG)) == ["here", "here"]


def test_a_sheet_with_a_column_for_each_hero_tells_losses_and_banking_from_spending(heroes, saved):
    for _ in range(2):
        heroes(f"import {saved(SHARED)}")
        heroes.plays("show Ada => karma.earned=45 karma.advancement=100\nshow Bo => karma.earned=115")
    assert "Ada loses 25 Karma" in heroes.text("log")
    assert "Ada pays" not in heroes.text("log")
    assert heroes(f"statement Bo --against {saved(SHARED)}")["differences"] == []


def test_a_column_for_a_hero_who_is_not_here_is_not_passed_over(heroes, saved):
    path = saved(SHARED.replace(",Bo", ",Zed"))
    heroes.refused(f"import {path}", because='column "Zed"')
    assert heroes(f"import {path} --skip-bad")["added"] == 4


@pytest.mark.parametrize(
    ("reason", "kind"),
    [
        ("Failed to stop the bank robbery", "lost"),
        ("Public defeat", "lost"),
        ("Bribed a bank guard", "spent"),
        ("Spent to find the lost dog", "spent"),
        ("Raised Strength from the advancement fund", "spent"),
        ("Put in the bank", "banked"),
        ("Advancement fund", "banked"),
    ],
)
def test_a_rows_words_tell_its_kind(heroes, bring, reason, kind):
    assert bring(f"Reason,Amount\nDam,50\n{reason},-5\n")["files"][0]["lines"][1]["kind"] == kind


def test_rows_that_the_last_release_imported_are_recognised_and_keep_their_meaning(table, bring):
    table.text(f"import '{SAMPLES / 'imported-by-1.1.0.jsonl'}'")
    answer = bring(
        "Reason,Amount,Date\nHeld the gaet,50,2026-02-07\nPatrol,10,2026-02-07\nPatrol,15,2026-02-14\n"
        "Lost to Gaff,-20,2026-02-14\nOops,300,2026-02-14\nNothing,0,2026-02-21\nPatrol,10,2026-02-28\n"
    )
    assert states(answer) == ["here", "here", "changed", "here", "struck", "here", "new"]
    assert earned(table) == 65
    assert "Ada pays 20 Karma: Lost to Gaff" in table.text("log")
