"""R7: pulling a blow, softening one for nothing, and the color that Karma buys."""

import pytest


def test_a_pulled_blow_comes_to_no_more_than_its_color(pier):
    pier.plays("""
        attack Bo Thug1 --damage 5 --pull green -d 100 => rolls.#=1 rolls.0.result=hit
        attack Bo Thug1 --damage 5 --pull yellow -d 100,50 => rolls.0.result=slam
        attack Bo Thug1 --damage 5 --pull yellow -d 5 => rolls.0.result=miss
    """)


def test_karma_buys_nothing_above_the_pull(pier):
    pier.plays("""
        attack Ada Thug1 --as blunt --pull green -k ask -d 10
        pay Ada --to yellow => refused "pulled to green"
        pay Ada => rolls.0.result=hit
        attack Ada Thug1 --as blunt --pull green -k ask -d 60 => rolls.0.success=true
    """)


def test_only_an_attack_that_cannot_kill_and_can_still_hit_is_pulled(pier):
    pier.plays("""
        attack Ada Gaff --pull green => refused "can kill"
        attack Bo Gaff --as grappling --pull green => refused "could only miss"
        attack Bo Gaff --need red --pull yellow => refused "could only miss"
    """)


@pytest.mark.parametrize(("rule", "left"), [("true", 190), ("false", 140)])
def test_softening_is_free_for_a_form_that_cannot_kill(pier, rule, left):
    pier.plays(f"""
        rules set karma.soften_free={rule}
        attack Ada Thug1 --as blunt -k ask -d 70 => rolls.0.result=slam
        soften Ada => rolls.0.result=hit
        roll Ada F --as blunt -d 100
        soften Ada
        show Ada => karma.earned={left}
    """)


def test_softening_a_form_that_can_kill_still_costs(pier):
    pier.plays("""
        roll Ada F --as blunt -d 100
        roll Ada A --as energy -d 70
        soften Ada
        show Ada => karma.earned=175
    """)


def test_karma_buys_the_color_that_is_needed(pier):
    pier.plays("attack Ada Gaff --need yellow -k 30 -d 40 => rolls.0.karma=26 rolls.0.result=bullseye")
