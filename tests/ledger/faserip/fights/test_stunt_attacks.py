"""S5: a stunt as the attack."""

import pytest


@pytest.fixture
def boom(pier):
    pier.script("""
        award Ada 300 saved
        stunt add Ada Boom --power Spark
        character add Dummy --npc --stats "6 6 500 6 6 6 6"
    """)
    return pier


def test_an_attack_with_a_stunt_is_paid_for_counted_and_then_rolled_to_hit(boom):
    boom.plays("""
        attack Ada Dummy Boom --as force -d 96,40 => rolls.#=2 rolls.0.need=red rolls.1.trait=Agility
        show Ada => karma.earned=400 stunts.Boom.successes=1
        show Dummy => health=478
        soften Ada => refused "has landed"
        attack Ada Dummy Boom --as force -d 10 => rolls.#=1
        show Ada => karma.earned=300 stunts.Boom.attempts=2 stunts.Boom.successes=1
        show Dummy => health=478
    """)


def test_listing_a_stunt_as_an_attack_skips_nothing(boom):
    boom.plays("""
        character edit Ada --attack boom=force,damage=Gd --note listed
        attack Ada Dummy Boom -d 96,40 => rolls.#=2
        show Ada => karma.earned=400 stunts.Boom.successes=1
        show Dummy => health=508
    """)


def test_an_older_campaign_uses_a_listed_stunt_for_nothing(boom):
    boom.plays("""
        rules set stunts.attack=false
        character edit Ada --attack Boom=force,damage=Gd --note listed
        attack Ada Dummy Boom -d 40 => rolls.#=1
        show Ada => karma.earned=500 stunts.Boom.attempts=0
    """)


def test_the_tenth_success_masters_it_and_then_it_only_rolls_to_hit(boom):
    boom.plays("""
        stunt add Ada Arc --power Spark --successes 9 --rank Gd
        attack Ada Dummy Arc --as force -d 50,40 => rolls.#=2 rolls.0.column=Good
        show Ada => stunts.Arc.mastered=true karma.earned=400
        attack Ada Dummy Arc --as force -k 30 -d 10 => rolls.#=1 rolls.0.trait=Agility rolls.0.result=hit
        show Ada => stunts.Arc.attempts=1 karma.earned=374
        show Dummy => health=498
    """)


def test_a_stunt_that_copies_a_costlier_power_deals_less(boom):
    boom.plays("""
        stunt add Ada Arc --power Spark --successes 10 --duplicates-cost 3
        attack Ada Dummy Arc --as force -d 40 => changes.0.after=498
    """)


def test_karma_goes_on_the_stunt_and_a_shift_on_the_roll_to_hit(boom):
    boom.plays("""
        attack Ada Dummy Boom --as force -k 50 --cs 1 -d 60,10
        entry 10 => rolls.0.karma=31 rolls.0.column=Incredible
        entry 10 => rolls.1.karma=0 rolls.1.column=Incredible rolls.1.result=miss
    """)


def test_paying_for_an_open_stunt_goes_on_to_the_attack_and_passing_ends_it(boom):
    boom.plays("""
        attack Ada Dummy,Thug1 Boom --as force -k ask -d 60 => rolls.#=1
        damage Thug1 1 => refused "still open"
        pass Ada => rolls.#=1
        show Dummy => health=518
        undo
        pay Ada -d 60 => rolls.#=2 rolls.1.column=Poor
        show Dummy => health=478
        show Thug1 => status=unconscious
    """)


def test_a_kill_after_an_open_stunt_stays_open_in_its_turn(boom):
    boom.plays("""
        attack Ada Dummy Boom --as energy --mental -k ask -d 60
        pay Ada -d 100 => rolls.1.success=null
        soften Ada
        show Dummy => health=478
        verify
    """)


def test_a_pool_pays_for_the_attempt(boom):
    boom.plays("""
        pool create Crew Ada,Bo --balance 150
        attack Ada Dummy Boom --as force --pool Crew -d 5
        show Crew => balance=50
        show Ada => karma.earned=500
    """)


def test_what_would_refuse_a_stunt_or_its_attack_does_so_before_anything_is_paid(boom):
    boom.plays("""
        attack Ada Dummy Boom => refused "does not say how Boom attacks"
        attack Ada Dummy Boom --as force --talent Guns -k ask -d 60 => refused talent
        attack Ada Dummy,Gaff Boom --as edged -k ask -d 60 => refused "several targets"
        stunt forbid Ada Boom
        attack Ada Dummy Boom --as force => refused forbidden
        show Ada => karma.earned=500
    """)


def test_a_stunt_may_be_resisted(boom):
    boom.plays("""
        attack Ada Gaff Boom --resisted-by Psyche -k 50 -d 60,80 => rolls.#=2 rolls.1.need=red
        show Gaff => effects.Boom.cs=0 health=140
    """)


def test_each_of_several_attackers_has_their_own_attempt_in_the_record(boom):
    boom.plays("""
        award Bo 100 saved
        stunt add Bo Boom --power Hide
        attack Ada,Bo Dummy Boom --as force -d 96,40,7
        stunt list Ada => stunts.0.history.0.die=96
        stunt list Bo => stunts.0.history.0.die=7 stunts.0.history.0.cost=100
    """)
