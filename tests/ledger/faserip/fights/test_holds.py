"""Holds and evasions (F13, F14). Bo's Strength is Remarkable, so 70 is a partial hold and 99 a full one."""

import re

import pytest

PARTIAL, FULL = "attack Bo Gaff --as grappling -d 70", "attack Bo Gaff --as grappling -d 99"


def effects(table, name):
    return list(table.show(name, "effects"))


def column(table, line):
    return table(line)["rolls"][0]["column"]


def test_a_partial_hold_costs_two_columns_on_all_but_an_escape_and_checks(pier):
    assert "Gaff is partly held by Bo: all rolls at -2 CS" in pier.text(PARTIAL)
    assert column(pier, "roll Gaff F -d 50") == "Excellent"
    assert column(pier, "damage Gaff 1 --stun -d 99") == "Incredible"
    assert column(pier, "escape Gaff -d 40") == "Incredible"
    assert effects(pier, "Gaff") == ["partly held by Bo"]
    assert "Gaff is no longer partly held by Bo" in pier.text("escape Gaff -d 70")
    assert column(pier, "roll Gaff F -d 50") == "Incredible"


def test_the_partial_holds_of_several_count_once_and_one_escape_ends_them_all(pier):
    pier(PARTIAL)
    pier("attack Ada Gaff --as grappling -d 80")
    assert effects(pier, "Gaff") == ["partly held by Bo", "partly held by Ada"]
    assert column(pier, "roll Gaff F -d 50") == "Excellent"
    assert pier("escape Gaff -d 99")["rolls"][0]["result"] == "reverse"
    assert effects(pier, "Gaff") == effects(pier, "Bo") == []


def test_a_partial_hold_outlasts_a_miss_and_can_become_a_full_one(pier):
    pier.script(f"{PARTIAL}\nattack Bo Gaff --as grappling -d 1\nturn")
    assert effects(pier, "Gaff") == ["partly held by Bo"]
    pier(FULL)
    assert effects(pier, "Gaff") == ["held by Bo"]


@pytest.mark.parametrize(
    "line", ["roll Gaff F", "attack Gaff Ada", "defend Gaff dodge", "aid Ada --helper Gaff"]
)
def test_a_full_hold_bars_all_but_an_escape(pier, line):
    pier.script(f"{FULL}\ncondition Ada dying")
    pier.refused(line, because="held by Bo, and can only try to escape")


def test_a_group_passes_over_a_member_who_is_held(pier):
    pier('attack Bo "Thug 1" --as grappling -d 99')
    assert len(pier("attack Thug Ada -d 1,1")["rolls"]) == len(pier("roll Thug A -d 1,1")["rolls"]) == 2


def test_the_holder_squeezes_for_strength_without_a_roll_and_armor_counts(pier):
    pier.script(f"{FULL}\nattack Bo Gaff --as grappling")
    assert pier.show("Gaff", "health") == 140
    pier.script("release Bo\nattack Gaff Bo --as grappling -d 99")
    assert pier("attack Gaff Bo --as grappling")["rolls"] == []
    assert pier.show("Bo", "health") == 110 - (40 - 10)
    pier.refused("attack Gaff Bo --as grappling --cs 1", because="A squeeze has no use for")
    assert len(pier("attack Ada Bo --as grappling -d 1")["rolls"]) == 1


@pytest.mark.parametrize(
    "line",
    [
        "release Bo",
        "release Gaff",
        "release Bo Gaff",
        "effect end Gaff held",
        "condition Bo unconscious",
        "condition Gaff dying",
        "damage Bo 110 -d 99,3",
        "character retire Bo",
        "character retire Gaff",
    ],
)
def test_a_hold_ends_by_release_or_when_either_falls_or_leaves(pier, line):
    pier(FULL)
    assert "Gaff is no longer held by Bo" in pier.text(line)
    assert effects(pier, "Gaff") == []
    pier("undo")
    assert effects(pier, "Gaff") == ["held by Bo"]


def test_a_holder_can_be_felled_while_the_held_has_a_roll_open(pier):
    pier.script("attack Gaff Ada --as grappling -d 99\nescape Ada -k ask -d 20\ncondition Gaff unconscious")
    assert effects(pier, "Ada") == []
    pier("pass Ada")


def test_karma_buys_an_escape(pier):
    pier.script("attack Gaff Ada --as grappling -d 99\nescape Ada -k ask -d 20\npay Ada")
    assert effects(pier, "Ada") == []


def test_an_escaping_attack_frees_from_a_partial_hold(pier):
    pier.script(f"{PARTIAL}\nattack Gaff Bo --as escaping -d 70")
    assert effects(pier, "Gaff") == []


def test_there_must_be_a_hold_to_end(pier):
    pier.refused("escape Ada", because="in nobody's hold")
    pier.refused("release Ada", because="neither holds nor is held")
    pier(FULL)
    pier.refused("release Bo Ada", because="does not hold Ada")


def test_a_hold_cannot_be_struck_from_under_what_it_shifted(pier):
    pier.script(f"{PARTIAL}\nroll Gaff F -d 50")
    assert pier.call("revert 7").status == 1


def test_under_the_older_rule_grappling_only_names_its_result(pier):
    pier.script(f"rules set holds.last=false\n{FULL}")
    assert effects(pier, "Gaff") == []


def test_players_see_a_public_hold_on_a_foe_and_no_secret_one(pier):
    pier.script(f"{FULL}\nattack Thug1 Ada --as grappling -d 99 --secret")
    fighters = {fighter["name"]: fighter["conditions"] for fighter in pier("fight --players")["fighters"]}
    assert fighters["Gaff"] == ["held by Bo (can only try to escape)"]
    assert pier("show Ada --players")["effects"] == {}
    assert "held" in pier.text("why Ada effects")
    assert "held" not in pier.text("why Ada effects --players")
    pier("escape Ada -d 1")
    assert "escape" not in pier.text("log --players").replace("try to escape", "")


def test_the_public_end_of_a_secret_hold_or_evasion_tells_players_nothing(pier):
    pier.script(f"initiative Thug\n{FULL} --secret\ndefend Thug1 evade --from Ada -d 99 --secret")
    pier.script("turn\ncondition Bo unconscious")
    assert not re.search(
        "held|evasion|opening against", pier.text("log --players") + pier.text("fight --players")
    )
    assert pier("log --players --last 1")["entries"][0]["command"]["condition"] == "unconscious"


def test_an_evaded_attacker_rolls_and_misses_and_others_do_not(pier):
    pier("defend Ada evade --from Gaff -d 50")
    [roll] = pier("attack Gaff Ada -d 99")["rolls"]
    assert (roll["color"], roll["result"], roll["success"]) == ("red", "miss", False)
    assert pier.show("Ada", "health") == 80
    pier("attack Thug1 Ada -d 50")
    assert pier.show("Ada", "health") == 74


def test_a_white_evasion_makes_the_attack_at_least_green(pier):
    pier("defend Ada evade --from Gaff -d 1")
    assert "Ada's evasion fails: Gaff's result is hit" in pier.text("attack Gaff Ada -d 1")
    assert pier.show("Ada", "health") == 50


def test_an_evasion_bars_attacks_and_a_second_defense_until_the_clock_moves(pier):
    pier("defend Ada evade --from Gaff -d 50")
    pier.refused("attack Ada Thug", because="is evading, and cannot attack")
    pier.refused("defend Ada dodge", because="already evading")
    pier.script("roll Ada A -d 50\nwait 1 second\nattack Ada Thug -d 1\nattack Gaff Ada -d 40")
    assert pier.show("Ada", "health") == 50


@pytest.mark.parametrize(("die", "rank"), [(50, "Excellent"), (75, "Remarkable"), (99, "Incredible")])
def test_an_opening_shifts_only_the_first_attack_on_that_attacker(pier, die, rank):
    pier.script(f"defend Ada evade --from Gaff -d {die}\nturn")
    assert column(pier, "roll Ada F -d 1") == column(pier, "attack Ada Thug --as blunt -d 1") == "Excellent"
    assert column(pier, "attack Ada Gaff --as blunt -d 1") == rank
    assert column(pier, "attack Ada Gaff --as blunt -d 1") == "Excellent"


def test_an_opening_lapses_after_the_next_turn(pier):
    pier.script("defend Ada evade --from Gaff -d 99\nwait 2 turns")
    assert effects(pier, "Ada") == []


def test_no_karma_goes_on_an_attack_that_is_evaded(pier):
    pier.script("defend Gaff evade --from Ada -d 50\nattack Ada Gaff -k 100 -d 1\nattack Ada Gaff -d 99")
    assert (pier.show("Ada", "karma.earned"), pier.show("Ada", "open_roll")) == (190, False)


@pytest.mark.parametrize("rest", ["", "--from Thug", "--from Ada"])
def test_an_evasion_is_against_one_other(pier, rest):
    pier.refused(f"defend Ada evade {rest}", because="can evade one other character")
