import pytest

from ledger.gurps.rolls import chances, outcome
from ledger.gurps.state import GurpsState
from ledger.gurps.system import SYSTEM
from ledger.model.presets import load_rules

RULES = GurpsState(rules=load_rules(SYSTEM, SYSTEM.preset)[1])


def test_the_preset_gives_every_setting():
    assert RULES.rules.keys() == {key for key in SYSTEM.settings.known if not key.startswith("counters.*")}


@pytest.mark.parametrize("target", range(3, 26))
def test_successes_and_criticals_at_every_target(target):
    for total in range(3, 19):
        triumph = total <= 4 or (total == 5 and target >= 15) or (total == 6 and target >= 16)
        disaster = total == 18 or (total == 17 and target <= 15) or total >= target + 10
        success = triumph or total <= min(target, 16)
        assert outcome(RULES, total, target) == (success, triumph or disaster), total


def test_odds_are_counted_over_all_throws():
    assert [chances(RULES, target) for target in (2, 10, 16)] == [(0, 0, 0), (108, 4, 4), (212, 20, 1)]


def test_rolls_an_attribute_or_a_skill_and_refuses_a_target_under_3(lumen):
    lumen.plays("""
        roll Lumen will --mod -2 --dice 4,4,4 => rolls.0.target=12 rolls.0.total=12 rolls.0.success=true
        roll Lumen medit --dice 6,4,4 => rolls.0.target=13 rolls.0.success=false rolls.0.critical=false
        roll Lumen perception => rolls.0.target=12
        roll Lumen DX --mod -7 => rolls.0.target=3
        roll Lumen DX --mod -8 => refused "at least 3"
        roll Lumen DX --dice 7,1,1 => refused d6
        roll Lumen Juggling => refused Juggling
    """)


def test_a_hopeless_link_or_stun_roll_fails_without_dice(choir):
    choir.plays("""
        character edit Ben --iq 1 --note dazed
        link Pair Ana,Ben --mod -4 --dice 3,3,3 => rolls.1.target=2 rolls.1.success=false rolls.1.total=null
        stun Ana --mod -7 --dice 1,1,1 => refused "left over"
        stun Ana --mod -7 => rolls.0.success=false rolls.0.critical=false
        show Pair => members.#=0
    """)


def test_secondary_scores_default_to_their_attributes_and_follow_edits(lumen):
    lumen.plays("""
        character add Moth --st 8 --iq 13 --ht 11
        show Moth => attributes.DX=10 attributes.Will=13 attributes.Per=13 hp=8 fp=11
        fatigue Moth 3
        character edit Moth --ht 13 --iq 14 --per 12 --note training
        show Moth => attributes.Will=14 attributes.Per=12 max_fp=13 fp=10
        fatigue Moth 15
        character edit Moth --fp 2 --note drained
        show Moth => fp=-2
    """)


def test_fatigue_tires_then_injures_then_comes_off_hp_alone(lumen):
    lumen.plays("""
        character add Moth --fp 9 --hp 20
        fatigue Moth 6
        show Moth => tired=false
        fatigue Moth 1
        show Moth => tired=true
        fatigue Moth 5
        show Moth => fp=-3 hp=17 unconscious=false
        fatigue Moth 8
        show Moth => fp=-9 hp=9 unconscious=true
        fatigue Moth 12
        show Moth => fp=-9 hp=-3
        heal Moth 100
        recover Moth 100
        show Moth => fp=9 hp=20
    """)


def test_the_unconscious_can_only_resist(lumen):
    lumen.plays("""
        fatigue Lumen 40
        roll Lumen DX => refused unconscious
        roll Lumen Will --ability Laser => refused unconscious
        roll Lumen HT --dice 3,3,3 => rolls.0.success=true
        use Lumen Laser => refused unconscious
        wait 10 minutes
        use Lumen Laser
    """)


def test_short_rests_add_up_but_are_not_saved_at_full_fp(lumen):
    lumen.plays("""
        fatigue Lumen 2
        wait 9 minutes
        wait 59 turns
        show Lumen => fp=18
        turn
        show Lumen => fp=19
        wait 19 minutes
        fatigue Lumen 1
        wait 9 minutes
        show Lumen => fp=19
    """)


def test_extra_effort_is_will_and_talent_at_minus_one_for_each_five_percent(lumen):
    lumen.plays("""
        effort Lumen Laser --percent 26 --dice 3,3,3 => rolls.0.target=10 level=8
        effort Lumen Laser --percent 30 --dice 1,1,2 => level=9
        effort Lumen Laser --percent 5 --dice 6,5,5 => rolls.0.success=false level=7
        show Lumen => fp=18 abilities.Laser.level=7
        effort Lumen Laser --percent 101 --mod 20 => refused "at most 100%"
    """)


def test_an_ability_without_levels_is_pushed_for_the_same_roll_and_price(lumen):
    assert "20% greater" in lumen.text("effort Lumen Flight --percent 20 --dice 3,3,3")
    lumen.plays("""
        effort Lumen Flight --percent 20 --dice 5,4,4 => rolls.0.target=12 rolls.0.success=false
        show Lumen => fp=18
    """)


def test_telekinesis_shows_its_load(choir):
    assert "24, extra-heavy load 1,152 lb" in choir.text("effort Ben Tele --percent 20 --dice 3,3,3")


def test_a_crippled_power_has_no_abilities_until_it_heals(lumen):
    lumen.plays("""
        cripple Lumen Light --no => refused "owes no check"
        effort Lumen Laser --percent 5 --dice 6,6,6
        show Lumen => powers.Light.check_owed=true abilities.Laser.available=true
        cripple Lumen Light --for "3 days"
        show Lumen => powers.Light.check_owed=false abilities.Flight.available=false
        wait 71 hours
        use Lumen Flight => refused "1 hour"
        wait 1 hour
        use Lumen Flight
        cripple Lumen Light --permanent
        wait 500 weeks
        use Lumen Flight => refused "crippled for good"
        cripple Lumen Light --lift
        use Lumen Flight
    """)


def test_crippling_can_be_switched_off(lumen):
    lumen.plays("""
        rules set crippling=false
        enhance Lumen Laser --percent 10 --dice 6,6,6,2
        show Lumen => powers.Light.check_owed=false abilities.Laser.available=false
        cripple Lumen Light --permanent => refused "switched off"
    """)


def test_a_repeat_is_harder_until_a_success_or_a_wait(lumen):
    lumen.plays("""
        enhance Lumen Laser --percent 40 --dice 5,5,5 => rolls.0.target=12
        enhance Lumen Laser --percent 40 --dice 5,5,5 => rolls.0.target=11
        enhance Lumen Flight --percent 40 --dice 3,3,3 => rolls.0.target=10
        effort Lumen Laser --percent 20 --dice 3,3,3 => rolls.0.target=12
        enhance Lumen Laser --percent 40 --dice 3,3,3 => rolls.0.target=10
        enhance Lumen Laser --percent 40 --dice 5,5,5 => rolls.0.target=12
        turn
        enhance Lumen Laser --percent 40 --dice 3,3,3 => rolls.0.target=12
        roll Lumen DX --dice 5,5,5
        roll Lumen DX => rolls.0.target=10
    """)


def test_a_setting_limits_which_abilities_do_stunts(lumen):
    lumen.plays("""
        ability add Lumen Claws --points 5 --exotic
        enhance Lumen Claws --percent 10 --dice 3,3,3 => rolls.0.target=13
        rules set stunts.open_to=power
        enhance Lumen Claws --percent 10 => refused "only for the abilities of a power"
        effort Lumen Laser --percent 10 --dice 3,3,3
        rules set stunts.open_to=exotic
        improvise Lumen Laser --as Flash --points 5 => refused "only for exotic"
        enhance Lumen Claws --percent 10 --dice 3,3,3
        use Lumen Laser
    """)


def test_use_pays_fp_and_uses_which_refresh_each_game_day(lumen):
    lumen.plays("""
        ability add Lumen Flare --points 10 --fp-cost 3 --uses 1
        wait 23 hours
        use Lumen Flare => rolls.#=0
        show Lumen => fp=17 abilities.Flare.available=false
        use Lumen Flare => refused "no uses"
        wait 1 hour
        use Lumen Flare
    """)


def test_points_are_awarded_spent_and_never_overdrawn(lumen):
    lumen.plays("""
        award party 10 heist
        spend Lumen 4 Stealth
        deduct Lumen 2 late => entry=8
        spend Lumen 5 Luck => refused "4 unspent"
        correct 8 --amount 1
        show Lumen => points=5 total_points=9
        statement Lumen => closing=5 lines.#=4
    """)


def test_powers_and_abilities_are_edited_with_a_note(lumen):
    lumen.plays("""
        power add Lumen light --source super => refused "already has"
        ability add Lumen LASER --points 1 => refused "already has"
        power edit Lumen Light --talent 3 => refused --note
        power edit Lumen Light --talent 3 --note bought
        ability edit Lumen Flight --level 2 --drop physical --limitation Winged --note bought
        ability edit Lumen Flight --level 2 --note again => refused "change nothing"
        effort Lumen Flight --percent 5 --dice 3,3,3 => rolls.0.target=16
        improvise Lumen Laser --as Flash --points 5 --dice 3,3,3
        ability remove Lumen Laser --note lost
        character edit Lumen --drop Beam --trait Curious --note forgot
        show Lumen => abilities.#=1 abilities.Flight.physical=false skills.Beam=absent traits.0=Curious
    """)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("character add Moth --skill Stealth", "--skill takes a name and a whole number"),
        ("cripple Lumen Light", "result of the crippling check is missing"),
        ("cripple Lumen Light --no --permanent", "cannot be used together"),
        ("enhance Lumen Laser --percent 10 --with Cone=wide", "--with takes a name and a whole number"),
        ("improvise Lumen Laser --as Flash --points 5 --how sideways", "sideways"),
    ],
)
def test_a_malformed_line_stores_nothing(lumen, line, cause):
    lumen.refused(line, status=2, because=cause)
