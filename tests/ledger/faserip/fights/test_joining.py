"""A split party, latecomers and bonuses (F16). Intuition gives Bo +1, and everyone else nothing."""

import pytest

THUGS = ["Thug 1", "Thug 2", "Thug 3"]


def order(table):
    return table("fight")["order"]


def drafted(table):
    return [pending["text"] for pending in table("pending")["pending"]]


def test_a_hero_who_is_left_out_stays_out_until_brought_in(pier):
    pier.script("initiative Gaff --without Bo -d 5,5\ninitiative -d 5,5")
    assert order(pier) == ["Ada", "Gaff"]
    assert "Bo joins the heroes" in pier.text("initiative --ally Bo --join")
    assert order(pier) == ["Ada", "Bo", "Gaff"]


def test_newcomers_act_with_their_side_and_roll_nothing(pier):
    pier("initiative Gaff -d 2,9")
    assert "rolled" not in pier.text("initiative Thug --join")
    assert order(pier) == ["Gaff", *THUGS, "Ada", "Bo"]
    pier.refused("initiative Thug --join", because="Nobody joins the fight or leaves it")


def test_where_each_has_a_place_only_newcomers_roll_for_theirs(pier):
    pier("initiative Thug --each -d 9,2,5")
    pier("initiative Gaff --join -d 7")
    assert order(pier) == ["Ada", "Gaff", *THUGS, "Bo"]
    pier.script("character add Thug --count 2\ninitiative Thug --join -d 10")
    assert order(pier) == ["Thug 4", "Thug 5", "Ada", "Gaff", *THUGS, "Bo"]


def test_a_newcomer_can_roll_for_a_place_between_the_sides(pier):
    pier.script("initiative Thug -d 9,2\ninitiative Gaff --join --each -d 5")
    assert order(pier) == ["Ada", "Bo", "Gaff", *THUGS]


def test_with_no_order_to_keep_everyone_rolls(pier):
    assert pier.text("initiative Gaff --join").count("rolled") == 2


@pytest.mark.parametrize("bonus", ["Gaff=3", "foes=3", "Thug=+1 --bonus Gaff=2", "party=-3"])
def test_a_bonus_adds_to_the_roll_of_that_side(pier, bonus):
    assert "bonus = " in pier.text(f"initiative Gaff,Thug --bonus {bonus} -d 5,4")
    assert pier("fight")["first"] == "foes"


def test_a_bonus_is_one_characters_own_when_each_rolls_and_a_1_stays_1(pier):
    pier("initiative Gaff --each --bonus Gaff=3 --bonus Ada=9 -d 1,4,3")
    assert order(pier) == ["Gaff", "Bo", "Ada"]


def test_the_best_talent_for_initiative_adds_while_its_owner_is_up(pier):
    pier('character edit Ada --talent "Quick,tier=2,helps=initiative" --note drilled')
    assert "rolled 5, +1 Intuition, +2 bonus = 8" in pier.text("initiative Gaff -d 5,5")
    pier("condition Ada unconscious")
    assert "rolled 5, +1 Intuition = 6" in pier.text("initiative -d 5,5")


@pytest.mark.parametrize(
    ("bonus", "because"),
    [
        ("Ada", "is not a bonus"),
        ("Ada=100", "is not a bonus"),
        ("Thug=1", "No die is rolled"),
        ("Zed=1", "Zed"),
    ],
)
def test_a_bonus_needs_a_number_and_a_die(pier, bonus, because):
    pier.refused(f"initiative Gaff --bonus {bonus}", because=because)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("turn", "Victory over Gaff, for Ada"),
        ("award Bo 5 cheering", "Victory over Gaff, for Ada"),
        ("roll Bo A -d 50", "Victory over Gaff"),
        ("attack Gaff Bo -d 1", "Victory over Gaff"),
        ("damage Bo 1", "Victory over Gaff"),
        ("defend Bo dodge -d 50\ninitiative --without Bo --join", "Victory over Gaff"),
        ("initiative --without Bo --join\nroll Bo A -d 50", "Victory over Gaff, for Ada"),
        ("rules set initiative.idle_fought=true", "Victory over Gaff"),
    ],
)
def test_a_victory_is_drafted_for_those_who_acted_or_were_acted_on(pier, line, text):
    pier.script(
        f"initiative Gaff -d 5,5\nattack Ada Gaff -d 1\n{line}\ncondition Gaff unconscious\nfight end"
    )
    assert drafted(pier) == [text]


def test_if_only_the_foes_wounds_were_recorded_it_is_drafted_for_all_in_the_fight(pier):
    pier.script("initiative Gaff --without Ada -d 5,5\ncondition Gaff unconscious\nfight end")
    assert drafted(pier) == ["Victory over Gaff, for Bo"]


def test_players_see_who_has_left_and_no_secret_leaving(pier):
    pier.script("initiative Gaff,Thug -d 5,5\ninitiative --without Thug --join")
    pier("initiative --without Gaff --join --secret")
    assert pier("fight --players")["order"] == ["Ada", "Bo", "Gaff"]
