import pytest


def test_the_source_is_active_and_worth_at_least_as_much(lumen):
    lumen.plays("""
        ability add Lumen Glow --power Light --points 20 --passive
        improvise Lumen Glow --as Flash --points 5 => refused passive
        improvise Lumen Laser --as Nova --points 41 => refused "costs 40 points"
        improvise Lumen Laser --as flight --points 5 => refused "already has"
    """)


def test_the_new_ability_keeps_the_power_limitations_cost_and_uses(lumen):
    lumen.plays("""
        ability add Lumen Flare --power Light --points 20 --fp-cost 2 --uses 1 --limitation Daytime
        improvise Lumen Flare --as Dazzle --points 5 --dice 3,3,3
        show Lumen => abilities.Dazzle.power=Light abilities.Dazzle.limitations.0=Daytime
        use Lumen Dazzle
        show Lumen => fp=15 abilities.Flare.available=false
        improvise Lumen Flare --as Dazzle --points 5 => refused "no uses"
    """)


@pytest.mark.parametrize(
    ("options", "target"),
    [
        ("Laser --points 10", 14),
        ("Laser --points 11", 12),
        ("Laser --points 30", 10),
        ("Laser --points 31", 8),
        ("Laser --points 10 --type Attack", 14),
        ("Laser --points 10 --type sense", 12),
        ("Laser --points 10 --how reverse", 12),
        ("Laser --points 10 --how reverse --type sense", 12),
        ("Laser --points 10 --how amplify", 14),
        ("Flight --points 9 --how amplify", 10),
        ("Flight --points 9 --how amplify --type attack", 10),
        ("Laser --points 10 --type sense --fp 4 --skill Meditation", 17),
    ],
)
def test_minus_two_a_quarter_and_once_for_another_type(lumen, options, target):
    assert lumen(f"improvise Lumen {options} --as New")["rolls"][0]["target"] == target


def test_it_costs_three_fp_and_lasts_one_use_or_a_minute(lumen):
    lumen.plays("""
        improvise Lumen Laser --as Flash --points 10 --fp 3 => refused "--fp 2"
        improvise Lumen Laser --as Flash --points 10 --fp 2 --dice 3,3,3
        use Lumen Flash
        use Lumen Flash => refused "run out"
        improvise Lumen Flight --as Leap --points 9 --dice 1,1,1
        show Lumen => fp=15 abilities.Flash=absent
        use Lumen Leap
        wait 1 minute
        use Lumen Leap => refused maintain
        maintain Lumen Leap --dice 3,3,3 => rolls.0.target=12
        use Lumen Leap
        show Lumen => fp=12
    """)


def test_rolls_to_use_it_are_at_minus_two_or_the_worse_hit_penalty(lumen):
    lumen.plays("""
        improvise Lumen Laser --as Flash --points 10 --dice 3,3,3
        improvise Lumen Laser --as Blind --points 10 --how target --dice 3,3,3
        roll Lumen Beam --ability Laser => rolls.0.target=15
        roll Lumen Beam --ability Flash --mod -3 => rolls.0.target=10
        roll Lumen Beam --ability Flash --hit -1 => rolls.0.target=13
        roll Lumen Beam --ability Flash --hit -9 --mod -1 => rolls.0.target=5
        roll Lumen Beam --ability Blind --mod -9 => rolls.0.target=6
        use Lumen Flash
        rules set roll.adds_talent=true
        roll Lumen Beam --ability Flash => rolls.0.target=15
        turn
        roll Lumen Beam --ability Flash => refused Flash
    """)


def test_a_critical_failure_takes_the_source_offline_for_a_second(lumen):
    lumen.plays("""
        improvise Lumen Laser --as Flash --points 10 --dice 6,6,6
        show Lumen => abilities.Laser.available=false powers.Light.check_owed=true abilities.Flash=absent
        turn
        show Lumen => abilities.Laser.available=true
    """)


@pytest.mark.parametrize(
    ("traits", "options", "target"),
    [
        ("--trait Curious", "", 12),
        ("--trait 'common sense'", "", 16),
        ("--trait 'Bad Temper (12)'", "", 10),
        ("--trait Overconfidence --trait 'Common Sense'", "--mod 3", 14),
        ("--trait Overconfidence", "--rashness 5", 7),
    ],
)
def test_the_secret_roll_is_iq_with_the_heros_temper(lumen, traits, options, target):
    lumen(f"character edit Lumen {traits} --note shown")
    answer = lumen(f"improvise Lumen Laser --as Heal --points 10 --impossible {options}")
    assert answer["rolls"][0]["target"] == target


def test_success_warns_and_costs_nothing(lumen):
    lumen.plays("""
        improvise Lumen Laser --as Heal --points 10 --impossible --dice 3,3,3 => rolls.#=1
        show Lumen => fp=20 abilities.Heal=absent
    """)


def test_failure_lets_the_stunt_go_ahead_with_only_the_usual_effects(lumen):
    lumen.plays("""
        improvise Lumen Laser --as Heal --points 10 --impossible --dice 6,6,6,3,3,3 => rolls.1.target=14
        show Lumen => fp=17 abilities.Heal.improvised.impossible=true powers.Light.check_owed=false
    """)
    assert "only its usual effects" in lumen.text("use Lumen Heal")


def test_an_impossible_default_may_cost_more_than_its_ability(lumen):
    nova = "improvise Lumen Laser --as Nova --impossible"
    full_cost = lumen(f"{nova} --points 40 -d 6,6,6,1,1,2")["rolls"][1]["target"]
    lumen.plays(f"""
        undo
        {nova} --points 400 -d 1,1,2 => events.1.kind=warned_off
        {nova} --points 400 -d 6,6,6,1,1,2 => rolls.1.target={full_cost}
        rules set impossible.any_cost=false
        {nova} --points 41 => refused "costs 40 points"
    """)
