"""Whatever karmaledger writes is read back to the same balances, or refused with the verb to use."""

import pytest

from tests.ledger.importers.files import SAMPLES
from tests.table import Table

ADD = {
    "faserip": 'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"',
    "gurps": "character add Ada",
    "storypath": "character add Ada",
}


def begun(path, system="faserip", options="", add=""):
    table = Table(path)
    table.script(f"init Test --system {system} {options}\n{ADD[system]} {add}")
    return table


def exported(table, kind, options=""):
    path = table.path.with_suffix(f".{kind}")
    table.text(f"export --format {kind} -o '{path}' {options}")
    return f"import '{path}'"


def test_luck_and_banked_karma_do_not_become_earned(table):
    table("init Test")
    table(f"import '{SAMPLES / 'own-csv-export.first.txt'}'")
    table(f"import '{SAMPLES / 'own-csv-export.csv'}'")
    table.plays('show "Zinc Plover" => karma.earned=150 karma.advancement=50 karma.luck=36')


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("rules", ["", "--rules classic"])
def test_a_spreadsheet_export_is_read_back_to_the_same_karma(tmp_path, kind, rules):
    old = begun(tmp_path / "old.karma", options=rules, add="--banked 5")
    old.script("""
        award Ada 900 "=held, the levee"
        award Ada 7 struck
        undo
        bank Ada 600
        advance Ada Strength --to 11
        penalize Ada 20 "broke a bridge"
    """)
    new = begun(tmp_path / "new.karma", options=rules, add="--earned 3")
    line = exported(old, kind, "--all")
    assert "in the export and" not in new.text(line)
    assert new.show("Ada", "karma") == old.show("Ada", "karma")
    assert "=held, the levee" in [it["reason"] for it in new("statement Ada")["lines"]]
    assert (new(line)["added"], old(line)["added"]) == (0, 0)
    assert old(line.replace("import", "statement Ada --against"))["differences"] == []


def test_what_an_export_cannot_bring_is_refused_or_skipped(tmp_path):
    old, new = begun(tmp_path / "old.karma"), begun(tmp_path / "new.karma")
    old.script(
        f"{ADD['faserip'].replace('Ada', 'Bo')}\nroll Ada agility --karma 20 --dice 20\naward Ada 9 dam"
    )
    message = new.refused(exported(old, "csv"), because="`export --format jsonl`")
    assert "Bo is not a character here" in message
    assert "luck cannot be imported" in message
    assert new(f"import '{tmp_path / 'old.csv'}' --skip-bad")["skipped"] == 2
    assert new.show("Ada", "karma.earned") == 9


@pytest.mark.parametrize("system", ADD)
@pytest.mark.parametrize("kind", ["csv", "xlsx", "markdown", "hledger", "journal"])
def test_an_export_is_refused_with_the_verb_that_carries_a_campaign(tmp_path, system, kind):
    old, new = begun(tmp_path / "old.karma", system), Table(tmp_path / "new.karma")
    old("award Ada 5 dam")
    new(f"init New --system {system}")
    new.refused(
        exported(old, kind), because="`run old.journal`" if kind == "journal" else "`export --format jsonl`"
    )


def test_another_games_export_is_not_karma(heroes, tmp_path):
    old = begun(tmp_path / "old.karma", "storypath")
    old("award Ada 5 dam")
    heroes.refused(exported(old, "csv"), because="another game, counted in XP")


@pytest.mark.parametrize("system", ["gurps", "storypath"])
@pytest.mark.parametrize("line", ["show Ada", "show Ada --json", "statement Ada --json"])
def test_a_printed_sheet_is_refused_with_the_verb_that_carries_a_campaign(tmp_path, system, line):
    table = begun(tmp_path / "old.karma", system)
    (tmp_path / "printed").write_text(table.text(line))
    table.refused(f"import '{tmp_path / 'printed'}'", because="`export --format jsonl`")


def test_a_campaign_file_is_opened_and_not_imported(heroes, tmp_path):
    old = begun(tmp_path / "old.karma")
    message = heroes.refused(f"import '{old.path}'", because="old.karma is a campaign file")
    assert "UTF-8" not in message
