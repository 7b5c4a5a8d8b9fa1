import subprocess

import pytest

from ledger.faserip.ranks import NAMES, Ladder
from ledger.model.presets import load_rules
from ledger.system import load_system
from tests.table import PROGRAM

LADDER = Ladder(load_rules(load_system("faserip"), "case")[1])


@pytest.mark.parametrize(
    ("number", "rank"),
    [
        (0, "Shift 0"),
        (2, "Feeble"),
        (15, "Good"),
        (16, "Excellent"),
        (999, "Shift Z"),
        (90_000, "Class 5000"),
    ],
)
def test_r1_a_rank_follows_from_the_number(number, rank):
    assert LADDER.of(number).name == rank


def test_r1_each_color_begins_at_its_lowest_face():
    good = LADDER.named("Good")
    colors = [good.color(face) for face in (45, 46, 75, 76, 97, 98)]
    assert colors == ["white", "green", "green", "yellow", "yellow", "red"]


def test_r1_beyond_is_a_column_and_never_a_trait(heroes):
    heroes.plays("""
        roll Beyond -d 61 => rolls.0.color=red
        character add Zed --stats "B Ty Ty Ty Ty Ty Ty" => refused column
    """)


@pytest.mark.parametrize(
    ("spellings", "number"),
    [
        ("Fe,Fb", 2),
        ("Ty,Typ", 6),
        ("Ex,Exc,EXCELLENT", 20),
        ("In,Inc,In(40)", 40),
        ("Am,Amz", 50),
        ("Mn,Mo,Monsterous", 75),
        ("Sh0,Sh-0,Shift-0,shift_0", 0),
        ("ShX,X,Shift-X", 150),
        ("CL1000,C1000,Class 1000", 1000),
    ],
)
def test_r2_ranks_are_read_in_the_spellings_in_use(spellings, number):
    assert {LADDER.number(spelling) for spelling in spellings.split(",")} == {number}


def test_r2_stats_may_hold_ranks_of_two_words(heroes):
    heroes('character add Zed --stats "Shift X Class 1000 12 Shift 0 Rm(32), Gd, Ex"')
    assert [it["number"] for it in heroes.show("Zed", "abilities").values()] == [150, 1000, 12, 0, 32, 10, 20]


def test_r3_shifts_stop_at_shift_0_and_shift_z_and_classes_do_not_shift():
    assert LADDER.shifted(LADDER.named("Poor"), -9).name == "Shift 0"
    assert LADDER.shifted(LADDER.named("Shift Y"), 4).name == "Shift Z"
    assert [LADDER.shifted(LADDER.named(name), -2).name for name in NAMES[14:]] == list(NAMES[14:])


def test_r3_the_shifted_column_is_compared_with_the_intensity(heroes):
    heroes.plays("""
        roll Ada A --vs Ex -d 36 => rolls.0.need=green rolls.0.success=true
        roll Ada A --vs Ex --cs -1 -d 70 => rolls.0.need=yellow rolls.0.success=false
        roll Ada A --vs In -d 94 => rolls.0.need=red rolls.0.success=false
    """)


def test_r4_the_deposit_is_spent_needed_or_not_and_a_total_stops_at_100(heroes):
    heroes.plays("""
        roll Ada A -k 10 -d 97 => rolls.0.total=100
        show Ada => karma.luck=26
        roll Bo A -k 10 -d 1
        roll Bo A -k 10 -d 1 => rolls.0.total=9
        roll Bo A -k 10 -d 1 => rolls.0.total=1
    """)


def test_r5_the_rest_is_paid_only_within_the_limit(heroes):
    heroes.plays("""
        roll Ada A -k 9 => refused 10
        roll Ada A -k 15 -d 20 => rolls.0.total=30 rolls.0.success=false
        roll Ada A -k 16 -d 20 => rolls.0.total=36 rolls.0.success=true
        show Ada => karma.luck=10
    """)


def test_r5_an_open_roll_holds_its_character_and_the_clock_but_not_others(heroes):
    heroes.plays("""
        roll Ada A --need yellow -k ask -d 50 => rolls.0.success=null
        award party 5 late => refused pay pass
        turn => refused Ada
        adventure start Next => refused Ada
        award Bo 5 fine
        undo
        undo
        show Ada => karma.luck=36 open_roll=false
        pay Ada => refused 'no open roll'
    """)


def test_r5_a_roll_that_cannot_be_bought_does_not_stay_open(heroes):
    assert heroes("roll Bo A --need red -k ask -d 5")["rolls"][0]["success"] is False


def test_r5_a_plain_roll_stays_open_for_any_better_color(heroes):
    heroes.plays("""
        roll Ada A -k ask -d 55 => rolls.0.color=green rolls.0.success=null
        pay Ada --to red => refused 30
        pay Ada => rolls.0.color=yellow rolls.0.total=66
    """)


def test_r5_settling_brings_the_consequences_and_takes_their_dice(heroes):
    heroes.plays("""
        damage Ada 80 -k ask -d 25 => rolls.0.success=null
        pay Ada -d 2 => rolls.0.success=true
        wait 2 turns
        show Ada => status=conscious health=20
    """)


def test_r5_each_roll_of_a_revival_can_stay_open_in_turn(heroes):
    heroes.plays("""
        award Bo 100 savings
        condition Bo dead
        revive Bo -k ask -d 1,90,30 => rolls.#=2 rolls.1.success=null
        pay Bo -d 30 => rolls.0.trait=Agility rolls.1.trait=Strength rolls.1.success=null
        pass Bo -d 90,90,90,90 => rolls.#=5
        show Bo => abilities.agility.number=6 abilities.strength.number=4 open_roll=false
    """)


def test_r6_soften_only_charges_and_takes_luck_first(heroes):
    heroes.plays("""
        award Ada 20 savings
        soften Ada => rolls.#=0
        soften Ada
        show Ada => karma.luck=0 karma.earned=6
        soften Ada => refused 25
    """)


def test_a_dry_run_gives_each_character_s_odds_and_rolls_nothing(heroes):
    answer = heroes("roll party A --dry-run")
    assert [(quote["column"], quote["odds"]) for quote in answer["quotes"]] == [
        ("Remarkable", 0.65),
        ("Typical", 0.5),
    ]
    assert (answer["rolls"], heroes("status")["entries"]) == ([], 3)


def test_a_rank_of_two_words_needs_no_quotes(heroes):
    heroes.plays("""
        roll Shift X => rolls.0.column="Shift X"
        roll class 1000 --cs -1 => rolls.0.column="Class 1000"
        roll shift 0 => rolls.0.column="Shift 0"
    """)


def test_pay_says_why_a_color_cannot_be_bought(heroes):
    heroes.plays("""
        award Ada 100 savings
        pool create Watch Ada,Bo --balance 100
        pool lock Watch
        roll Ada A --need yellow -k ask -d 10
        pay Ada --to green => refused "needs yellow"
        pay Ada --pool Watch => refused locked
        pay Ada => rolls.0.total=66
    """)


@pytest.mark.parametrize(
    ("line", "settled", "follows"),
    [
        ("deed Cy appearance", "pay Cy", "Cy gains 30 Karma"),
        ("defend Cy dodge", "pass Cy", "Cy dodges"),
        ("stunt try Cy Boom", "pay Cy", "success 1 of 10"),
    ],
)
def test_an_open_roll_has_its_consequence_when_another_process_settles_it(heroes, line, settled, follows):
    heroes.script(f"""
        character add Cy --like Ada --popularity 30 --earned 300
        stunt add Cy Boom --power Flight
        {line} --karma ask -d 60
    """)
    reply = subprocess.run([*PROGRAM, "-f", heroes.path, *settled.split()], capture_output=True, text=True)
    assert follows in reply.stdout, reply.stderr
