"""Steps, limits and the fund's fee (U3), and three tables that play by them."""

import pytest

from tests.table import Table


@pytest.fixture
def rich(heroes):
    heroes("backfill Ada 50000 savings")
    return heroes


def test_table_b_a_whole_rank_once_a_game_year_from_a_fund_that_costs_200(rich):
    rich.plays("""
        rules set advance.ability.step=rank advance.ability.weeks=52 "formulas.ability=100 * new" advance.fund_fee=200
        advance Ada strength --to next => refused fund
        bank Ada 100
        show Ada => karma.earned=49700 karma.advancement=100 lifetime.spent=200
        advance Ada strength --to 16 => refused '--to 20'
        advance Ada strength --to Rm --note trained => refused 'one step in 52 game weeks' '--to 20'
        advance Ada strength --to next => events.0.price=2000
        advance Ada agility --to In => events.0.price=4000
        wait 51 weeks
        advance Ada strength --to next => refused 'day 365'
        advancement Ada => pools.0.prices.Strength.not_before="day 365" pools.0.prices.Reason.not_before=null
        wait 1 week
        advance Ada strength --to next => events.0.price=3000
    """)


def test_table_c_abilities_in_fives_at_200_a_point_and_powers_at_400(rich):
    rich.plays("""
        rules set advance.ability.step=5 "formulas.ability=200 * (new - current)" "formulas.power=400 * (new - current)"
        advance Ada reason --to 8 => refused 'steps of 5' '--to 10'
        advance Ada reason --to next => events.0.price=800
        advance Ada reason --to 20 => events.0.price=2000
        advance Ada Flight --to 32 => events.0.price=800
    """)


def test_table_e_students_pay_less_on_entering_a_rank(rich):
    rich.plays("""
        character add Cy --like Ada --tag student --earned 5000
        rules set "formulas.ability=10 * current + (200 if has('student') else 400) * crests"
        advance Ada strength --to 16 => events.0.price=1150
        advance Cy strength --to 16 => events.0.price=950
        advance Cy strength --to 17 => events.0.price=160
    """)


def test_u3_usual_is_the_sum_of_a_step_s_points(rich):
    rich.plays("""
        rules set advance.ability.step=5 advance.ability.crest=7
        advance Ada strength --to 20 => events.0.price=1557
        undo
        rules set "formulas.ability=usual + 1"
        advance Ada strength --to 20 => events.0.price=1559
    """)


def test_u3_a_step_by_rank_goes_to_the_next_rank_s_standard_number_from_anywhere_in_a_rank(rich):
    rich.plays("""
        character edit Ada --power Glow=16,Top=5000 --note found
        rules set advance.power.step=rank "formulas.power=new + crests"
        advance Ada Glow --to 20 => refused '--to 30'
        advance Ada Glow --to 40 --note leap => events.0.price=72
        advance Ada Top --to next => refused 'no rank above'
        advance Ada Top --to 6000 => refused 'cannot stop at 6000'
        advancement Ada => pools.0.prices.Top=absent
    """)


def test_u3_a_popularity_below_zero_rises_by_the_same_multiples(rich):
    rich.plays("""
        adjust Ada popularity -7 scandal
        rules set advance.popularity.step=5 "formulas.popularity=new - current"
        advance Ada popularity --to next => events.0.price=2
        advance Ada popularity --to 0 => events.0.price=5
    """)


@pytest.mark.parametrize("step", ["0", "-1", "ranks", "1.5"])
def test_u3_a_step_is_a_number_from_1_or_rank(heroes, step):
    heroes.refused(f"rules set advance.power.step={step}", because="advance.power.step must be")


def test_u3_no_raise_or_goal_passes_the_ceiling(rich):
    rich.plays("""
        rules set advance.ability.most=12
        advance Ada strength --to 13 => refused 'above 12' '--to 12'
        goal Ada strength --to 13 => refused 'above 12'
        advance Ada strength --to 12
        advance Ada strength --to 13 => refused 'above 12'
        advancement Ada => pools.0.prices.Strength=absent pools.0.prices.Intuition.next_rank=null
        advance Ada Flight --to 31
        adjust Ada strength 5 serum
    """)


def test_u3_the_wait_begins_with_a_step_under_the_rule_and_undo_takes_it_back(rich):
    rich.plays("""
        advance Ada strength --to 11
        rules set advance.ability.weeks=2
        advance Ada strength --to 13 => refused '--to 12'
        advance Ada strength --to 12
        advance Ada strength --to 13 => refused 'day 15'
        undo
        advance Ada strength --to 12
        character retire Ada
        wait 3 weeks
        character return Ada
        advance Ada strength --to 13 => refused 'day 36'
    """)


def test_u3_a_goal_ends_on_a_step_even_when_the_steps_change(rich):
    rich.plays("""
        goal Ada strength --to 12
        rules set advance.ability.step=5 "formulas.ability=new"
        show Ada => goal.price=15
        goal Ada strength --to 17 => refused '--to 15' '--to 20'
        goal Ada reason --to next
        show Ada => goal.what="Reason 10" goal.price=10
    """)


def test_u3_the_fee_is_paid_once_on_top_of_what_is_banked(heroes):
    heroes.plays("""
        rules set advance.fund_fee=200
        award Ada 2000 savings
        buy Ada contact Jo => refused 'before opening'
        bank Ada 1900 => refused 'pay 200' 1800
        bank Ada 10
        undo
        buy Ada contact Jo => refused 'before opening'
        bank Ada 10
        buy Ada contact Jo => events.0.price=560
        bank Ada 40
        show Ada => karma.earned=1200 karma.advancement=40
    """)


def test_u3_a_fund_from_before_the_fee_or_from_paper_is_open(rich):
    rich.plays("""
        bank Ada 1
        rules set advance.fund_fee=200
        character add Cy --like Ada --banked 110
        advance Ada strength --to 11
        advance Cy strength --to 11
    """)


def test_u3_an_import_pays_no_fee_a_second_time(rich, tmp_path):
    export = (tmp_path / "books.csv").as_posix()
    rich.script("rules set advance.fund_fee=200\nbank Ada 100")
    rich.text(f'export --format csv --output "{export}"')
    other = Table(tmp_path / "other.karma")
    other.plays(f"""
        init Other --set advance.fund_fee=200
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"
        character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty"
        import "{export}"
        show Ada => karma.earned=49700 karma.advancement=100
    """)


def test_u3_a_merge_brings_tags_and_allows_no_second_step_in_the_same_weeks(rich, tmp_path):
    rich("rules set advance.ability.weeks=4 \"formulas.ability=5 if has('student') else 9\"")
    other = Table(tmp_path / "other.karma")
    other.path.write_bytes(rich.path.read_bytes())
    rich("advance Ada reason --to 7")
    other.script("character edit Ada --tag student --note school\nadvance Ada strength --to 11")
    rich.plays(f"""
        merge "{other.path.as_posix()}"
        show Ada => tags.0=student karma.earned=49986
        advance Ada strength --to 12 => refused 'one step'
    """)
