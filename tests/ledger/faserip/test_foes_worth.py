"""K15: a foe's talent raises a victory, and a copy has its starting Karma."""

import pytest

CAST = """
character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 0
character add Siren --npc --stats "6 6 6 6 6 6 6" --power Song=Un --talent "Opera,helps={}"
"""


@pytest.mark.parametrize(
    ("helps", "line", "worth"),
    [
        ("Song", "victory Ada Siren", 150),
        ("Song", "victory Ada Siren --enhanced", 150),
        ("Psyche", "victory Ada Siren", 100),
        ("Song", "rules set victory.talents=false\nvictory Ada Siren", 100),
    ],
)
def test_a_talent_that_helps_the_highest_trait_adds_one_column(table, helps, line, worth):
    table.script(f"init Pier{CAST.format(helps)}{line}")
    assert table("show Ada")["karma"]["earned"] == worth


def test_a_copy_gets_starting_karma_that_is_given_once_and_none_that_was_earned(table):
    table.plays("""
        init Pier --rules classic
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 500
        character add Twin --like Ada
        show Twin => karma.earned=36
        character add Poor --like Ada --earned 5
        show Poor => karma.earned=5
        rules set karma.copies_start=false
        character add Old --like Ada
        show Old => karma.earned=0
    """)
