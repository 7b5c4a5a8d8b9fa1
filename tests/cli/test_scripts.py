import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli.verbs.lines import joined, split

SCRIPT = 'init "Caf\u00e9"  # a comment\n\nnote "no. #1" \\\n  --by Zo\u00eb\nstatus\n'


def test_a_script_that_fails_stores_and_prints_nothing_and_names_its_line(heroes):
    result = heroes.call("run -", "award Ada 5 x\n\nspend Ada 6 y")
    assert (result.status, result.out, result.err[:7]) == (1, "", "Line 3:")
    assert heroes("status")["entries"] == 3


def test_a_failed_script_leaves_no_new_file(table):
    assert 'called "Nobody"' in table.call("run -", "init New\nshow Nobody").err
    assert list(table.path.parent.iterdir()) == []


def test_reports_and_undo_in_a_script_see_the_lines_before(heroes):
    answers = heroes.script("award Ada 5 x\nshow Ada\nundo\nundo\nstatus")
    assert (answers[1]["karma"]["earned"], len(answers[4]["characters"])) == (5, 1)


def test_a_long_script_leaves_caches_that_match_the_log(heroes):
    heroes.script("award Ada 1 x\naward Bo 2 y\nundo\n" * 150)
    heroes.script("award Ada 1 x\n" * 150 + "revert 4")
    assert heroes("verify")["ok"]
    assert heroes("statement Ada")["closing"] == 36 + 299


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_script_reads_the_same_however_it_was_saved(table, encoding, ending):
    assert table.script(SCRIPT.replace("\n", ending).encode(encoding))[-1]["campaign"] == "Caf\u00e9"
    entry = table("entry 2")
    assert (entry["command"]["text"], entry["by"]) == ("no. #1", "Zo\u00eb")


@given(st.lists(st.text()))
def test_any_words_survive_quoting_on_one_line(words):
    line = joined(words)
    assert split(line) == words
    assert "\n" not in line
