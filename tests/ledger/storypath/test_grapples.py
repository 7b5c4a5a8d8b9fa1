import pytest

from tests.ledger.storypath.band import POOL

IN = "--kind grapple"


def test_a_grapple_begins_with_a_close_attack_and_persists(band):
    band.refused(f"attack Ilsa Draugr {POOL} {IN}", because="establish-grapple")
    band.grapple()
    band.hit("Draugr", "Ilsa", 0, IN)
    band.plays("""
        done Draugr
        round
        show Draugr => complications.grappled=2 grapple.with=Ilsa grapple.in_control=false
        show Ilsa => complications.#=0 grapple.in_control=true
    """)


def test_a_grapple_allows_only_its_own_stunts_damage_and_grapple_weapons(band):
    band.grapple()
    band.plays(f"""
        attack Ilsa Draugr {POOL} --weapon Spear => refused tagged
        attack Ilsa Draugr {POOL} --kind ranged => refused tagged
        attack Ilsa Wolf {POOL} => refused Draugr
        attack Ilsa Draugr {POOL} --weapon Knife --enhancement 3 -d 8
        stunt Ilsa knockdown 1 => refused grapple
        stunt Ilsa inflict-damage
        defend Draugr -d 10,8
        stunt Draugr roll-away => refused grapple
        stunt Draugr defend 2
    """)


def test_break_free_is_free_in_control_and_opens_other_stunts(band):
    band.grapple()
    band.hit("Ilsa", "Draugr", 1, IN)
    band.plays("""
        stunt Ilsa break-free => events.0.cost=0
        stunt Ilsa knockdown 1
        show Draugr => grapple=null complications.grappled=absent
    """)


@pytest.mark.parametrize("way", ["stunt Draugr break-free", "buyoff Draugr grappled"])
def test_getting_free_costs_the_level_of_the_grapple(band, way):
    band.grapple()
    band.hit("Draugr", "Ilsa", 1, IN)
    band.refused(way, because="cannot pay 2 successes")
    band.hit("Draugr", "Ilsa", 2, IN)
    band(way)
    assert (band.show("Draugr", "unspent"), band.show("Ilsa", "grapple")) == (0, None)


def test_gain_control_leaves_the_opponent_grappled_by_the_difference(band):
    band.grapple()
    band.hit("Draugr", "Ilsa", 6, IN)
    band.plays("""
        stunt Ilsa gain-control => refused already
        stunt Draugr gain-control 2 => refused "3 to 5, not 2"
        stunt Draugr gain-control 6 => refused "3 to 5, not 6"
        stunt Draugr gain-control 4
        show Ilsa => complications.grappled=2
        show Draugr => complications.#=0 unspent=2
    """)


@pytest.mark.parametrize("stunt", ["pin 1", "position 1", "takedown 1", "throw"])
def test_holds_need_control(band, stunt):
    band.grapple()
    band.hit("Draugr", "Ilsa", 5, IN)
    band.refused(f"stunt Draugr {stunt}", because="control")


def test_pin_lowers_both_defenses_against_others_but_never_below_one(band):
    band.grapple()
    band.hit("Ilsa", "Draugr", 2, IN)
    band("stunt Ilsa pin 2")
    band.defend("Draugr", 4)
    band.plays(f"""
        stunt Draugr defend 4
        show Draugr => defense=2
        show Ilsa => defense=1 grapple.pinned=2
        attack Teo Draugr {POOL} -d 8 => rolls.0.difficulty=2
        attack Ilsa Draugr {POOL} {IN} -d 8 => rolls.0.difficulty=4
    """)


def test_position_enhances_the_next_attack_of_this_grapple(band):
    band.grapple()
    band.hit("Ilsa", "Draugr", 2, IN)
    band.plays(f"""
        stunt Ilsa position 2
        attack Ilsa Draugr {POOL} {IN} -d 8 => rolls.0.successes=3
        stunt Ilsa position 2
        stunt Ilsa break-free
        show Ilsa => enhancement=0
    """)


def test_takedown_holds_both_down_while_the_grapple_lasts(band):
    band.grapple()
    band.hit("Ilsa", "Draugr", 4, IN)
    band.plays("""
        stunt Ilsa takedown 2
        show Draugr => complications.prone=2
        buyoff Ilsa prone => refused grapple
        stunt Ilsa break-free
        buyoff Ilsa prone
    """)


def test_throw_costs_three_and_ends_the_grapple(band):
    band.grapple()
    band.hit("Ilsa", "Draugr", 3, IN)
    band.plays("""
        stunt Ilsa throw => events.0.cost=3 events.1.kind=moved
        show Draugr => grapple=null complications.#=0
    """)


def test_an_outsider_breaks_up_a_grapple_for_its_level(band):
    band.hit("Teo", "Ilsa", 3)
    band.refused("stunt Teo break-up-grapple", because="not grappling anyone else")
    band.grapple()
    band.plays("""
        stunt Teo establish-grapple 1 => refused already
        stunt Teo break-up-grapple => events.0.cost=2
        show Draugr => grapple=null
    """)


@pytest.mark.parametrize("line", ["injure Ilsa 4", "character retire Draugr"])
def test_a_grapple_ends_when_either_leaves_the_fight(band, line):
    band.grapple()
    band(line)
    assert band.show("Ilsa", "grapple") is band.show("Draugr", "grapple") is None
