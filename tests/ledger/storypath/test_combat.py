"""Defense, damage, recovery, and the stunts of any attack."""

import pytest

from tests.ledger.storypath.band import POOL, kinds


def test_defend_rolls_the_best_resilience_once_a_round(band):
    band.plays(f"""
        character add Runa --trait Resolve=3 --trait Stamina=2
        defend Runa -d 8,8,8 => rolls.0.pool=3 rolls.0.threshold=3
        defend Runa => refused round
        stunt Runa brace 1 => refused full
        stunt Runa knockdown 1 => refused "has made a defense"
        stunt Runa defend 3
        attack Wolf Runa {POOL} -d 8 => rolls.0.difficulty=3
        round
        show Runa => defense=1
        defend Runa -d 2,2,2
    """)


def test_full_defense_doubles_the_pool_takes_the_action_and_can_brace(band):
    assert band.defend("Ilsa", 2, "--full")["rolls"][0]["pool"] == 2
    band("stunt Ilsa brace 2")
    band.refused(f"attack Ilsa Wolf {POOL}", because="given this turn to a full defense")
    band.hit("Wolf", "Ilsa", 1)
    band.plays("""
        stunt Wolf inflict-damage => refused armor
        defend Wolf --full => refused acted
        turn
        show Ilsa => soft_armor=0 open_rolls.#=0
    """)
    band.hit("Ilsa", "Wolf", 0)


@pytest.mark.parametrize(
    ("options", "stunts", "injuries"),
    [("--kind ranged", [], 0), ("--kind thrown", [], 0), ("", [], 1), ("--kind ranged", ["bank-shot"], 1)],
)
def test_dive_to_cover_absorbs_a_shot_but_not_a_blow_or_a_bank_shot(band, options, stunts, injuries):
    band.defend("Ilsa", 1)
    band("stunt Ilsa dive-to-cover")
    band.hit("Wolf", "Ilsa", 2, options)
    for stunt in (*stunts, "inflict-damage"):
        band(f"stunt Wolf {stunt}")
    band("round")
    assert (band.show("Ilsa", "injuries"), band.show("Ilsa", "cover")) == (injuries, 0)


def test_roll_away_needs_footing_which_resolve_complication_restores(band):
    band.hit("Wolf", "Ilsa", 2)
    band("stunt Wolf knockdown 2")
    band.defend("Ilsa", 4)
    band.plays("""
        stunt Ilsa roll-away => refused prone
        stunt Ilsa resolve-complication 1 => refused "Complications costs 1"
        stunt Ilsa resolve-complication
        stunt Ilsa roll-away => events.1.kind=moved
        show Ilsa => unspent=0 complications.#=0
    """)


@pytest.mark.parametrize(
    ("stunt", "cost", "injuries"),
    [("inflict-damage", 0, 1), ("critical", 4, 1), ("lethal-critical", 6, 2), ("smite", 8, 3)],
)
def test_damage_stunt_needs_no_other_and_is_bought_once(band, stunt, cost, injuries):
    band.hit("Ilsa", "Wolf", 20)
    band.plays(f"""
        stunt Ilsa {stunt}
        stunt Ilsa {stunt} => refused once
        show Ilsa => unspent={20 - cost}
        show Wolf => injuries={injuries}
    """)


def test_only_the_first_damage_stunt_pays_soft_armor(band):
    band("character add Golem --npc --soft-armor 2")
    band.hit("Ilsa", "Golem", 6)
    band.plays("""
        stunt Ilsa critical => events.0.armor=2
        stunt Ilsa inflict-damage
        done Ilsa => events.0.spent.armor=2 events.0.spent.stunts=4 events.0.spent.difficulty=1
    """)


def test_scale_damage_is_bought_once_for_each_level_above(band):
    band("character add Giant --npc --scale 2")
    band.hit("Giant", "Ilsa", 5)
    band.plays("""
        stunt Giant inflict-scale-damage 3 => refused "2 left"
        stunt Giant inflict-scale-damage
        stunt Giant inflict-scale-damage
        stunt Giant inflict-scale-damage => refused "0 left"
        show Ilsa => injuries=2
    """)


@pytest.mark.parametrize("stunt", ["lethal-critical", "smite"])
def test_killing_stunts_are_barred_to_stun_and_spare_player_characters(band, stunt):
    band.script("injure Wolf 2\ninjure Teo 2")
    band.hit("Ilsa", "Wolf", 8, "--weapon Taser")
    band.refused(f"stunt Ilsa {stunt}", because="stun")
    for target, status in (("Wolf", "dead"), ("Teo", "taken-out")):
        band.hit("Ilsa", target, 8)
        band(f"stunt Ilsa {stunt}")
        assert band.show(target, "status") == status
    band.refused("heal Wolf", because="dead")


def test_a_miss_buys_nothing(band):
    band(f"attack Ilsa Wolf {POOL} -d 2")
    band.refused("stunt Ilsa inflict-damage", because="failed")


@pytest.mark.parametrize("stunt", ["counterattack", "knockdown", "disarm", "blinding", "sunder", "establish"])
def test_a_variable_complication_takes_one_to_three(band, stunt):
    band.hit("Ilsa", "Draugr", 9)
    band.refused(f"stunt Ilsa {stunt} 0", because="1 to 3, not 0")
    band.refused(f"stunt Ilsa {stunt} 4", because="1 to 3, not 4")
    band(f"stunt Ilsa {stunt} 3")
    assert band.show("Ilsa", "unspent") == 6


@pytest.mark.parametrize(("paid", "injuries"), [(True, 0), (False, 1)])
def test_counterattack_injures_through_soft_armor_unless_bought_off(band, paid, injuries):
    band("character add Golem --npc --soft-armor 3")
    band.hit("Ilsa", "Golem", 2)
    band("stunt Ilsa counterattack 2")
    band.defend("Golem", 0)
    band("round")
    band.roll("Golem", 2)
    if paid:
        band("buyoff Golem countered")
    assert band.show("Golem", "injuries") == 0
    band.roll("Golem", 0)
    assert (band.show("Golem", "injuries"), band.show("Golem", "complications")) == (injuries, {})


def test_a_complication_inflicted_during_a_roll_waits_for_the_next(band):
    band.roll("Wolf", 3)
    band.hit("Ilsa", "Wolf", 1)
    band.plays("""
        stunt Ilsa counterattack 1
        buyoff Wolf countered => refused next
        done Wolf
        show Wolf => injuries=0 complications.countered=1
    """)


def test_knockdown_persists_until_bought_off(band):
    band.hit("Ilsa", "Wolf", 2)
    band("stunt Ilsa knockdown 2")
    band.roll("Wolf", 0)
    band.roll("Wolf", 2)
    band.plays("""
        show Wolf => complications.prone=2
        buyoff Wolf prone
        show Wolf => complications.#=0 unspent=0
    """)


def test_blinding_fails_the_action_unless_bought_off(band):
    band.hit("Wolf", "Ilsa", 2)
    band("stunt Wolf blinding 2")
    band.hit("Ilsa", "Wolf", 1)
    band.plays("""
        stunt Ilsa inflict-damage => refused Blinded
        done Ilsa => degree=null
        status => momentum=1
    """)


@pytest.mark.parametrize(
    ("variant", "level", "left", "state"),
    [("", 3, 1, "dropped"), ("throw", 2, 1, "dropped"), ("knock", 3, 0, "dropped"), ("grab", 2, 1, None)],
)
def test_disarm_loses_the_weapon_when_the_next_roll_closes(band, variant, level, left, state):
    band.hit("Ilsa", "Draugr", 4)
    band(f"stunt Ilsa disarm 3 --variant {variant}" if variant else "stunt Ilsa disarm 3")
    assert (band.show("Draugr", "complications.disarmed"), band.show("Ilsa", "unspent")) == (level, left)
    band.hit("Draugr", "Ilsa", 0, "--weapon Axe")
    band("done Draugr")
    assert band.show("Draugr", "weapons").get("Axe", {}).get("state") == state
    assert ("Axe" in band.show("Ilsa", "weapons")) == (variant == "grab")
    band.refused(
        f"attack Draugr Ilsa {POOL} --weapon Axe", because="is dropped" if state else "no weapon called"
    )


def test_sunder_is_half_rounded_up_and_lasts_the_scene(band):
    band.hit("Wolf", "Ilsa", 3)
    band.plays(f"""
        stunt Wolf sunder 3 => refused --weapon
        stunt Wolf sunder 3 --weapon Spear
        show Ilsa => complications.sundered=2
        roll Ilsa {POOL} -d 8
        attack Ilsa Wolf {POOL} --weapon Spear => refused sundered
        done Ilsa
        ready Ilsa Spear => refused scene
        scene
        show Ilsa => weapons.Spear.state=ready
    """)


def test_sundered_armor_stops_nothing(band):
    band("character add Golem --npc --soft-armor 2 --hard-armor 2")
    band.hit("Ilsa", "Golem", 1)
    band.plays(f"""
        stunt Ilsa sunder 1 --variant armor
        roll Golem {POOL} -d 8
        done Golem
        stunt Ilsa inflict-damage
        show Golem => injuries=1
    """)


def test_feint_enhances_the_next_attack_on_that_opponent(band):
    band.hit("Ilsa", "Wolf", 5)
    band.plays(f"""
        stunt Ilsa feint 4 --target Teo
        stunt Ilsa feint 1
        attack Teo Draugr {POOL} -d 8 => rolls.0.successes=1
        roll Teo {POOL} --target Wolf -d 8 => rolls.0.successes=1
        attack Teo Wolf {POOL} -d 8 => rolls.0.successes=5
        attack Ilsa Wolf {POOL} -d 8 => rolls.0.successes=2
    """)


@pytest.mark.parametrize(
    ("words", "left", "band_"), [("", 2, "Short"), ("3", 0, "Medium"), ("--variant med", 0, "Medium")]
)
def test_knock_back_costs_one_or_three(band, words, left, band_):
    band.hit("Ilsa", "Wolf", 3)
    band.refused("stunt Ilsa knock-back 2", because="3 for Medium, not 2")
    band(f"stunt Ilsa knock-back {words}")
    assert band.show("Ilsa", "unspent") == left
    assert band_ in band.show("Wolf", "moved")


def test_take_the_measure_records_what_is_owed(band):
    band.hit("Ilsa", "Wolf", 2)
    assert "an answer about Wolf" in band.text("stunt Ilsa take-the-measure --variant Q&A")
    assert band.show("Ilsa", "unspent") == 0


def test_flat_of_the_blade_swaps_lethal_and_bashing(band):
    for options, tag in (("--weapon Spear", "bashing"), ("", "lethal")):
        band.hit("Ilsa", "Wolf", 1, options)
        band("stunt Ilsa flat-of-the-blade")
        assert band.show("Ilsa", "open_rolls.0.tags") == [tag]
    band.hit("Ilsa", "Wolf", 1, "--weapon Taser")
    band.refused("stunt Ilsa flat-of-the-blade", because="neither lethal nor bashing")


def test_severing_blow_needs_an_injury_and_maims_until_healed(band):
    band.hit("Ilsa", "Wolf", 2)
    band.plays("""
        stunt Ilsa severing-blow => refused inflict-damage
        stunt Ilsa inflict-damage
        stunt Ilsa severing-blow
        show Wolf => severed=1 injuries=1
        heal Wolf
        show Wolf => severed=0
    """)


def test_recover_clears_the_lowest_and_further_ones_are_bought_off(band):
    band.refused(f"recover Ilsa {POOL}", because="holds no Complication")
    band.hit("Wolf", "Ilsa", 5)
    band.plays(f"""
        stunt Wolf knockdown 3
        stunt Wolf blinding 2
        round
        recover Ilsa {POOL} --only --enhancement 2 -d 8 => rolls.0.difficulty=2 rolls.0.threshold=3
        show Ilsa => complications.#=1
        buyoff Ilsa prone
        attack Ilsa Wolf {POOL} => refused round
    """)


def test_failed_recovery_gives_no_momentum(band):
    band.hit("Wolf", "Ilsa", 1)
    band("stunt Wolf knockdown 1")
    assert kinds(band(f"recover Ilsa {POOL} -d 1")) == ["pool_rolled"]


def test_turns_are_rounds_and_a_longer_wait_is_a_lull(band):
    band.defend("Ilsa", 2)
    band.plays("""
        stunt Ilsa defend 2
        wait 2 turns
        status => round=3
        defend Ilsa -d 2
        wait 1 hour
        status => round=0
        defend Ilsa -d 2
    """)


def test_a_new_scene_clears_all_but_momentum_and_injuries(band):
    band(f"roll Teo {POOL} -d 2")
    band.hit("Ilsa", "Draugr", 9)
    band.plays("""
        stunt Ilsa inflict-damage
        stunt Ilsa knockdown 1
        stunt Ilsa feint 1
        stunt Ilsa establish-grapple 1
        scene "The morning after"
        show Draugr => injuries=1 complications.#=0 grapple=null
        show Ilsa => unspent=0 enhancement=0
        status => momentum=1 scene.number=1
    """)


def test_severing_blow_cannot_maim_through_hard_armor(band):
    band.script("character add Golem --npc\ninjure Golem\ncharacter edit Golem --hard-armor 1 --note plated")
    band.hit("Ilsa", "Golem", 6)
    band.plays("""
        stunt Ilsa inflict-damage
        stunt Ilsa severing-blow => refused absorbed
        stunt Ilsa critical
        stunt Ilsa severing-blow
        show Golem => severed=1 injuries=2
    """)


def test_knockdown_is_also_called_trip(band):
    band.hit("Ilsa", "Wolf", 2)
    band("stunt Ilsa trip 2")
    assert band.show("Wolf", "complications.prone") == 2
