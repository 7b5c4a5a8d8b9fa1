import pytest


def test_will_or_ht_or_a_rebased_skill_at_minus_one_for_each_ten_percent(lumen):
    lumen.plays("""
        enhance Lumen Laser --percent 41 --dice 3,3,3 => rolls.0.target=11
        enhance Lumen Flight --percent 40 --dice 3,3,3 => rolls.0.target=10
        enhance Lumen Laser --percent 40 --skill Meditation --dice 3,3,3 => rolls.0.target=13
        enhance Lumen Flight --percent 40 --skill Meditation --mod 1 --dice 3,3,3 => rolls.0.target=12
        enhance Lumen Laser --percent 140 => refused "at least 3"
    """)


def test_extra_fp_cancel_the_penalty_before_talent_and_no_more(lumen):
    lumen.plays("""
        enhance Lumen Laser --percent 30 --fp 3 --dice 3,3,3 => rolls.0.target=16
        enhance Lumen Laser --percent 30 --fp 4 --mod -5 => refused "--fp 3"
    """)


def test_it_costs_win_or_lose_and_nothing_on_a_critical_success(lumen):
    lumen.plays("""
        enhance Lumen Laser --percent 50 --fp 1 --dice 5,5,5
        show Lumen => fp=17 abilities.Laser.enhanced=null
        enhance Lumen Laser --percent 50 --fp 4 --dice 1,1,1
        show Lumen => fp=17 abilities.Laser.enhanced.percent=50
        maintain Lumen Laser => refused ongoing
        use Lumen Laser => events.0.enhanced=+50%
        use Lumen Laser => events.0.enhanced=
    """)


def test_an_ongoing_stunt_lasts_a_minute_and_is_maintained_at_the_same_terms(lumen):
    lumen.plays("""
        enhance Lumen Flight --percent 30 --fp 1 --dice 3,3,3
        use Lumen Flight
        wait 20 seconds
        maintain Lumen Flight --dice 3,3,3 => rolls.0.target=12
        show Lumen => fp=14 abilities.Flight.enhanced.seconds=100
        wait 100 seconds
        show Lumen => abilities.Flight.enhanced=null
        maintain Lumen Flight --dice 5,5,5
        maintain Lumen Flight --fp 0 --dice 3,3,3 => rolls.0.target=10
        show Lumen => fp=9 abilities.Flight.enhanced.seconds=60
        wait 61 seconds
        maintain Lumen Flight => refused ongoing
    """)


def test_a_critical_failure_takes_the_ability_offline_for_a_die_of_seconds(lumen):
    lumen.plays("""
        enhance Lumen Laser --percent 10 --dice 6,6,6,4
        show Lumen => fp=18 powers.Light.check_owed=true abilities.Flight.available=true
        wait 3 seconds
        use Lumen Laser => refused "1 second"
        turn
        use Lumen Laser
    """)


@pytest.mark.parametrize(
    ("ability", "good", "bad"),
    [
        ("--ongoing", ["Increased Range=3", "Homing"], ["Link", "reduced time", "Reliable=2", "Cosmic"]),
        ("--ongoing", ["Extended Duration=3"], ["Extended Duration=permanent"]),
        ("--limitation Nuisance", ["No Signature"], ["No Nuisance"]),
        ("--type attack", ["Variable"], ["Homing", "follow up", "Explosion", "Sense-Based (Vision)"]),
        ("--type attack", ["Area Effect=1", "Cone"], ["Area Effect=2", "Cone=2"]),
        ("--enhancement 'Area Effect=1' --type attack", ["Area Effect=5", "Persistent"], ["Armor Divisor"]),
        ("--type attack", ["Area Effect 1"], ["Area Effect 3", "Malediction 1", "Reliable 2"]),
        ("--enhancement 'Rapid Fire 3' --type attack", ["Rapid Fire 6"], ["Rapid Fire=7"]),
        ("--passive --enhancement 'Force Field' --enhancement 'Affects Others'", ["Area Effect"], ["Cone"]),
        ("--type attack", ["Armor Divisor=1"], ["Armor Divisor=2", "Armor Divisor+Cone"]),
        ("--damage burning", ["Cyclic=2", "Cyclic=3"], ["Cyclic=1", "Cyclic=4"]),
        ("--damage crushing", [], ["Cyclic=2"]),
        ("--damage corrosion --enhancement Cyclic=2", [], ["Cyclic=2"]),
        ("--type attack", ["Area Effect+Persistent+Mobile"], ["Selective Area", "Area Effect+Drifting"]),
        ("--type attack", ["Rapid Fire=2"], ["Rapid Fire=3", "Wall=60"]),
        ("--type attack --enhancement 'Rapid Fire=3'", ["Rapid Fire=6"], ["Rapid Fire=7"]),
        ("--type attack --enhancement Wall=30", ["Wall=60"], ["Wall=90"]),
        ("--passive", [], ["", "Affects Others+Area Effect"]),
        ("--passive --enhancement 'Force Field'", ["Affects Others+Area Effect=2"], ["Hardened"]),
    ],
)
def test_going_against_the_advice_needs_allowed(lumen, ability, good, bad):
    lumen(f"ability add Lumen Gift --points 20 {ability}")

    def line(names):
        return "enhance Lumen Gift --percent 10" + "".join(f' --with "{it}"' for it in names.split("+") if it)

    for names in good:
        assert lumen(f"{line(names)} --dry-run")["quotes"][0]["target"] == 13
    for names in bad:
        assert "--allowed" in lumen.call(line(names)).err, names
        assert lumen(f"{line(names)} --allowed --dry-run")["events"][0]["kind"] == "advice_overruled"


def test_a_mind_shield_extends_only_as_a_force_field_over_others(lumen):
    lumen.plays("""
        ability add Lumen "Mind Shield" --points 20 --passive
        enhance Lumen Mind --percent 20 --with "Force Field" => refused together
        enhance Lumen Mind --percent 90 --with "Force Field" --with "Affects Others" --with "Area Effect"
    """)
