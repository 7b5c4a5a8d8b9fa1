import pytest

STATS = '--stats "Ty Ty Ty Ty Ty Ty Ty"'


def test_names_match_in_any_case_and_form_and_by_a_unique_beginning(heroes):
    heroes.plays(f"""
        character add Adam {STATS}
        character add Zo\u00eb {STATS}
        show ADA => name=Ada
        show ZOE\u0308 => name=Zo\u00eb
        show b => name=Bo
        show ad => refused Ada Adam
        show Bob => refused "Did you mean"
    """)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("ada", "already a character"),
        *((name, "cannot be a name") for name in ("A,B", "Party", "list", "@2")),
        ('" "', "cannot be empty"),
        ("$'a\\nb'", "cannot hold line breaks"),
        ("x" * 101, "at most 100 characters"),
    ],
)
def test_a_name_that_could_be_mistaken_is_refused(heroes, name, cause):
    heroes.refused(f"character add {name} {STATS}", because=cause)


def test_history_follows_a_rename(heroes):
    heroes.plays("award Bo 5 x\ncharacter rename Bo Boaz\nstatement Boaz => closing=23 lines.#=2")


def test_party_leaves_out_npcs_the_retired_the_dead_and_the_absent(heroes):
    heroes.script(f"""
        character add Vex --npc {STATS}
        character add Cy {STATS}
        character add Di {STATS}
        character retire Cy
        condition Di dead
        session start --absent Bo
    """)
    assert list(heroes("award party 5 x")["names"].values()) == ["Ada"]


def test_an_edit_needs_a_note(heroes):
    heroes.plays("""
        character edit Ada --ethos evil => refused --note
        character edit Ada --note nothing => refused "That would change nothing on Ada's sheet"
        character edit Ada --ethos evil --drop Flight --earned 9 --note "turned"
        show Ada => ethos=evil powers.Flight=absent karma.earned=9
    """)


def test_sessions_are_numbered_upward_and_one_is_open_at_a_time(heroes):
    heroes.plays("""
        session end => refused "No session is open"
        session start --number 7 --date 2026-01-02
        session start => refused 7
        session end
        session start --number 7 => refused 8
        session start --date 2026-02-30 => refused date
        session start
        status => session.number=8
    """)


def test_a_house_rule_applies_from_then_on(heroes):
    heroes.plays("""
        award Ada 100 x
        defeat Ada
        rules set karma.defeat=5
        defeat Ada
        show Ada => karma.earned=70
        rules set karma.defaet=5 => refused karma.defeat
        rules set karma.defeat=-1 => refused "karma.defeat must be from 0 to 1,000,000, not -1"
        rules set ranks.good.green=99 => refused "In ranks.good, green, yellow and red must not fall"
    """)
    assert heroes("rules --as-of 5")["rules"]["karma.defeat"] == 25


@pytest.mark.parametrize(
    ("notation", "faces", "total"),
    [
        ("2d6+3", "2,5", 10),
        ("d%", "00", 100),
        ("4d6kh3", "1,6,2,5", 13),
        ("2d20kl1", "9,4", 4),
        ("2d6! - d4", "6,2,3,1", 10),
    ],
)
def test_free_dice_follow_the_usual_notation(heroes, notation, faces, total):
    assert heroes(f'dice "{notation}" -d {faces}')["total"] == total


@pytest.mark.parametrize("notation", ["d1!", "0d6", "101d6", "2d6kh3", "2d", "7", "2d6++1"])
def test_dice_that_cannot_be_rolled_are_refused(heroes, notation):
    heroes.refused(f'dice "{notation}"', because=notation)


def test_each_die_records_where_it_came_from(heroes, tmp_path):
    heroes("damage Ada 80 -d 99")
    assert [(die["sides"], die["source"]) for die in heroes("entry 4")["dice"]] == [
        (100, "entered"),
        (10, "seeded"),
    ]
    heroes.path = tmp_path / "unseeded.karma"
    heroes.script("init Unseeded\ndice d6")
    assert heroes("entry 2")["dice"][0]["source"] == "rolled"


def test_a_failed_check_gives_expected_actual_and_the_gap_of_every_fault(heroes):
    message = heroes.refused("check Ada health=75 status=dead karma.luck=36", because="does not agree")
    assert "expected 75, actual 80, gap +5" in message
    assert "expected dead, actual conscious" in message
    assert heroes("check Ada health=80")["entry"] == 4
