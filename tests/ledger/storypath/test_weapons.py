"""Ranged and thrown attacks."""

import pytest

from tests.ledger.storypath.band import POOL


def test_a_ranged_attack_can_reload_after_its_last_shot(band):
    band.hit("Ilsa", "Wolf", 5, "--kind ranged --weapon Bow")
    band.plays("""
        stunt Ilsa the-last-shot
        stunt Ilsa reload
        show Ilsa => unspent=0 weapons.Bow.state=ready
    """)


@pytest.mark.parametrize(("kind", "at_once"), [("ranged", False), ("thrown", True)])
def test_the_last_shot_injures_and_empties_until_a_later_reload(band, kind, at_once):
    band(f"rules set combat.reload_at_once={at_once}")
    band("character add Golem --npc --soft-armor 1")
    band.hit("Ilsa", "Golem", 6, f"--kind {kind} --weapon Bow")
    band.plays(f"""
        stunt Ilsa the-last-shot
        show Golem => injuries=1
        show Ilsa => unspent=2 weapons.Bow.state=empty
        stunt Ilsa reload => refused later
        attack Ilsa Golem {POOL} --kind {kind} --weapon Bow => refused empty
        attack Ilsa Golem {POOL} --enhancement 2 -d 8
        stunt Ilsa reload
        show Ilsa => unspent=0 weapons.Bow.state=ready
    """)


def test_a_slow_weapon_reloads_for_the_next_round(band):
    band.hit("Teo", "Wolf", 3, "--kind ranged")
    band("stunt Teo last-shot")
    band.hit("Teo", "Wolf", 2)
    band.plays(f"""
        stunt Teo reload
        attack Teo Wolf {POOL} --kind ranged --weapon Crossbow => refused Slow
        round
        show Teo => weapons.Crossbow.state=ready
    """)


def test_ready_is_an_action_so_waiting_complications_are_suffered(band):
    band.refused("ready Teo Crossbow", because="Crossbow is ready")
    band.hit("Teo", "Wolf", 3, "--kind ranged")
    band.hit("Wolf", "Teo", 1)
    band.plays("""
        stunt Teo the-last-shot
        stunt Wolf counterattack 1
        ready Teo Crossbow
        show Teo => weapons.Crossbow.state=ready injuries=1 complications.#=0
    """)


def test_shooting_dive_gives_cover_until_one_moves(band):
    band.hit("Ilsa", "Wolf", 1, "--kind ranged")
    band.script("stunt Ilsa shooting-dive\nround")
    assert band.show("Ilsa", "cover") == 1
    band.hit("Ilsa", "Wolf", 0)
    assert band.show("Ilsa", "cover") == 0


def test_draw_another_puts_a_thrown_weapon_back_in_hand(band):
    band.hit("Ilsa", "Wolf", 0, "--kind thrown --weapon Knife")
    band.plays(f"""
        attack Ilsa Wolf {POOL} --weapon Knife => refused thrown
        stunt Ilsa draw-another
        attack Ilsa Wolf {POOL} --weapon Knife -d 8
    """)


def test_there_is_no_other_of_a_single_weapon_to_draw(band):
    band("character edit Ilsa --weapon Spear=lethal,single --note heirloom")
    band.hit("Ilsa", "Wolf", 2, "--kind thrown --weapon Spear")
    band.plays("""
        stunt Ilsa draw-another => refused other
        stunt Ilsa reload
        show Ilsa => weapons.Spear.state=ready
    """)


def test_ready_picks_up_the_weapon_that_the_open_roll_is_losing(band):
    band.hit("Ilsa", "Draugr", 2)
    band("stunt Ilsa disarm 2")
    band.hit("Draugr", "Ilsa", 0, "--weapon Axe")
    band.plays(f"""
        attack Draugr Ilsa {POOL} --weapon Axe => refused dropped "ready Draugr Axe"
        ready Draugr Axe
        show Draugr => weapons.Axe.state=ready complications.#=0 open_rolls.#=0
    """)


def test_ready_does_not_bring_back_a_weapon_that_is_being_taken(band):
    band.hit("Ilsa", "Draugr", 2)
    band("stunt Ilsa disarm 2 --variant grab")
    band.hit("Draugr", "Ilsa", 0)
    band.refused("ready Draugr Axe", because="buyoff")


def test_a_complicated_stunt_waits_past_ready_for_a_roll(band):
    band.hit("Teo", "Wolf", 3, "--kind ranged")
    band.hit("Wolf", "Teo", 2)
    band.plays("""
        stunt Teo the-last-shot
        stunt Wolf complicate 2 --note dust
        ready Teo Crossbow
        show Teo => complications.complicated=2
    """)


def test_the_last_shot_needs_no_weapon_on_a_sheet_that_lists_none(band):
    band.hit("Wolf", "Ilsa", 3, "--kind ranged")
    band.plays("""
        stunt Wolf the-last-shot
        show Wolf => unspent=0
        show Ilsa => injuries=1
    """)
