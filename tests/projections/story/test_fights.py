"""Who fought, and who players are told fell."""

import pytest

WEAK = '--stats "Ty Ty Ty Ty Ty Ty Ty"'


@pytest.fixture
def brawl(heroes):
    heroes.script(f"""
        character add Gaff --npc {WEAK}
        character add Thug --minion --count 2 {WEAK}
        character add Shade --npc --secret {WEAK}
        session start
        initiative Gaff,Thug,Shade -d 9,2
    """)
    return heroes


def ending(table):
    return table.text("log --last 1 --players")


def test_players_read_that_the_foes_whom_they_saw_fall_are_down(brawl):
    brawl.script("damage Gaff 24 -d 99,5\ndamage Thug 24\ndamage Shade 24 -d 99,5 --secret\nfight end")
    assert "Down: Gaff and Thug (2)" in ending(brawl)
    [ended] = brawl("log --last 1 --players")["entries"][0]["events"]
    assert [fallen["worth"] for fallen in ended["beaten"]] == [None, None]


def test_a_secret_fall_or_recovery_does_not_change_what_players_read_of_the_end(brawl):
    brawl.script("""
        damage Gaff 24 -d 99,5
        condition Gaff conscious --secret
        damage Thug 24 --secret
        fight end
    """)
    assert "Down: Gaff\n" in ending(brawl)
    assert "Thug" not in brawl.text("log --last 1 --players --json")


def test_a_foe_who_was_seen_to_get_up_is_not_down(brawl):
    brawl.script("damage Gaff 24 -d 99,5\ncondition Gaff conscious\nfight end")
    assert "Down" not in ending(brawl)
