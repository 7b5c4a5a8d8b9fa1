import pytest


def test_k1_luck_is_reset_by_each_adventure_and_pays_no_fee(heroes):
    heroes.plays("""
        roll Ada A -k 10 -d 50
        adventure start One
        show Ada => karma.luck=36
        spend Ada 1 taxi => refused luck
        bank Ada 1 => refused luck
        pool create Watch Ada,Bo
        pool give Watch Ada 1 => refused luck
        adjust Ada reason -2 "a knock on the head"
        adventure start Two
        show Ada => karma.luck=34
    """)


def test_k2_karma_given_once_is_earned_and_bars_the_luck_quirks(table):
    table.plays("""
        init Once --set karma.starting=once
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --starting-karma 50
        adventure start One
        show Ada => karma.earned=50 karma.luck=0
        character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty" --quirk "karmic dearth" => refused once
    """)


def test_k3_a_loss_takes_earned_then_luck_and_records_what_was_due(heroes):
    heroes.plays("""
        award Ada 30 prize
        bank Ada 20
        penalize Ada 16 rude
        show Ada => karma.earned=0 karma.luck=30
        penalize Ada 99 worse => events.0.due=99 events.0.taken=30
        show Ada => karma.luck=0 karma.advancement=20
    """)


@pytest.mark.parametrize(
    ("stats", "flags", "worth"),
    [
        ("Ty Ty Ty Ty Ty Ty 110", "", 110),
        ("Ty Ty Ty Ty Mn Mn Un", "", 150),
        ("Ty Ty Ty Mn Mn Mn Un", "--enhanced", 500),
        ("Gd Gd Gd Gd Gd Gd Gd", "", 30),
        ("Ty Ty Ty Ty Ty ShY 900", "", 900),
    ],
)
def test_k4_a_victory_is_worth_the_highest_number_shifted_for_each_doubling(heroes, stats, flags, worth):
    heroes(f'character add Foe --npc --stats "{stats}" --resources CL1000')
    heroes(f"victory Ada Foe {flags}")
    assert heroes.show("Ada", "karma.earned") == worth


def test_k4_a_foe_may_be_a_rank(heroes):
    heroes.plays("victory Ada Amazing\nshow Ada => karma.earned=50")


def test_k5_each_gets_the_whole_unless_it_is_split(heroes):
    heroes.plays("""
        award party 25 one
        award party 25 two --split
        show Bo => karma.earned=37
        rules set karma.group=split
        award party 10 three
        award party 10 four --each
        show Bo => karma.earned=52
    """)


def test_k6_a_public_defeat_costs_double(heroes):
    heroes.plays("award Ada 100 x\ndefeat Ada\ndefeat Ada --public\nshow Ada => karma.earned=25")


def test_k7_dependable_is_gained_once_in_each_game_week(heroes):
    heroes.plays("""
        wait 6 days
        deed Ada dependable
        deed Ada dependable => refused week
        deed Ada dependable --failed
        deed Ada hilarity --failed => refused 'no use for --failed'
        wait 1 day
        deed Ada dependable
        deed Ada in-character
        deed Ada commitment
        show Ada => karma.earned=25
    """)


def test_k8_a_failed_donation_does_not_use_up_the_week(heroes):
    heroes.plays("""
        deed Ada donation --vs Rm -d 97 => rolls.0.success=false
        deed Ada donation --vs Pr -d 60
        show Ada => karma.earned=10
        deed Ada donation => refused week
        deed Ada good-deed
        deed Ada good-deed --trait Flight --vs In -d 95
        show Ada => karma.earned=60
        deed Ada appearance => refused positive
    """)


@pytest.mark.parametrize(
    ("deed", "worth"),
    [
        ("minor-crime", 10),
        ("major-crime --role arrest", 10),
        ("property-crime --value Pr", 10),
        ("property-crime --value Mn --role arrest", 37),
        ("robbery --value Ex", 30),
        ("subversion", 40),
        ("world-conquest", 100),
        ("imperilment --count 9 --role arrest", 50),
        ("rescue --count 3", 60),
    ],
)
def test_k9_a_crime_is_worth_its_row_and_half_after_any_cap(heroes, deed, worth):
    heroes(f"deed Ada {deed}")
    assert heroes.show("Ada", "karma.earned") == worth


def test_k10_ethos_decides_between_gain_and_loss(heroes):
    heroes.plays("""
        character add Vex --stats "Ty Ty Ty Ty Ty Ty Ty" --ethos evil
        character add Zen --stats "Ty Ty Ty Ty Ty Ty Ty" --ethos chaotic
        deed Ada,Vex robbery --role escape
        show Ada => karma.luck=21
        show Vex => karma.earned=15
        deed Zen robbery => refused --gain
        rules set ethos.chaotic.stop=gain
        deed Zen robbery
        show Zen => karma.earned=30
    """)


def test_k11_inverse_popularity_costs_the_size_of_the_score(heroes):
    heroes.plays("""
        deed Ada inverse-popularity => refused 'Inverse Popularity is for'
        adjust Ada popularity -12 scandal
        deed Ada inverse-popularity
        show Ada => karma.luck=24
    """)


def test_a_table_can_add_a_deed_of_its_own(heroes):
    heroes.plays("rules set deeds.snacks.gain=15\ndeed Ada snacks\nshow Ada => karma.earned=15")
