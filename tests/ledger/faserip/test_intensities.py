"""R8: feats that are automatic or impossible."""

import pytest

ADA = 'character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --resources Rm'


@pytest.fixture
def classic(table):
    table.script(f"init Pier --seed 1 --rules classic\n{ADA}")
    return table


def test_three_columns_lower_succeeds_on_any_die(classic):
    classic.plays("""
        roll Ada A --vs Ty -d 1 => rolls.0.success=true rolls.0.need=white
        roll Ada A --vs Gd -d 1 => rolls.0.success=false
        roll Ada A --vs Ty --cs -1 -d 1 => rolls.0.success=false
        roll Rm --vs Ty -d 1 => rolls.0.success=true
        rules set feats.automatic=false
        roll Ada A --vs Ty -d 1 => rolls.0.success=false
    """)


def test_an_automatic_roll_says_so_and_leaves_nothing_to_pay_for(classic):
    assert "automatic (1 or more): 100%" in classic.text("roll Ada A --vs Ty --dry-run")
    assert "Remarkable, automatic" in classic.text("roll Ada A --vs Ty -k ask -d 1")
    assert not classic("show Ada")["open_roll"]


def test_two_columns_higher_is_refused_only_where_the_table_says_so(classic):
    classic.plays("""
        roll Ada A --vs Am -d 100 => rolls.0.success=true
        rules set feats.impossible=true
        roll Ada A --vs In -d 100 => rolls.0.need=red
        roll Ada A --vs Am => refused "cannot beat an intensity of Amazing"
        deed Ada good-deed --trait A --vs Am => refused "cannot beat"
        roll Ada A --vs Am --cs 1 -d 100 => rolls.0.success=true
    """)


def test_an_automatic_good_deed_is_worth_one_that_needs_no_roll(classic):
    classic.plays("""
        deed Ada good-deed --trait A --vs Ty -d 1
        show Ada => karma.earned=46
    """)
