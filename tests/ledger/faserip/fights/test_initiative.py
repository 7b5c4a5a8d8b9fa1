"""F1 and F9: a fight's beginning, its order and its end."""

import pytest


@pytest.mark.parametrize(
    ("intuition", "modifier"),
    [(10, 0), (11, 1), (20, 1), (21, 2), (31, 3), (41, 4), (50, 4), (51, 5), (75, 5), (76, 6)],
)
def test_the_best_intuition_of_a_side_gives_its_modifier(pier, intuition, modifier):
    pier(f'character add Seer --npc --stats "6 6 6 6 6 {intuition} 6"')
    rolled = [it for it in pier("initiative Seer,Thug -d 5,5")["events"] if it["kind"] == "initiative_rolled"]
    assert [(it["side"], it["total"]) for it in rolled] == [("heroes", 6), ("foes", 5 + modifier)]


def test_a_one_stays_one_and_a_tie_goes_to_intuition_then_to_the_heroes(pier):
    pier.plays("""
        initiative Gaff -d 1,2
        fight => order.0=Gaff order.1=Ada order.2=Bo turn=1
        initiative -d 4,5
        fight => order.0=Ada
        adjust Gaff I 9 sharper
        adjust Bo I -2 duller
        initiative -d 5,5
        fight => order.0=Gaff
        adjust Bo I 1 better
        initiative -d 5,5
        fight => order.0=Ada
    """)


def test_the_unconscious_add_no_modifier(pier):
    pier.plays("""
        condition Bo unconscious
        initiative Gaff -d 5,6
        fight => first=foes
    """)


def test_a_later_initiative_adds_whoever_is_named_and_a_turn_keeps_the_order(pier):
    pier.plays("""
        initiative Thug -d 1,9
        initiative --ally Gaff -d 1,9
        turn
        fight => turn=2 order.#=6 order.0="Thug 1" order.3=Ada order.5=Gaff fighters.5.side=heroes
        initiative Gaff --ally Gaff => refused "both ally and foe"
        initiative Bo -d 9,1
        fight => order.0=Ada order.1=Gaff order.2=Bo fighters.2.side=foes
    """)


def test_each_rolls_for_every_character_or_group(pier):
    pier.plays("""
        initiative Gaff,Thug --each -d 2,9,5,7
        fight => order.0=Bo order.1="Thug 1" order.3="Thug 3" order.4=Gaff order.5=Ada
    """)


def test_an_attack_brings_both_parties_into_a_fight(pier):
    pier.plays("""
        attack Gaff Ada -d 1
        fight => order.#=2 order.0=Ada fighters.1.side=foes
        attack Thug1 Gaff -d 1
        attack Bo Ada -d 1
        fight => order.0=Ada order.1="Thug 1" order.2=Bo fighters.2.side=foes
    """)


def test_a_secret_foe_adds_no_modifier_until_it_is_revealed(pier):
    pier.plays("""
        character add Shade --npc --stats "6 6 6 6 6 100 6" --secret
        initiative Shade -d 5,5
        initiative -d 5,5
        fight => first=heroes order.#=3
        reveal 7
        initiative -d 5,5
        fight => first=foes
    """)


def test_the_start_of_a_fight_cannot_be_struck_from_under_its_blows(pier):
    pier.plays("""
        initiative Gaff -d 5,5
        attack Bo Gaff -d 1
        revert 7 => refused "entry 8"
        undo
        undo
        fight => turn=0 order.#=0
        fight --as-of 8 => order.#=3
    """)


def test_the_report_shows_health_conditions_and_effects(pier):
    pier.script("""
        initiative Gaff -d 5,5
        defend Ada dodge -d 70
        effect add Gaff all --cs -1 --name dazzled --lasts "2 turns"
        damage Gaff 15
    """)
    page = pier.text("fight")
    assert all(it in page for it in ("125/140", "dodging -4 CS", "dazzled all rolls -1 CS for 2 turns"))


@pytest.mark.parametrize("line", ["fight end", "session end"])
def test_the_end_drafts_each_victory_and_defeat_and_awards_nothing(pier, line):
    pier.script("initiative Gaff,Thug -d 5,5\ndamage Thug1,Thug2,Ada 30\ncondition Bo,Gaff unconscious")
    said = " ".join(pier.text(line).split())
    assert "Down: Gaff, Thug (2) and Bo" in said
    assert "`victory party Gaff` (75)" in said
    assert '`victory party "Thug 1,Thug 2"` (60)' in said
    assert "`defeat Bo` (25), `defeat Bo --public` (50) or `dismiss 10 --about Bo`" in said
    pier.plays("""
        fight => order.#=0
        fight end => refused "no fight"
        show Ada => karma.earned=200
        victory party "Thug 1,Thug 2"
        victory party Gaff
        show Ada => karma.earned=335
    """)


def test_a_hero_who_is_felled_by_a_teammate_is_down_once(pier):
    pier.script("attack Ada Bo -d 1\ncondition Bo unconscious")
    for line in ("session end", "recap"):
        said = " ".join(pier.text(line).split())
        assert "Down: Bo" in said and "Bo and Bo" not in said
