"""Rules J1 to J6: what a Judge needs to record an evening."""

import pytest

HERO = '--stats "Ex Rm Gd Ex Ty Gd Ex"'
THUG = '--stats "Gd Ty Ty Ty Pr Pr Pr"'


@pytest.fixture
def evening(table):
    """Ada and Bo have 80 Health and Excellent Endurance: 41 is green on that column, and 71 yellow."""
    table.script(f"""
        init Test --seed 1 --set karma.starting=once
        character add Ada {HERO} --power Hide=Gd --earned 140 --banked 900
        character add Bo {HERO} --earned 50
        session start
    """)
    return table


def test_opening_balances_include_starting_karma_given_once(evening):
    evening.plays(f"""
        show Ada => karma.earned=140 karma.advancement=900 karma.luck=0
        character add Cy {HERO}
        show Cy => karma.earned=36
        character add Dee {HERO} --earned 0
        show Dee => karma.earned=0
    """)


def test_opening_balances_leave_luck_alone(heroes):
    heroes.plays(f"character add Cy {HERO} --earned 5\nshow Cy => karma.earned=5 karma.luck=36")


def test_opening_balances_are_shown_as_such(evening):
    evening("pool create Watch Ada,Bo --balance 220")
    for name, amounts in (("Ada", [140, 900]), ("Watch", [220])):
        lines = evening(f"statement {name}")["lines"]
        assert [(line["cause"], line["amount"]) for line in lines] == [("opening", it) for it in amounts]


def test_a_hero_can_move_in_wounded(evening):
    evening.plays(f"""
        character add Cy {HERO} --health 30 --lost-ranks 1
        show Cy => health=30 max_health=80 abilities.endurance.rank=Good penalty=-2
        wait 1 week
        show Cy => abilities.endurance.number=20 penalty=0
        character add Dee {HERO} --health 81 => refused 80
    """)


def test_armor_is_a_rank_a_number_or_a_power(evening):
    evening.plays("""
        damage Ada 25 --armor Ex
        damage Ada 10 --armor 3
        damage Ada 12 --armor Hide
        damage Ada 5 --armor Hide
        show Ada => health=66
        damage Bo 5 --armor Hide => refused Hide
    """)


def test_a_blow_that_armor_stops_forces_no_check(evening):
    evening.plays("""
        damage Ada 10 --armor Hide --kill => rolls.#=0
        damage Ada 10 --armor Hide --stun => rolls.#=0
        show Ada => health=80 status=conscious
    """)


def test_a_passed_kill_check_has_no_effect_while_health_remains(evening):
    evening.plays("damage Ada 10 --kill -d 41 => rolls.0.color=green\nshow Ada => status=conscious health=70")


def test_someone_saved_with_health_left_keeps_it(evening):
    evening.plays("""
        damage Ada 10 --kill -d 40 => rolls.0.color=white
        turn
        show Ada => status=dying health=70 abilities.endurance.number=15
        aid Ada -d 1
        show Ada => status=unconscious
        wait 1 hour
        show Ada => status=conscious health=70
    """)


def test_a_killing_blow_to_zero_health_takes_one_check(evening):
    evening.plays("damage Ada 80 --kill -d 41,3 => rolls.#=1\nshow Ada => status=unconscious health=0")


@pytest.mark.parametrize(("dice", "turns"), [("40,3", 3), ("41", 1), ("71", 0)])
def test_a_stun_lasts_by_its_color(evening, dice, turns):
    evening(f"damage Ada 10 --stun -d {dice}")
    for _ in range(turns):
        evening.plays("show Ada => status=unconscious\nturn")
    evening.plays("show Ada => status=conscious health=70")


def test_poisoned_ranks_return_one_a_week(evening):
    evening.plays("""
        damage Ada 1 --ranks 2
        show Ada => abilities.endurance.rank=Typical penalty=-2 status=conscious max_health=80
        wait 1 week
        show Ada => abilities.endurance.rank=Good
        wait 1 week
        show Ada => abilities.endurance.number=20 penalty=0
    """)


def test_a_condition_is_the_judges_plain_word(evening):
    evening.plays("""
        condition Ada unconscious --lasts "2 turns" => rolls.#=0
        roll Ada A => refused 'unconscious and cannot act'
        turn
        show Ada => status=unconscious
        turn
        show Ada => status=conscious health=80
        condition Ada dying
        turn
        show Ada => status=dying abilities.endurance.rank=Good
        condition Ada conscious
        turn
        show Ada => status=conscious abilities.endurance.rank=Good
        condition Ada dead
        show Ada => status=dead
    """)


def test_an_effect_changes_rolls_until_it_ends(evening):
    evening.plays("""
        effect add Bo agility --cs -2 --lasts "2 turns"
        turn
        roll Bo A -d 50 => rolls.0.column=Good
        turn
        roll Bo A -d 50 => rolls.0.column=Remarkable
        effect add Bo strength --to Amazing
        wait 3 weeks
        roll Bo S -d 50 => rolls.0.column=Amazing
        effect end Bo strength
        roll Bo S -d 50 => rolls.0.column=Good
        effect end Bo strength => refused 'under no effect'
    """)


def test_an_effect_touches_neither_prices_nor_maximum_health(evening):
    evening.plays("""
        effect add Ada strength --to Amazing
        show Ada => max_health=80 health=80
        advance Ada strength --to 11
        show Ada => karma.advancement=790
    """)


def test_an_adjustment_is_for_good_and_free(evening):
    evening.plays("""
        adjust Bo strength 6 "a lab accident"
        wait 9 weeks
        show Bo => abilities.strength.number=16 abilities.strength.rank=Excellent max_health=86 karma.earned=50
        adjust Bo strength -20 "too much" => refused 'would be -4'
    """)


def test_a_groups_name_means_them_all(evening):
    evening.plays(f"""
        character add Thug {THUG} --count 3 --npc
        damage Thug 5
        damage "Thug 2" 5
        show "Thug 1" => health=23
        show "Thug 2" => health=18
        roll Thug F => rolls.#=3
    """)


def test_one_of_a_group_needs_no_quotes(evening):
    evening.plays(f"""
        character add Thug {THUG} --count 12 --minion
        damage thug1,Thug12 5 => changes.0.name="Thug 1" changes.1.name="Thug 12"
        show Thug13 => refused 'no character or pool'
    """)


def test_a_group_rolls_without_its_fallen(evening):
    evening.plays(f"""
        character add Thug {THUG} --count 3 --minion
        damage Thug1 30
        roll Thug F => rolls.#=2 rolls.0.name="Thug 2"
        roll Thug1,Thug2 F => refused unconscious
        damage Thug 30
        roll Thug F => refused unconscious
    """)


def test_a_minion_drops_without_a_check_and_retires_with_the_session(evening):
    evening.plays(f"""
        character add Thug {THUG} --count 2 --minion
        damage Thug 30 => rolls.#=0
        show "Thug 2" => status=unconscious npc=true retired=false
        session end
        show "Thug 2" => retired=true
        session start
        character add Thug {THUG} --count 2 --minion
        show "Thug 2" => status=conscious retired=false
    """)


@pytest.mark.parametrize(
    ("attack", "results"),
    [
        ("blunt", "miss hit slam stun"),
        ("edged", "miss hit stun kill"),
        ("shooting", "miss hit bullseye kill"),
        ("energy", "miss hit bullseye kill"),
        ("force", "miss hit bullseye stun"),
    ],
)
def test_an_attack_is_named_by_its_color_and_applies_nothing(evening, attack, results):
    before = evening("status")["characters"]
    for face, result in zip((1, 41, 71, 100), results.split(), strict=True):
        assert result in evening.text(f"roll Ada F --as {attack} -d {face}").lower()
    assert evening("status")["characters"] == before


def test_the_party_leaves_out_the_absent_until_they_return(evening):
    evening.plays("""
        session end
        session start --absent Bo
        award party 10 early
        character return Bo
        award party 1 late
        show Ada => karma.earned=151
        show Bo => karma.earned=51
    """)


def test_retiring_takes_a_share_of_every_pool(evening):
    evening.plays(f"""
        character add Cy {HERO} --earned 0
        pool create Watch Ada,Bo,Cy --balance 100
        character retire Cy
        show Watch => balance=67 members.#=2
        award party 5 patrol
        character return Cy
        show Cy => karma.earned=33 retired=false
    """)


@pytest.mark.parametrize("line", ["award Bo 10 forgotten", "deed Bo hilarity", "victory Bo Good"])
def test_a_forgotten_award_is_filed_under_its_evening(evening, line):
    evening.script("session end\nsession start")
    evening.plays(f"""
        {line} --for-session 1
        statement Bo --session 1 => lines.#=1 lines.0.amount=10
        statement Bo --session 2 => lines.#=0
        recap --session 1 => totals.0.gained=10
        recap --session 2 => totals.#=0
        {line} --for-session 9 => refused 9
    """)


def test_opening_wounds_are_told_as_balances_and_are_no_loss_in_play(evening):
    reply = evening.text(f"character add Cy {HERO} --health 30 --lost-ranks 2")
    assert "Cy opens with 30 Health (opening balance)" in reply
    assert "Cy opens with Endurance at Typical (7), 2 ranks down" in reply
    assert "Endurance" not in evening.text("log --kind endurance_rank_lost").replace(
        "endurance_rank_lost", ""
    )


def test_an_edit_sets_health_and_lost_ranks(evening):
    reply = evening.text("character edit Bo --health 30 --lost-ranks 2 --note paper")
    assert "Health is set to 30" in reply
    evening.plays("""
        character edit Bo --lost-ranks 1 --note paper
        show Bo => health=30 abilities.endurance.number=15 penalty=-2
        character edit Bo --lost-ranks 1 --note paper => refused nothing
        character edit Bo --lost-ranks 5 --note paper => refused "Shift 0"
        character edit Bo --lost-ranks 0 --note paper
        show Bo => abilities.endurance.number=20 penalty=0
        condition Bo dead
        character edit Bo --health 5 --note paper => refused revive
    """)


def test_a_group_returns_by_its_name(evening):
    evening.plays(f"""
        character add Thug {THUG} --count 3 --minion
        character retire Thug2
        character return Thug => events.#=1
        character return Thug => refused neither
        session end
        character return thug => events.#=3
    """)


def test_a_group_with_nobody_in_play_still_has_its_name(evening):
    evening.plays(f"""
        character add Thug {THUG} --count 2 --minion
        condition Thug dead
        damage Thug 5 => refused dead
        condition Thug conscious
        show Thug2 => status=conscious
    """)


def test_a_groups_name_is_taken(evening):
    evening.plays(f"""
        character add Thug {THUG} --count 2 --minion
        character add thug --no-stats => refused group
        character rename Bo Thug => refused group
        pool create Thug Ada,Bo => refused group
        session end
        character add Thug {THUG}
    """)
