"""A table's rules in sentences, and as a file."""

import pytest

from ledger.campaign import Campaign
from projections.house_rules.file import rules_file
from projections.house_rules.formula_words import formula_in_words
from projections.view import View
from tests.compatibility.released import frozen_campaign
from tests.table import Table


def test_rules_leads_with_what_was_changed_and_lists_the_rest_on_request(table):
    table.script("init Ours --set karma.defeat=20\nrules set advance.fund_fee=150")
    shown = table.text("rules")
    assert (
        shown.index("fund costs 150 Karma") < shown.index("where the book has 25") < shown.index("by topic")
    )
    assert "ranks." not in table.text("rules karma") and "karma.deposit" in table.text("rules karma")
    assert "karma.deposit" not in shown and "karma.deposit" in table.text("rules --all")
    assert table("rules karma") == table("rules") and "karma.deposit" in table("rules")["rules"]
    table.refused("rules karmx", because='Did you mean "karma"')


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
def test_a_table_that_plays_by_the_book_has_changed_nothing(table, system):
    table(f"init Ours --system {system}")
    assert table("rules")["changed"] == []


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("10 * (new - current)", "10 times (the new number minus the current number)"),
        ("200 if has('student') else 1000", "200 if the hero is tagged student, or else 1,000"),
        (
            "min(usual, best) / 2",
            "(the least of the usual amount and the hero's highest ability) divided by 2",
        ),
    ],
)
def test_a_formula_that_no_recipe_wrote_is_read_aloud(formula, words):
    assert formula_in_words(formula) == words


def begun_from_the_file_of(table, tmp_path):
    with Campaign.open(table.path) as campaign:
        (path := tmp_path / "ours.toml").write_text(rules_file(View.of(campaign)), "utf-8")
    new = Table(tmp_path / "new.karma")
    new(f"init New --system {table('rules')['system']} --rules {path.as_posix()}")
    return new


def test_the_file_of_a_tables_rules_gives_the_same_table(table, tmp_path):
    (first := tmp_path / "first.toml").write_text('preset = "classic"\nwithout = ["crimes.robbery"]')
    table(f"init Ours --rules {first.as_posix()}")
    table(
        """rules set "formulas.gain=usual * 2 if has('élève') else usual" karma.barred= counters.fate.most=3"""
    )
    assert begun_from_the_file_of(table, tmp_path)("rules")["rules"] == table("rules")["rules"]


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
def test_so_does_that_of_a_campaign_from_an_earlier_release(table, tmp_path, system):
    table.path.write_bytes(frozen_campaign(system).read_bytes())
    assert begun_from_the_file_of(table, tmp_path)("rules")["rules"] == table("rules")["rules"]
