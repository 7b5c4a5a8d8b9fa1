"""A new turn names who acts, of those whom its reader knows."""

from ledger.campaign import Campaign
from projections.turns import next_heroes, order_in_words
from projections.view import View

SHEET = '--stats "Ty Ty Ty Ty Ty Ty Ty"'


def for_players(table, read):
    with Campaign.open(str(table.path)) as campaign:
        return read(View.of(campaign, players=True))


def next_up(table):
    return for_players(table, lambda view: [*map(view.name, next_heroes(view))])


def test_a_turn_names_each_side_without_those_who_are_down(heroes):
    assert "act" not in heroes.text("turn")
    heroes.script(f"character add Gaff {SHEET} --npc\ncharacter add Thug {SHEET} --minion --count 3")
    heroes("initiative Gaff,Thug -d 1,9")
    assert "Gaff and Thug x3 act first, then Ada and Bo" in heroes.text("turn")
    heroes("condition Gaff unconscious")
    assert "Thug x3 act first" in heroes.text("turn") and "Gaff" not in for_players(heroes, order_in_words)


def test_players_are_not_told_of_a_secret_foe_in_the_order(heroes):
    heroes.script(f"character add Gaff {SHEET} --npc\ncharacter add Spy {SHEET} --npc --secret")
    heroes("initiative Gaff,Spy --each -d 9,2,5,10")
    assert "Spy acts first, then Ada, then Gaff, then Bo" in heroes.text("turn")
    assert for_players(heroes, order_in_words) == "Ada acts first, then Gaff, then Bo"


def test_the_move_passes_to_the_next_hero_but_not_for_a_defense_or_a_foes_attack(heroes):
    heroes.script(f"character add Gaff {SHEET} --npc\nroll Ada agility\ninitiative Gaff --each -d 9,2,5")
    heroes.script("defend Ada dodge\nattack Gaff Ada -d 1")
    assert next_up(heroes) == ["Ada"]
    heroes("attack Ada Gaff -d 1")
    assert next_up(heroes) == ["Bo"]
    heroes("turn")
    assert next_up(heroes) == ["Ada"]
    heroes("roll Bo agility")
    assert next_up(heroes) == []


def test_a_round_of_storypath_goes_by_initiative(table):
    table.script(
        "init Test --system storypath\ncharacter add Ada\ncharacter add Bo\ncharacter add Spy --npc --secret"
    )
    table.script(
        "initiative Ada Athletics -d 2\ninitiative Bo Athletics -d 8\ninitiative Spy Athletics -d 2 --secret"
    )
    assert "Bo acts first, then Ada, then Spy" in table.text("round")
    assert for_players(table, order_in_words) == "Bo acts first, then Ada"
    table("attack Bo Ada Athletics+Might")
    assert next_up(table) == ["Ada"]


def test_a_turn_of_gurps_is_the_partys(table):
    table.script("init Test --system gurps\ncharacter add Ada\ncharacter add Bo\ncharacter add Spy --npc")
    assert "Ada and Bo act" in table.text("turn")
