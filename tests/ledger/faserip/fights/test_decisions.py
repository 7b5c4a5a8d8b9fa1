"""F6 and F7: a check that waits for its player, and a kill that waits to be softened."""

import json

from tests.table import Table


def test_a_check_is_due_only_for_a_hero_with_karma_and_without_a_face(pier):
    pier.plays("""
        attack Gaff Bo -d 61 => rolls.#=2
        attack Gaff Ada --damage 5 -d 61,99 => rolls.#=2
        damage Ada 5 --stun => rolls.#=1
        heal party
        damage Ada 5 --slam --defer -k 10 => rolls.#=1
        damage Ada 5 --slam --defer => rolls.#=0
        show Ada => due=slam health=70
        resist Bo => refused "no check due"
    """)


def test_a_team_pool_is_karma_to_declare(pier):
    pier.plays("""
        pool create Watch party --balance 100
        attack Gaff Bo -d 61
        resist Bo -k 40 --pool Watch -d 40 => rolls.0.total=66
    """)


def test_a_due_check_blocks_as_an_open_roll_does_and_outlasts_the_fight(pier):
    pier.plays("""
        attack Gaff Ada -d 61
        turn => refused "Stun check due" "resist Ada"
        attack Gaff Ada => refused "Stun check due"
        award party 5 nerve => refused "Stun check due"
        attack Gaff Bo -d 1
        fight end
        session end
        show Ada => due=stun
        resist Ada -k ask -d 35 => rolls.0.success=null
        pay Ada
        show Ada => due=null status=conscious karma.earned=164
    """)


def test_several_may_be_due_and_one_at_zero_health_is_unconscious(pier):
    pier.plays("""
        award Bo 50 nerve
        damage party 80 --stun --defer
        show Ada => due=kill status=unconscious
        show Bo => due=stun status=conscious
        heal Ada => refused "Kill check due"
        resist Bo -d 99
        resist Ada -d 50,4
        show Ada => due=null status=unconscious
        undo
        show Ada => due=kill
    """)


def test_a_groups_attack_stops_at_a_due_check_and_offers_the_rest(pier):
    pier.refused("attack Thug Ada -d 80,50,50", because="left over")
    assert 'attack "Thug 2,Thug 3" Ada --cs 1' in pier.text("attack Thug Ada --cs 1 -d 80")
    assert 'attack "Thug 2,Thug 3" Ada --cs 1' in pier.text("resist Ada -d 99")
    assert 'attack "Thug 3" Ada --cs 1' in pier.text("attack Thug2 Bo -d 1")
    assert "yet to attack" not in pier.text("turn")


def test_resisting_a_secret_blow_is_secret(pier):
    pier.script("attack Gaff Ada -d 61 --secret\nresist Ada -d 99\nattack Gaff Ada -d 61\nresist Ada -d 99")
    assert [pier(f"entry {number}")["secret"] for number in (8, 10)] == [True, False]
    pier("hide 9")
    assert pier("entry 10")["secret"]


def test_a_kill_stays_open_until_it_is_softened_or_passed(pier):
    pier.plays("""
        attack Ada Gaff -d 96 => rolls.0.success=null
        soften Ada => rolls.0.result=bullseye rolls.#=1
        soften Ada => refused "has landed"
        attack Ada Gaff -d 96
        pass Ada -d 1 => rolls.0.result=kill rolls.1.success=false
        show Gaff => status=dying health=80
    """)


def test_softening_takes_the_faces_for_the_lowered_results_check(pier):
    pier.plays("""
        attack Ada Gaff --as edged --damage 35 -d 96
        soften Ada -d 1,2 => rolls.0.result=stun rolls.1.purpose="Stun check"
        attack Ada Thug1 -k ask -d 40
        soften Ada --colors 2 => refused "nothing is lower than white"
        soften Ada => rolls.0.result=miss
    """)


def test_a_kill_lands_at_once_for_an_npc_and_for_a_hero_who_cannot_pay(pier):
    pier.plays("""
        attack Bo Gaff --as edged --damage 35 -d 96,99 => rolls.#=2
        award Gaff 100 grit
        attack Gaff Bo -d 96,99 => rolls.#=2
    """)


def test_paying_up_to_kill_leaves_it_open(pier):
    pier.plays("""
        attack Ada Gaff -k ask -d 70
        pay Ada --to red => rolls.0.result=kill rolls.0.success=null
        show Gaff => health=140
        soften Ada => rolls.0.karma=25 rolls.0.result=bullseye
        show Ada => karma.earned=150 open_roll=false
        hide 7
        entry 9 => secret=true
    """)


def test_soften_names_a_plain_rolls_lowered_result_or_warns(pier):
    assert "no recorded attack to lower" in pier.text("soften Ada")
    pier.script("attack Ada Gaff -d 40\nroll Ada F --as edged -d 99")
    assert "kill becomes stun" in pier.text("soften Ada")
    assert "kill becomes hit" in pier.text("soften Ada")
    assert "kill becomes stun" in pier.text("log --kind soften --players")
    assert pier.show("Ada", "karma.earned") == 125


def test_a_fight_with_rolled_dice_passes_the_audit_and_replays_from_its_journal(pier, tmp_path):
    pier.script("""
        initiative Gaff,Thug --each
        damage Ada,Gaff 10 --stun --defer
        resist Ada -k 40 -d 60
        heal Gaff
        attack Thug Ada -d 10,80
        resist Ada
        attack Thug3 Ada -d 10
        defend Bo block
        attack Ada Gaff -d 99
        soften Ada
        session end
    """)
    assert pier("audit")["findings"] == []
    copy = Table(tmp_path / "copy.karma")
    copy.text("run -", pier.text("export --format journal"))
    assert json.dumps(copy("status")["characters"]) == json.dumps(pier("status")["characters"])


def test_a_what_if_is_not_held_up_by_decisions_that_its_parent_never_faced(pier, tmp_path):
    pier.script("""
        attack Gaff Ada -d 61
        resist Ada -k 30 -d 50
        attack Thug Ada -d 50,10,10
        attack Ada Gaff -d 40
        attack Gaff Ada --as blunt --damage 1 -d 40
        turn
    """)
    fork = Table(tmp_path / "fork.karma")
    harsher = "--set attacks.blunt=miss,slam,slam,stun --set attacks.energy=miss,kill,kill,kill"
    pier(f"fork {fork.path} {harsher}")
    fork.plays("""
        entry 8 => rolls.0.total=71
        entry 9 => rolls.1.purpose="Slam check"
        entry 11 => rolls.1.purpose="Slam check"
        fight => turn=2
        show Ada => due=null open_roll=false
        show Gaff => health=110
    """)
    assert fork("audit")["findings"] == []
    Table(tmp_path / "copy.karma").text("run -", fork.text("export --format journal"))


def test_a_what_if_is_not_held_up_by_a_kill_that_a_payment_newly_reaches(pier, tmp_path):
    pier.script("""
        award Ada 300 savings
        attack Ada Gaff --karma ask -d 20
        pay Ada --to yellow
        turn
    """)
    fork = Table(tmp_path / "fork.karma")
    assert pier(f"fork {fork.path} --set attacks.energy=miss,hit,kill,kill")["skipped"] == []
    fork.plays("""
        log --kind pay => entries.0.rolls.1.result=kill
        show Ada => open_roll=false
    """)
    assert fork("audit")["findings"] == []
    Table(tmp_path / "copy.karma").text("run -", fork.text("export --format journal"))


def test_softening_a_secret_roll_does_not_tell_players_its_result(pier):
    pier.script("roll Ada F --as edged -d 99 --secret\nsoften Ada")
    assert "kill becomes stun" in pier.text("log")
    assert "becomes" not in pier.text("log --players")
