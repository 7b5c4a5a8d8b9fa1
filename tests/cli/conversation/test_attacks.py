"""What the Judge and a player are offered for an attack."""

from cli.application.controls.presses import Press
from tests.cli.conversation.talker import keys_of

DOCKS = """
    init Docks --seed 3 --set karma.starting=once
    character add Ada --player Sam --stats "Ex Rm Gd Ex Ty Gd Ex" --earned 500 --gear "Rope,note=50 feet"
    character edit Ada --power "Spark=Ex,note=not in rain, Glare=Gd" --note x
    character edit Ada --attack "Spark=energy, Knife=edged,damage=5" --note x
    character add Siren --npc --stats "Gd Ex Gd Rm Gd Ex In" --power Song=Rm
    character add Thug --minion --count 3 --stats "Gd Ty Ty Ty Pr Pr Pr"
    stunt add Ada Arc --power Spark
"""


def picks(step):
    return [pick.label for option in step.options for pick in option.picks]


def stunt_key(step):
    [key] = [key for key in keys_of(step) if key.label == "Attack with Arc"]
    return key


def test_a_button_shows_the_note_on_its_power(talker):
    ada = talker(DOCKS, hero="Ada")
    details = [key.detail for key in keys_of(ada.open("Ada")) if key.label == "Spark"]
    assert details == ["Excellent: not in rain", "energy attack: not in rain"]


def test_a_player_attacks_two_with_a_stunt_at_its_price_in_the_form_of_its_power(talker, table):
    ada = talker(DOCKS, hero="Ada")
    key = stunt_key(ada.open("Ada"))
    assert (key.price, key.detail) == (100, "needs red")
    ada.tap(ada.send(key.press), "Thug 1", "Also Thug 2", dice="99,60")
    assert ada.last.command["form"] == "energy"
    assert [table.show(name, "health") for name in ("Thug 1", "Thug 2", "Thug 3")] == [8, 8, 28]
    assert table.show("Ada", "karma.earned") == 400


def test_a_stunt_that_cannot_be_paid_for_is_not_offered(talker):
    ada = talker(f"{DOCKS}\nspend Ada 450 rent", hero="Ada")
    assert "Attack with Arc" not in [key.label for key in keys_of(ada.open("Ada"))]


def test_an_area_attack_offers_whole_groups(talker, table):
    ada = talker(f"{DOCKS}\ncharacter edit Ada --attack Knife,area --note fan", hero="Ada")
    targets = ada.tap(ada.open("Ada"), "Knife")
    assert [key.label for key in keys_of(targets)][:3] == ["Every Thug", "All of them", "Siren"]
    ada.tap(targets, "Every Thug", dice="50")
    assert [table.show(name, "health") for name in ("Thug 1", "Thug 3", "Siren")] == [23, 23, 70]


def test_only_the_judge_says_that_an_attack_is_unusual_and_a_player_may_pull_one(talker):
    judge, ada = talker(DOCKS), talker(hero="Ada")
    assert picks(ada.tap(ada.open("Ada"), "Knife")) == []
    judge.tap(judge.tap(judge.open("Ada"), "Knife"), "Siren", "Also Thug 1", "Covers an area", dice="50")
    assert (judge.last.command["area"], len(judge.last.command["target"])) == (True, 2)
    ada.tap(ada.tap(ada.open("Ada"), "Bare hands"), "Siren", "At most: hit", dice="100")
    assert ada.last.command["pull"] == "green"


def test_the_judge_has_any_power_resisted(talker, table):
    judge = talker(DOCKS)
    kinds = judge.tap(judge.tap(judge.open("Siren"), "Power or gear"), "Song")
    judge.tap(judge.tap(kinds, "Resisted by Psyche"), "Ada")
    assert table.show("Ada", "due") == "resist"


def test_a_group_that_a_player_names_still_means_its_first_member(talker, table):
    ada = talker(DOCKS, hero="Ada")
    press = ada.tap(ada.open("Ada"), "Bare hands").press
    ada.send(press.filled({"target": ("Thug",)}), dice="50")
    assert [table.show(name, "health") for name in ("Thug 1", "Thug 2")] == [18, 28]


def test_the_rest_of_an_attack_on_a_group_is_still_on_its_first_member(talker, table):
    judge = talker(f"""{DOCKS}
        character add Twin --count 2 --like Ada --earned 50
        attack Thug Twin -d 100
    """)
    resisted = judge.send(Press("resist", {"name": "Twin 1"}), dice="99")
    [go_on] = [key for waiting in resisted.reminders for key in waiting.keys if key.label.startswith("Go on")]
    judge.send(go_on.press, dice="50,50")
    assert [table.show(name, "health") for name in ("Twin 1", "Twin 2")] == [62, 80]
