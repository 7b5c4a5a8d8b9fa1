import pytest

from tests.table import karmaledger


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("award Ada 0 x", 1, "at least 1"),
        ("award Ada -5 x", 1, "at least 1"),
        ("award Ada 99999999999999999999999 x", 1, "at most 1,000,000"),
        ("award Ada lots x", 2, "whole number"),
        ("award Ada 5", 2, "needs REASON"),
        ("award Ada 5 two words", 2, "quotes"),
        ("award Ada 5 x --splt", 2, "--split"),
        ("award Ada 5 x --split --each", 2, "together"),
        ('award Ada 5 ""', 1, "empty"),
        ("awrd Ada 5 x", 2, '"award"'),
        ("pool", 2, "create"),
        ("damage Ada 0", 1, "at least 1"),
        ("roll Ada A -d 0", 1, "00 is 100"),
        ("roll Ada A -d x", 2, "faces"),
        ("roll Ada luck", 1, "Agility"),
        ("roll Ada", 1, "trait"),
        ("award Ada 5 x -d 5", 1, "left over"),
        ("wait 3 fortnights", 2, "weeks"),
        ("wait 1000000 weeks", 1, "10,000 years"),
        ("show Ada --as-of 99", 1, "1 to 3"),
        ("log --last 0", 1, "--last"),
        ("init Again", 1, "never overwritten"),
    ],
)
def test_bad_input_gets_one_message_and_stores_nothing(heroes, line, status, words):
    heroes.refused(line, status, because=words)


def test_the_only_campaign_in_the_folder_needs_no_flag(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "init" in karmaledger("status").err
    karmaledger("init", "Harbor City")
    assert karmaledger("status").out.startswith("Harbor City")
    assert "also holds harbor-city.karma: give -f other.karma" in karmaledger("init", "Other").out
    assert "harbor-city.karma and other.karma" in karmaledger("status").err
    monkeypatch.setenv("KARMALEDGER_CAMPAIGN", "other.karma")
    assert karmaledger("status").out.startswith("Other")


def test_users_text_cannot_drive_the_terminal(heroes):
    heroes("award Ada 5 $'[fire] \\x1b[2J[/end]'")
    for report in ("log", "statement Ada", "entry 4"):
        assert "[fire] \\x1b[2J[/end]" in heroes.text(report)


def test_reports_fit_80_columns(heroes, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    heroes(f'award Ada 5 "{"a very long reason " * 12}"')
    for report in ("log", "statement Ada", "show Ada", "status", "rules", "advancement", "entry 4", "help"):
        assert max(map(len, heroes.text(report).splitlines())) <= 80, report
