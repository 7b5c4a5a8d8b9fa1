"""A fork under rules that refuse a part of a sheet."""

import pytest

from tests.table import Table


@pytest.fixture
def shelled(table):
    table.script("""
        init Test --seed 1
        character add Thug --minion --stats "Ty Ty Ty Ty Ty Ty Ty"
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --quirk "Karmic Shell" --quirk "Fan Club"
        award Ada 40 rescue
    """)
    return table


def test_a_hero_goes_on_without_the_quirk_that_the_rules_refuse(shelled, tmp_path):
    forked = Table(tmp_path / "once.karma")
    report = shelled(f"fork {forked.path} --set karma.starting=once")
    assert [(it["entry"], it["name"], it["value"]) for it in report["left_out"]] == [
        (3, "Ada", "Karmic Shell")
    ]
    assert report["skipped"] == []
    assert forked.show("Ada", "quirks") == ["Fan Club"]
    assert forked.show("Ada", "karma.earned") == 36 + 40


def test_the_report_says_so_and_begins_with_the_heroes(shelled, tmp_path):
    text = shelled.text(f"fork {tmp_path / 'once.karma'} --set karma.starting=once")
    assert "Ada would go without Karmic Shell" in text
    assert text.index("\nAda ") < text.index("\nThug ") < text.index("Forked 4 entries")
