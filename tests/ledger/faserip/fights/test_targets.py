"""F11: several targets, and attacks on an area."""

import pytest

from tests.table import Table

THUGS = '"Thug 1,Thug 2,Thug 3"'


def health(table, *names):
    return [table.show(name, "health") for name in names]


def thugs(table):
    return health(table, "Thug 1", "Thug 2", "Thug 3")


def test_every_target_that_is_named_takes_the_one_roll_at_four_columns_less(pier):
    pier.plays(f"""
        attack Ada {THUGS} --as force --damage 10 -d 60 => rolls.#=1 rolls.0.column=Poor rolls.0.shifts.0.cs=-4
    """)
    assert thugs(pier) == [18, 18, 18]


def test_a_group_means_its_first_member_alone_or_among_others(pier):
    pier("attack Ada Thug --damage 10 -d 40")
    pier("attack Ada Thug,Gaff --damage 15 -d 60")
    assert (thugs(pier), health(pier, "Gaff")) == ([3, 28, 28], [135])


def test_an_area_takes_in_all_of_a_group_who_are_up_unshifted_and_in_any_form(pier):
    pier.plays("""
        condition Thug2 unconscious
        attack Ada Thug --as shooting --damage 10 --area -d 40 => rolls.0.column=Remarkable
        character edit Ada --attack Spark,area --note wide
        attack Ada Thug --damage 5 -d 40 => rolls.0.column=Remarkable
    """)
    assert thugs(pier) == [13, 28, 13]


def test_other_forms_cannot_strike_several(pier):
    pier.plays('attack Gaff Ada,Bo => refused "only blunt, energy and force"')


def test_each_target_has_their_own_armor_dodge_and_check(pier):
    pier.plays("""
        character add Cy --stats "Gd Gd Gd Gd Gd Gd Gd" --earned 50
        defend Cy dodge -d 70 => rolls.0.result=-2
        defend Ada dodge -d 100 => rolls.0.result=-6
        attack Gaff party --as force --damage 15 --area -d 45 => rolls.#=1 rolls.0.column=Excellent
    """)
    assert health(pier, "Ada", "Bo", "Cy") == [80, 105, 40]


def test_several_checks_fall_due_at_once_and_given_faces_go_to_those_who_cannot_wait(pier):
    pier.plays("""
        character add Cy --stats "Gd Gd Gd Gd Gd Gd Gd" --earned 50
        attack Gaff party --as force --damage 15 --area -d 100,99 => rolls.#=2 rolls.1.die=99
        show Ada => due=stun
        show Bo => due=null
        resist Cy -d 99
        turn => refused "Stun check due"
        resist Ada -d 99
        turn
    """)


def test_an_open_attack_holds_every_target_and_lands_on_each(pier):
    pier.plays("""
        attack Ada "Thug 1,Thug 2" --damage 10 -k ask -d 30 => rolls.0.success=null
        damage Thug2 1 => refused "still open"
        pay Ada --to green
    """)
    assert thugs(pier) == [18, 18, 28]


def test_softening_lowers_the_result_against_each(pier):
    pier.plays("""
        defend Thug2 dodge -d 100 => rolls.0.result=-6
        attack Ada Thug --damage 10 --area -d 96 => rolls.0.result=kill rolls.0.success=null
    """)
    softened = pier("soften Ada --colors 2")
    results = [event["result"] for event in softened["events"] if event["kind"] == "attack_resolved"]
    assert results == ["hit", "miss", "hit"]


def test_the_rest_of_a_group_spares_whoever_has_just_fallen(pier):
    pier.plays("""
        character add Bot --minion --count 2 --stats "Gd Ty Ty Ty Pr Pr Pr"
        damage Bot1 25
        attack Thug1,Thug2 "Bot 1,Bot 2" --area -d 50,50
    """)
    assert health(pier, "Bot 1", "Bot 2") == [0, 16]
    assert len([it for it in pier("entry 9")["events"] if it["kind"] == "damage_taken"]) == 3


@pytest.mark.parametrize(("rule", "left"), [("true", [18, 18, 18]), ("false", [18, 28, 28])])
def test_an_older_campaign_strikes_only_the_first(pier, rule, left):
    pier(f"rules set targets.each={rule}")
    pier(f"attack Ada {THUGS} --damage 10 -d 60")
    assert thugs(pier) == left


def test_a_journal_tells_a_group_from_its_members(pier, tmp_path):
    pier("attack Ada Thug --damage 10 -d 60")
    pier(f"attack Ada {THUGS} --damage 5 -d 60")
    copy = type(pier)(tmp_path / "copy.karma")
    copy.text("run -", pier.text("export --format journal"))
    assert thugs(copy) == thugs(pier) == [13, 23, 23]


@pytest.mark.parametrize("options", ["--as blunt", "--as blunt --area", "--area -k ask"])
def test_an_attack_on_several_tells_players_nothing_of_a_secret_group_among_them(pier, options):
    pier('character add Lurker --npc --secret --count 3 --stats "Ty Ty Ty Ty Ty Ty Ty"')
    assert "reveals" not in pier.text(f"attack Ada Lurker,Gaff {options} -d 5")
    seen = pier.text("log --last 1 --players --json")
    assert "Ada attacks Gaff" in seen
    assert not any(trace in seen for trace in ("Lurker", "someone", '"@0"'))
    assert pier("verify")["ok"]


def test_an_attack_on_unknown_targets_alone_does_not_count_them(pier):
    pier('character add Lurker --npc --secret --count 3 --stats "Ty Ty Ty Ty Ty Ty Ty"')
    pier("attack Ada Lurker --area -d 5")
    assert "Ada attacks someone with" in pier.text("log --last 1 --players")
    assert pier.text("log --last 1 --players").count("Against") == 1


def test_a_journal_keeps_a_group_among_the_targets_unknown(pier, tmp_path):
    pier('character add Lurker --npc --secret --count 3 --stats "Ty Ty Ty Ty Ty Ty Ty"')
    pier("attack Ada Lurker,Gaff --as blunt -d 5")
    (copy := Table(tmp_path / "copy.karma")).script(pier.text("export --format journal"))
    assert "Lurker" not in copy.text("log --players") + copy.text("status --players")
