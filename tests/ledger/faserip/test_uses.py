"""U5 and U6. Ada's Agility is Remarkable: green from 36, yellow from 66, red from 95. She has 36 luck."""

import shutil

import pytest

from tests.table import Table

USES = (
    "rules set counters.fate.refills=session counters.fate.refill=2"
    " uses.second-chance.effect=reroll uses.second-chance.price=1 uses.second-chance.in=fate"
    " uses.focus.effect=shift uses.focus.price=20 uses.haymaker.effect=damage uses.haymaker.price=25"
    " uses.breather.effect=heal uses.breather.price=15 uses.breather.amount=10"
    " uses.flashback.effect=story uses.flashback.price=5"
)
PUSH = "rules set uses.push.effect=color uses.push.price=30"


@pytest.fixture
def night(heroes):
    heroes.script("""
        character add Vex --stats "Gd Gd Gd Gd Gd Gd Gd" --npc
        award Ada 200 savings
    """)
    return heroes


@pytest.fixture
def uses(night):
    night.script(f"{USES}\nsession start")
    return night


@pytest.fixture
def after(night):
    night("rules set karma.declare=after")
    return night


def forked(table, tmp_path, options=""):
    copy = Table(tmp_path / "copy.karma")
    table(f"fork '{copy.path}' {options}")
    return copy


def kinds_found(table):
    return [finding["kind"] for finding in table("audit")["findings"]]


def test_u6_a_failed_roll_waits_with_nothing_paid_and_pay_costs_the_difference(after):
    after.plays("""
        roll Ada A -d 36 => rolls.0.success=true
        roll Ada A -d 20 => rolls.0.success=null rolls.0.karma=0
        show Ada => open_roll=true karma.luck=36
        turn => refused "open roll"
        pay Ada => rolls.0.karma=16 rolls.0.success=true
        roll Ada A -d 1
        pass Ada => rolls.0.success=false
        show Ada => open_roll=false karma.luck=20
    """)


def test_u6_pay_costs_at_least_the_deposit_and_a_named_limit_puts_nothing_down(after):
    after.plays("""
        roll Ada A -d 34
        pay Ada => rolls.0.karma=10 rolls.0.total=44
        roll Ada A -k 30 -d 50 => rolls.0.karma=0
        roll Ada A -k 30 -d 33 => rolls.0.karma=10 rolls.0.success=true
        show Ada => karma.luck=16 karma.earned=200
    """)


def test_u6_a_roll_that_cannot_be_afforded_is_settled_unless_a_team_pool_can_pay(after):
    after.plays("""
        roll Bo A -d 2 => rolls.0.success=false
        pool create Watch Ada,Bo
        pool give Watch Ada 100
        roll Bo A -d 2 => rolls.0.success=null
        pay Bo --pool Watch => rolls.0.success=true
    """)


@pytest.mark.parametrize("rule", ["karma.declare=after", "uses.again.effect=reroll uses.again.price=30"])
@pytest.mark.parametrize(
    "line",
    [
        "roll Ada A -d 5 --secret",
        "roll Ada A -d 5 --whisper Bo",
        "roll Ada Resources -d 5",
        "roll Vex A -d 45",
        "roll Remarkable -d 5",
        "attack Ada,Bo Vex -d 5,5",
    ],
)
def test_u6_only_a_heros_roll_that_could_ask_and_is_not_secret_stays_open(night, rule, line):
    night(f"rules set {rule} karma.barred=resources")
    assert {roll["success"] for roll in night(line)["rolls"]} == {False}
    assert night("audit")["faults"] == []


def test_u6_a_roll_that_is_whispered_to_its_own_player_stays_open_and_is_settled_in_a_whisper(after):
    after.plays("roll Ada A -d 5 --whisper Ada => rolls.0.success=null\npay Ada")
    assert "Agility" not in after.text("log --players")


def test_u6_a_roll_to_wake_stops_the_clock_until_it_is_settled(after):
    after.plays("""
        rules set health.waking=roll
        damage Ada 99 -d 80,1
        wait 1 hour -d 2 => rolls.0.success=null
        turn => refused "open roll"
        pay Ada
        show Ada => open_roll=false status=conscious
    """)


def test_u5_a_reroll_stands_and_the_reply_lists_only_the_new_die(uses):
    uses.plays("""
        roll Ada A -d 10 => rolls.0.success=null
        pay Ada => refused "declared no Karma" second-chance
        use Ada "Second Chance" -d 5 => rolls.#=1 rolls.0.die=5 rolls.0.success=false
        show Ada => open_roll=false counters.fate=1 karma.luck=36
        use Ada second-chance => refused "no open roll"
        undo
        show Ada => open_roll=true counters.fate=2
    """)


def test_u5_declared_karma_stays_on_a_reroll_and_can_still_be_paid(uses):
    uses.plays("""
        roll Ada A -k 10 -d 10
        use Ada second-chance -d 30 => rolls.0.total=40 rolls.0.success=true
        roll Ada A -k 10 -d 10
        pay Ada => rolls.0.karma=26
    """)


def test_u5_a_roll_stays_open_only_for_a_use_that_is_affordable_and_could_mend_it(night):
    night.plays(f"""
        {PUSH}
        roll Bo A -d 10 => rolls.0.success=false
        roll Ada A --need yellow -d 10 => rolls.0.success=false
        roll Ada A --need yellow -d 40 => rolls.0.success=null
        use Ada push => rolls.#=1 rolls.0.die=40 rolls.0.color=yellow rolls.0.success=true
        show Ada => karma.luck=6 karma.earned=200 open_roll=false
    """)


def test_u5_an_attack_lands_only_as_it_finally_stands(uses):
    uses.plays(f"""
        {PUSH}
        attack Ada Vex -d 5
        damage Vex 1 => refused "still open"
        use Ada second-chance -d 50 => rolls.0.result=hit
        show Vex => health=30
        attack Ada Vex --as edged --damage 5 --need yellow -d 50 => rolls.0.result=miss
        use Ada push -d 99 => rolls.0.result=stun rolls.1.purpose="Stun check"
        show Vex => health=25
    """)


def test_u5_a_stunt_counts_only_the_roll_that_stands(uses):
    uses.plays("""
        stunt add Ada Boom --power Flight
        stunt try Ada Boom --use focus -d 5 => rolls.0.column=Incredible
        use Ada second-chance -d 99
        show Ada => stunts.Boom.successes=1 stunts.Boom.attempts=1 karma.earned=100 karma.luck=16
        stunt list Ada => stunts.0.history.#=1 stunts.0.history.0.die=99 stunts.0.total_cost=120
    """)


def test_u5_nobody_is_dying_until_the_kill_check_stands(uses):
    uses.plays("""
        damage Ada 99 -d 2
        show Ada => open_roll=true
        use Ada second-chance -d 80,3
        show Ada => status=unconscious
        damage Bo 99 -d 2
        pass Bo
        show Bo => status=dying
    """)


def test_u5_a_groups_attack_stops_at_a_check_that_stays_open(uses):
    uses.plays("""
        character add Thug --stats "Gd Gd Rm Gd Gd Gd Gd" --npc --minion --count 2
        character edit Bo --luck 0 --note spent
        attack Thug Bo -d 50,2 => rolls.#=2
        show Bo => open_roll=true
    """)
    assert "yet to attack" in uses.text("pending")


def test_u5_uses_before_the_die_add_up_but_each_comes_once(uses):
    uses.plays("""
        roll Ada A --use focus --use FOCUS -d 50 => refused "only once"
        attack Ada Vex --use focus --use haymaker -d 40 => rolls.0.column=Remarkable rolls.0.shifts.0.why=focus
        show Vex => health=20
        show Ada => karma.luck=0 karma.earned=191
        defend Ada block --use focus -d 50 => rolls.0.column=Excellent
    """)


def test_u5_a_check_is_left_due_for_a_hero_who_can_only_pay_from_a_counter(uses):
    uses.plays("""
        rules set uses.grit.effect=shift uses.grit.amount=2 uses.grit.price=1 uses.grit.in=fate
        character edit Bo --luck 0 --note spent
        damage Bo 99 --defer => rolls.#=0
        resist Bo --use grit -d 50,3 => rolls.0.column=Excellent rolls.0.success=true
        show Bo => counters.fate=1
    """)


def test_u5_a_use_at_the_wrong_moment_is_refused(uses):
    uses.plays("""
        roll Ada A --use second-chance => refused "after the die"
        roll Ada A --use breather => refused "no part of a roll"
        roll Ada A --use haymaker => refused "deals none"
        roll Ada A --use fcus => refused focus
        roll Remarkable --use focus => refused "bare rank"
        use Ada focus => refused "before the die"
        use Ada breather => refused "full Health"
        roll Bo A --use focus => refused "cannot pay 20"
        rules set karma.barred=resources
        roll Ada Resources --use focus => refused "cannot be spent"
        rules set uses.focus.in=destiny => refused destiny
        rules set uses.focus.price=current => refused "no names"
    """)


def test_u5_healing_and_story_are_paid_at_any_time_and_priced_by_formula(uses):
    uses.plays("""
        rules set "uses.flashback.price=2 if has('student') else 7"
        damage Ada 25
        roll Ada A -d 5
        use Ada breather
        use Ada flashback
        show Ada => health=65 karma.luck=14 open_roll=true
    """)


def test_u5_the_audit_passes_a_paid_reroll_but_not_one_that_was_taken_back(uses):
    uses.script("roll Ada A -d 10\nuse Ada second-chance -d 20")
    assert "reroll" not in kinds_found(uses)
    uses.script("undo\nuse Ada second-chance -d 90")
    assert "reroll" in kinds_found(uses)


def test_u5_hiding_a_roll_hides_its_reroll(uses):
    number = uses("roll Ada A -d 10")["entry"]
    uses.script(f"use Ada second-chance -d 70\nhide {number}")
    assert "Agility" not in uses.text("log --players")


@pytest.mark.parametrize("rule", ["karma.declare=after", "uses.again.effect=reroll"])
def test_a_replay_under_these_rules_leaves_no_roll_open_that_the_table_played_on_from(night, tmp_path, rule):
    night.script("roll Ada A -d 5\nattack Ada Vex -d 5\ndamage Ada 99 -d 2\naid Ada -d 1\naward Ada 5 x")
    copy = forked(night, tmp_path, f"--set {rule}")
    copy.plays("show Ada => open_roll=false karma.earned=205 status=unconscious")


def test_a_replay_goes_on_without_the_uses_that_it_cannot_pay_for(uses, tmp_path):
    uses.script(f"""
        {PUSH}
        attack Ada Vex --use haymaker -d 50
        roll Ada A -d 5
        use Ada push
        damage Ada 5 --stun --defer
        resist Ada --use focus -d 99
        use Ada flashback
        turn
    """)
    dear = " ".join(f"--set uses.{name}.price=999" for name in ("haymaker", "push", "focus", "flashback"))
    copy = Table(tmp_path / "copy.karma")
    assert [entry["verb"] for entry in uses(f"fork '{copy.path}' {dear}")["skipped"]] == ["use"]
    copy.plays("show Vex => health=30\nshow Ada => open_roll=false karma.luck=36\naudit => balanced=true")


def test_a_merge_keeps_a_failed_roll_from_a_copy_that_lacked_the_rule(night, tmp_path):
    night("stunt add Ada Boom --power Flight")
    copy = Table(shutil.copy(night.path, tmp_path / "copy.karma"))
    copy("stunt try Ada Boom -d 50")
    night.script("rules set karma.declare=after")
    night(f"merge '{copy.path}'")
    night.plays("show Ada => open_roll=false stunts.Boom.attempts=1")


def test_table_a_pays_for_advancement_from_experience_and_spends_karma_after_the_die(night):
    night.plays("""
        rules set counters.experience.mirrors=true advance.pays=experience karma.declare=after karma.lapses=session
        rules set uses.haymaker.effect=damage uses.haymaker.price=25
        session start
        award Ada 200 "saved the dam"
        attack Ada Vex --use haymaker -d 30
        pay Ada => rolls.0.karma=11 rolls.0.result=hit
        show Vex => health=20
        session end
        show Ada => karma.earned=0 counters.experience=200
        advance Ada strength --to 11
        show Ada => counters.experience=90
    """)


def test_table_d_sells_a_new_die_for_30_and_a_column_for_20(night):
    night.plays("""
        rules set uses.reroll.effect=reroll uses.reroll.price=30 uses.column.effect=shift uses.column.price=20
        roll Ada A --use column -d 12 => rolls.0.column=Incredible rolls.0.success=null
        use Ada reroll -d 64 => rolls.0.column=Incredible rolls.0.color=yellow
        show Ada => karma.luck=0 karma.earned=186
    """)
