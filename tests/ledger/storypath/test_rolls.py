"""Pools, successes, Momentum, injuries and experience."""

from itertools import product

import pytest

from ledger.storypath.rolls.pools import odds
from tests.ledger.storypath.band import POOL, kinds


def test_pool_is_skill_plus_attribute_with_added_dice_last(band):
    band.plays("""
        character add Runa --trait athl=2 --trait Might=2
        roll Runa Athletics+Might -d 10,7,8,1,10,9 => rolls.0.pool=4 rolls.0.successes=4 rolls.0.botch=false
        roll Runa might+athl -d 2,2,2,2,8 => refused left
        roll Runa Occult+Cunning -d 8 => rolls.0.pool=1 rolls.0.success=true
        roll Runa Might+Cunning => refused Skill
        roll Runa Athletics+Occult => refused Attribute
        roll Runa Athletics => refused Skill
        roll Runa Atheltics+Might => refused Athletics
    """)


@pytest.mark.parametrize(("tier", "hits"), [("origin", 0), ("hero", 0), ("demigod", 1), ("god", 1)])
def test_seven_succeeds_for_demigods_and_gods(band, tier, hits):
    band(f"character add Runa --tier {tier}")
    assert band(f"roll Runa {POOL} -d 7")["rolls"][0]["successes"] == hits


def test_enhancement_counts_only_if_the_dice_show_a_success(band):
    band.plays(f"""
        roll Ilsa {POOL} --enhancement 4 -d 7 => rolls.0.successes=0 rolls.0.success=false rolls.0.botch=false
        roll Ilsa {POOL} --enhancement 4 --difficulty 5 -d 8 => rolls.0.success=true rolls.0.threshold=0
        roll Ilsa {POOL} --enhancement 4 --difficulty 6 -d 8 => rolls.0.success=false rolls.0.threshold=0
        roll Ilsa {POOL} -d 1 => rolls.0.botch=true
    """)


@pytest.mark.parametrize(
    ("line", "momentum"),
    [
        (f"roll Ilsa {POOL} -d 8 --specialty", 0),
        (f"roll Ilsa {POOL} -d 2", 1),
        (f"attack Ilsa Wolf {POOL} -d 2 --specialty", 2),
        (f"roll Ilsa {POOL} -d 1", 3),
        (f"roll Ilsa {POOL} -d 1 --specialty", 4),
        (f"roll Wolf {POOL} -d 1", 0),
        ("defend Ilsa -d 1", 0),
    ],
)
def test_a_player_characters_failure_gives_momentum(band, line, momentum):
    band(line)
    assert band("status")["momentum"] == momentum


def test_momentum_holds_two_for_each_player_character(band):
    band.plays(f"""
        roll Ilsa {POOL} -d 1
        roll Ilsa {POOL} -d 1
        status => momentum=4
        character retire Teo
        status => momentum=2
        statement Momentum => closing=2 lines.#=3 lines.1.amount=1 lines.2.amount=-2
    """)


def test_one_momentum_buys_a_die(band):
    band.plays(f"""
        roll Ilsa {POOL} --momentum 1 => refused Momentum
        momentum add 3 "a Condition resolved"
        roll Wolf {POOL} --momentum 1 => refused NPC
        roll Ilsa {POOL} --momentum 2 -d 8,8,8 => rolls.0.pool=3
        momentum spend 1 "a Knack"
        show Momentum => momentum=0 limit=4
    """)


@pytest.mark.parametrize(("stamina", "slots"), [(2, 3), (3, 4), (4, 4), (5, 5)])
def test_one_injury_past_the_slots_is_taken_out(band, stamina, slots):
    band.plays(f"""
        character add Runa --trait Stamina={stamina}
        injure Runa {slots}
        show Runa => status=active injuries={slots} conditions.{slots - 1}=Maimed
        injure Runa
        show Runa => status=taken-out
        roll Runa {POOL} => refused Taken
        defend Runa => refused Taken
        heal Runa 1
        show Runa => status=active
        heal Runa
        show Runa => injuries=0
        heal Runa => refused "no injuries"
    """)


def test_hard_armor_fills_first_and_clears_with_the_scene(band):
    band.plays("""
        character add Runa --hard-armor 2
        injure Runa 3
        show Runa => injuries=1 hard_armor_left=0
        scene
        show Runa => injuries=1 hard_armor_left=2
    """)


def test_more_stamina_can_bring_someone_back(band):
    band.plays("""
        injure Ilsa 4
        character edit Ilsa --trait Stamina=3 --note "copied wrongly"
        show Ilsa => status=active injuries=4
    """)


def test_sheet_options_are_checked(band):
    band.plays("""
        character add Runa --trait Luck=2 => refused Luck
        character add Runa --trait Might=0 => refused Might
        character add Runa --trait Might=2 --trait might=3 => refused twice
        character add Runa --weapon Axe --weapon axe => refused twice
        character add momentum => refused already
        character edit Teo --trait Might=1 --note same => refused nothing
        character edit Teo --tier god --scale 2 --hard-armor 1 --weapon Net=Grapple --discard cross --note x
        show Teo => tier=god scale=2 hard_armor=1 weapons.#=1 weapons.Net.tags.0=grapple
    """)
    band.refused("character add Runa --trait Might", status=2, because="Dexterity=3")


def test_experience_is_awarded_and_spent_in_the_books(band):
    band.plays("""
        award party 5 "the barrow"
        spend Ilsa 6 Knack => refused "they have 5"
        spend Ilsa 2 Specialty
        show Ilsa => xp=3
        show Draugr => xp=0
        statement Ilsa => closing=3 lines.1.amount=-2
    """)


def test_dry_run_gives_the_odds_and_stores_nothing(band):
    seal = band("status")["seal"]
    assert band(f"roll Ilsa {POOL} --difficulty 2 --dry-run")["quotes"][0]["odds"] == 0.03
    assert band("status")["seal"] == seal


@pytest.mark.parametrize(("target", "again"), [(8, 10), (7, 9), (9, 8)])
def test_odds_agree_with_following_every_die(target, again):
    def chance(dice, needed, depth=7):
        if needed <= 0 or not dice or not depth:
            return float(needed <= 0)
        kinds = product((True, False), repeat=2)
        faces = {it: sum((face >= target, face >= again) == it for face in range(1, 11)) for it in kinds}
        return sum(
            count / 10 * chance(dice - 1 + adds, needed - hit, depth - 1)
            for (hit, adds), count in faces.items()
            if count
        )

    assert odds(3, target, again, 2) == pytest.approx(chance(3, 2), abs=0.001)


def test_successes_stay_open_until_done_or_the_next_action(band):
    band.roll("Ilsa", 3)
    band.defend("Ilsa", 0)
    band("round")
    assert band.show("Ilsa", "unspent") == 3
    assert "roll_closed" in kinds(band.roll("Ilsa", 1))
    band.plays(f"""
        show Ilsa => unspent=1
        done Ilsa
        done Ilsa => refused "no roll open"
        roll Ilsa {POOL} -d 2
        done Ilsa => degree=null
    """)


def test_complications_are_bought_off_or_suffered(band):
    band.roll("Ilsa", 3, "--complication Alarm=2 --complication Dogs=2")
    band.plays("""
        buyoff Ilsa alarm
        buyoff Ilsa Dogs => refused "cannot pay 2" "1 open"
        show Ilsa => complications.Dogs=2 open_rolls.0.spent.complications=2
        done Ilsa => events.0.kind=complication_suffered events.0.key=Dogs degree=Competent
        show Ilsa => complications.#=0
    """)


@pytest.mark.parametrize(
    ("left", "degree"), list(enumerate(["Normal", "Competent", "Excellent", "Amazing", "Divine", "Divine"]))
)
def test_what_is_left_gives_the_degree(band, left, degree):
    band.roll("Ilsa", left)
    assert band("done Ilsa")["degree"] == degree


def test_complicate_falls_on_the_targets_next_roll(band):
    band.roll("Ilsa", 5)
    band.plays("""
        stunt Ilsa complicate 2 --target Wolf => refused --note
        stunt Ilsa complicate 2 --note smoke => refused --target
        stunt Ilsa complicate 2 --target Wolf --note smoke
        stunt Ilsa complicate 1 --target Wolf --note oil
        show Wolf => complications.complicated=2 complications.complicated-2=1
        buyoff Wolf complicated => refused next
    """)
    band.roll("Wolf", 2)
    band("buyoff Wolf complicated")
    assert kinds(band("done Wolf")) == ["complication_suffered", "roll_closed"]


def test_enhance_waits_for_another_pool_or_for_oneself_another_skill(band):
    band.roll("Ilsa", 3)
    band.plays(f"""
        stunt Ilsa enhance 1 --note foothold
        stunt Ilsa enhance 2 --target Teo --note rope
        roll Ilsa Athletics+Dexterity -d 8 => rolls.0.successes=1
        roll Ilsa Occult+Might -d 8 => rolls.0.successes=2
        roll Teo {POOL} -d 8 => rolls.0.successes=1
        show Teo => enhancement=2
        roll Teo Athletics+Dexterity -d 8 => rolls.0.successes=3
        show Teo => enhancement=0
    """)


def test_difficult_lasts_until_ones_next_roll(band):
    band.roll("Ilsa", 2)
    band.plays(f"""
        stunt Ilsa difficult 2 --note shadows
        defend Ilsa -d 2
        attack Wolf Ilsa {POOL} -d 8 => rolls.0.difficulty=3
        roll Wolf {POOL} --target Ilsa -d 8 => rolls.0.difficulty=3
        roll Wolf {POOL} -d 8 => rolls.0.difficulty=1
        roll Ilsa {POOL} -d 8
        attack Wolf Ilsa {POOL} -d 8 => rolls.0.difficulty=1
    """)


def test_twist_needs_a_path_and_ends_with_the_scene(band):
    band.roll("Ilsa", 3)
    band.refused("stunt Ilsa twist --note door", because="draws on a Path")
    band.roll("Ilsa", 3, "--path")
    band.plays("""
        stunt Ilsa twist => refused --note
        stunt Ilsa twist 2 --note "a back door"
        status => "twists.0.detail=a back door" twists.0.cost=2
        scene
        status => twists.#=0
    """)


@pytest.mark.parametrize(("options", "needed"), [("--helping Teo", 1), ("--difficulty 0", 0)])
def test_a_quote_gives_the_successes_needed_as_a_number(band, options, needed):
    (quote,) = band(f"roll Ilsa {POOL} {options} --dry-run")["quotes"]
    assert (quote["difficulty"], type(quote["difficulty"])) == (needed, int)
