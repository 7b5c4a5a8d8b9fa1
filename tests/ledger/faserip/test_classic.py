"""A test for each row of the 1986 preset. Ada's Excellent Endurance is green from 41 and yellow from 71."""

import pytest


@pytest.fixture
def classic(table):
    table.script("""
        init Test --rules classic --seed 1
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm --popularity 30 --earned 10000
        character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty" --earned 100
    """)
    return table


def change(table, line, name="Ada"):
    before = table.show(name, "karma.earned")
    table(line)
    return table.show(name, "karma.earned") - before


def test_starting_karma_is_earned_and_given_once(classic):
    classic.plays("""
        character add Cy --stats "Ex Rm Gd Ex Ty Gd Ex"
        show Cy => karma.earned=36 karma.luck=0
        spend Cy 30 bribe
        adventure start Next
        show Cy => karma.earned=6 karma.luck=0
    """)


@pytest.mark.parametrize(
    ("blow", "status"),
    [
        ("-d 40", "dying"),
        ("-d 41,5", "unconscious"),
        ("--edged -d 70", "dying"),
        ("--edged -d 71,5", "unconscious"),
    ],
)
def test_a_green_kill_check_fails_against_edged_damage(classic, blow, status):
    classic.plays(f"damage Ada 80 {blow}\nshow Ada => status={status}")


def test_the_first_rank_is_lost_at_once(classic):
    classic.plays("damage Ada 80 -d 1\nshow Ada => abilities.endurance.rank=Good")


def test_death_comes_a_turn_after_shift_0(classic):
    classic.plays("""
        damage Ada 80 -d 1
        wait 4 turns
        show Ada => status=dying "abilities.endurance.rank=Shift 0"
        turn
        show Ada => status=dead
    """)


def test_a_rally_costs_200(classic):
    classic("damage Ada 80 -d 1")
    assert change(classic, "rally Ada -d 1") == -200


def test_softening_costs_50_a_color(classic):
    assert (change(classic, "soften Ada"), change(classic, "soften Ada --colors 2")) == (-50, -100)


def test_waking_takes_an_endurance_roll_after_each_d10_turns(classic):
    classic.plays("""
        damage Ada 80 -d 50,3
        wait 2 turns => rolls.#=0
        turn -d 40,2
        show Ada => status=unconscious
        turn => rolls.#=0
        turn -d 41
        show Ada => status=conscious health=20
    """)


def test_someone_who_wakes_has_at_least_1_health(classic):
    classic.plays("""
        damage Ada 80 -d 1
        wait 4 turns
        aid Ada -d 1
        wait 1 hour
        show Ada => status=conscious health=1
    """)


def test_the_endurance_number_heals_each_hour_and_once_a_day_after_ten_turns(classic):
    classic.plays("""
        damage Ada 70
        wait 9 turns
        show Ada => health=10
        turn
        show Ada => health=30
        damage Ada 20
        wait 589 turns
        show Ada => health=10
        wait 11 turns
        show Ada => health=30
        wait 1 hour
        show Ada => health=50
        wait 1 day
        damage Ada 30
        wait 10 turns
        show Ada => health=70
    """)


def test_a_knockout_forfeits_the_ten_turn_recovery(classic):
    classic.plays("""
        damage Ada 80 -d 50,1
        turn -d 99
        wait 20 turns
        show Ada => status=conscious health=20
    """)


def test_only_physical_abilities_above_good_risk_disability(classic):
    classic.plays("""
        condition Ada dead
        revive Ada -d 1,1,1,1 => rolls.#=3
        show Ada => abilities.fighting.number=15 abilities.agility.number=25 abilities.strength.number=10
        show Ada => abilities.psyche.number=20 powers.Flight.number=30
    """)


@pytest.mark.parametrize("trait", ["resources", "popularity"])
def test_karma_cannot_help_resources_or_popularity(classic, trait):
    classic.refused(f"roll Ada {trait} --karma 10", because="Karma")
    assert len(classic(f"roll Ada {trait}")["rolls"]) == 1


def test_a_defeat_costs_20_or_40_in_public(classic):
    assert (change(classic, "defeat Ada"), change(classic, "defeat Ada --public")) == (-20, -40)


def test_a_victory_is_the_highest_number_from_remarkable_up(classic):
    classic('character add Rust --npc --stats "32 Rm Rm Rm Rm Rm Rm"')
    foes = ("Rust", "Rust --enhanced", "Rm", "Ex", "Bo")
    assert [change(classic, f"victory Ada {foe}") for foe in foes] == [32, 32, 30, 0, 0]


def test_group_awards_are_split_unless_each(classic):
    lines = (
        "victory party Am",
        "award party 25 rescue",
        "deed party violent-crime",
        "victory party Am --each",
    )
    assert [change(classic, line) for line in lines] == [25, 12, 15, 50]


def test_a_killing_takes_all_spendable_karma_and_the_pools(classic):
    classic.plays("""
        pool create Watch Ada,Bo --balance 300
        bank Ada 100
        deed Ada killing
        show Ada => karma.earned=0 karma.advancement=100
        show Watch => balance=0
        show Bo => karma.earned=100
    """)


def test_the_pool_pays_the_rest_of_a_loss(classic):
    classic.plays("""
        pool create Watch Ada,Bo --balance 300
        penalize Bo 130 "wrecked the bridge"
        show Bo => karma.earned=0
        show Watch => balance=270
    """)


@pytest.mark.parametrize(
    ("successes", "needs"), [(0, "red"), (1, "yellow"), (3, "yellow"), (4, "green"), (9, "green")]
)
def test_a_stunt_is_green_from_four_successes(classic, successes, needs):
    classic(f"stunt add Ada Boom --power Flight --successes {successes}")
    assert classic.show("Ada", "stunts.Boom.needs") == needs


@pytest.mark.parametrize(
    ("trait", "to", "price"),
    [
        ("strength", 11, 100),
        ("strength", 16, 750 + 400),
        ("Flight", 31, 600),
        ("Flight", 36, 3900 + 500),
        ("resources", 7, 60),
        ("resources", 8, 130 + 200),
        ("popularity", 31, 300),
        ("popularity", 36, 1950),
    ],
)
def test_a_point_is_priced_by_the_current_number_with_a_fee_for_a_new_rank(classic, trait, to, price):
    assert change(classic, f"advance Ada {trait} --to {to}") == -price


def test_a_new_power_costs_3000_and_40_a_point(classic):
    assert change(classic, "buy Ada power Claws --rank Gd --note mutation") == -3400


def test_a_missed_commitment_costs_10(classic):
    assert (change(classic, "deed Ada commitment"), change(classic, "deed Ada commitment --failed")) == (
        5,
        -10,
    )


def test_an_appearance_is_worth_at_most_20(classic):
    assert change(classic, "deed Ada appearance -d 100") == 20


@pytest.mark.parametrize(
    ("crime", "amounts"),
    {
        "violent-crime": [30, 15, -60, -15],
        "destructive-crime": [20, 10, -40, -10],
        "robbery": [20, 10, -40, -10],
        "national-offense": [20, 10, -40, -10],
        "theft": [10, 5, -20, -5],
        "misdemeanor": [5, 5, -10, -5],
        "local-conspiracy": [30, 15, -60, -15],
        "national-conspiracy": [40, 20, -80, -20],
        "global-conspiracy": [50, 25, -100, -25],
        "other-crime": [15, 5, -10, -5],
    }.items(),
)
def test_each_crime_has_four_figures_and_no_escape(classic, crime, amounts):
    roles = ("stop", "arrest", "commit", "allow")
    assert [change(classic, f"deed Ada {crime} --role {role}") for role in roles] == amounts
    classic.refused(f"deed Ada {crime} --role escape", because="escape")


def test_a_killing_may_be_given_as_committed(classic):
    classic.plays("""
        deed Ada killing --role stop => refused --role
        deed Ada killing --role commit
        show Ada => karma.earned=0
    """)


def test_a_wait_says_that_it_stopped_at_an_open_roll_to_wake(classic):
    classic("damage Ada 80 -d 50,2")
    assert "The clock stopped" in classic.text("wait 5 turns -k ask -d 28")
