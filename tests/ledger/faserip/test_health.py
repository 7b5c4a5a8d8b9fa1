import pytest


def test_h1_health_moves_with_lasting_changes_and_stays_at_least_1(heroes):
    heroes.plays("""
        damage Ada 77
        adjust Ada agility -10 injury
        show Ada => health=1 max_health=70
        heal Ada 500
        show Ada => health=70
    """)


def test_h1_heal_wakes_the_unconscious_and_aids_the_dying(heroes):
    heroes.plays("""
        damage Ada 80 -d 99,9
        heal Ada 5
        show Ada => status=conscious health=5
        damage Ada 5 -d 1
        wait 2 turns
        heal Ada -d 3
        show Ada => status=unconscious
        heal Ada --ranks 1
        show Ada => abilities.endurance.number=15
    """)


def test_h2_a_kill_check_never_takes_the_recovery_penalty(heroes):
    heroes.plays("""
        damage Ada 0 --ranks 1
        show Ada => penalty=-2
        damage Ada 80 -d 46,1 => rolls.0.column=Good rolls.0.success=true
        turn
        show Ada => health=15 status=conscious
    """)


def test_h3_each_lost_rank_is_its_own_event_and_shift_0_is_death(heroes):
    heroes("damage Ada 80 -d 40")
    events = heroes("wait 9 turns")["events"]
    assert [it["number"] for it in events if it["kind"] == "endurance_rank_lost"] == [15, 7, 4, 2, 0]
    assert heroes.show("Ada", "status") == "dead"


def test_h4_holds_stack_and_a_failed_rally_is_still_paid(heroes):
    heroes.plays("""
        award Ada 400 savings
        hold Ada => refused dying
        rally Ada => refused dying
        damage Ada 80 -d 1
        hold Ada
        hold Ada
        wait 3 turns
        rally Ada -d 45 => rolls.0.success=false
        show Ada => status=dying abilities.endurance.rank=Good karma.earned=50 karma.luck=36
        aid Ada -d 2
        wait 119 minutes
        show Ada => status=unconscious
        wait 1 minute
        show Ada => status=conscious health=15
    """)


def test_h5_a_blow_to_the_fallen_is_another_check_that_leaves_the_waking_time(heroes):
    heroes.plays("""
        damage Ada 80 -d 99,2
        turn
        damage Ada 5 -d 99 => rolls.#=1
        turn
        show Ada => status=conscious
        damage Ada 20 -d 1
        damage Ada 20 => rolls.#=0
    """)


def test_h6_running_out_of_negative_health_is_death(heroes):
    heroes.plays("""
        rules set health.when_down=negative-health
        damage Bo 24 -d 99,10
        damage Bo 23 => rolls.#=0
        show Bo => negative_health=1
        damage Bo 1
        show Bo => status=dead "abilities.endurance.rank=Shift 0"
        revive Bo -d 1,1,99,99,99,99,99,99
        show Bo => negative_health=1 max_health=22
    """)


@pytest.mark.parametrize(
    ("rank", "turns"),
    [("Fe", 600), ("Pr", 500), ("Gd", 300), ("Rm", 100), ("In", 75), ("Mn", 40), ("CL5000", 1)],
)
def test_h7_a_point_returns_every_so_many_turns(heroes, rank, turns):
    heroes(f'character add Cy --stats "Ty Ty Ty {rank} Ty Ty Ty" --health 5')
    heroes(f"wait {turns * 18 - 1} seconds")
    assert heroes.show("Cy", "health") == 7
    heroes("wait 1 second")
    assert heroes.show("Cy", "health") == 8


def test_h7_new_damage_restarts_the_count(heroes):
    heroes.plays("""
        damage Ada 10
        wait 199 turns
        damage Ada 1
        wait 199 turns
        show Ada => health=69
        turn
        show Ada => health=70
    """)


def test_h8_a_rank_returns_each_week_and_the_penalty_counts_once(heroes):
    heroes.plays("""
        rules set health.when_down=negative-health
        damage Ada 80 -d 1
        damage Ada 70
        wait 2 turns
        aid Ada -d 1
        wait 1 hour
        roll Ada A -d 50 => rolls.0.column=Good
        wait 167 hours
        show Ada => abilities.endurance.number=15
        wait 1 week
        show Ada => abilities.endurance.number=20 penalty=0
    """)


def test_h9_a_lasting_loss_of_endurance_spares_the_penalty(heroes):
    heroes.plays("""
        revive Ada => refused 'not dead'
        condition Ada dead
        revive Ada -d 1,99,99,99,40,99,99,99,35 => rolls.3.column=Excellent rolls.7.trait=Flight
        show Ada => penalty=0 abilities.endurance.number=2 max_health=75 powers.Flight.number=25
        wait 9 weeks
        show Ada => abilities.endurance.number=15
    """)


def test_h10_mental_damage_is_ordinary_unless_the_mind_has_its_own_health(heroes):
    heroes.plays("""
        damage Ada 10 --mental
        show Ada => health=70
        rules set health.mental=separate
        damage Ada 36 --mental -d 1
        aid Ada => refused --mental
        turn
        aid Ada --mental -d 1
        wait 1 hour
        show Ada => mental_health=15 status=conscious penalty=-2
    """)


def test_h10_insanity_lasts_until_it_is_healed(heroes):
    heroes.plays("""
        rules set health.mental=sanity
        damage Bo 18 --mental => rolls.#=0
        wait 1 week
        show Bo => status=insane mental_health=18
        heal Bo --mental
        show Bo => status=conscious
    """)


def test_h11_a_long_wait_stores_no_more_than_a_short_one(heroes):
    heroes.plays("damage Ada 80 -d 1\nwait 3 turns\nwait 1 minute => refused --anyway\naid Ada -d 5")
    short = heroes("wait 4 weeks --dry-run")["events"]
    assert len(heroes("wait 400000 weeks")["events"]) == len(short)


def test_h11_only_the_conscious_roll(heroes):
    heroes.plays("""
        stunt add Ada Boom --power Flight
        award Ada 100 savings
        condition Ada unconscious
        stunt try Ada Boom => refused unconscious
        deed Ada donation --vs Gd => refused unconscious
    """)


def test_the_reminder_for_the_fading_names_the_option_that_helps(heroes):
    heroes("rules set health.mental=separate")
    assert "`aid Ada --mental`" in heroes.text("damage Ada 36 --mental -d 1")
    assert "mind clears" in heroes.text("condition Ada conscious")
