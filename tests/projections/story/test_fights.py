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


def test_a_recap_leaves_out_whoever_neither_acted_nor_was_acted_on(brawl):
    brawl.plays("""
        character add Cy --stats "Ty Ty Ty Ty Ty Ty Ty"
        attack Ada Gaff -d 1
        damage Cy 24 -d 99,5
        fight end
        recap => fights.0.text="Ada fought Gaff for 1 turn. Nobody fell."
        dossier Bo => fights.#=0 last_seen=null
        dossier Cy => fights.#=0
        rules set initiative.idle_fought=true
        dossier Bo => fights.#=1
    """)


def test_a_fight_in_which_nothing_happened_is_not_told(brawl):
    brawl.plays("fight end\nrecap => fights.#=0\ndossier Gaff => first_seen=null")


def test_a_foe_is_not_seen_by_being_written_down_talked_of_or_left_to_heal(brawl):
    hit = brawl("damage Gaff 5")["entry"]
    brawl.plays(f"""
        session end
        session start
        note "Gaff is about" --about Gaff
        award Gaff 5 scheming
        downtime 2 weeks
        character edit Gaff --health 0 --note tired
        dossier Gaff => first_seen.entry={hit} last_seen.entry={hit} last_seen.session=1
        dossier Gaff => events.0.text="Gaff gains 5 Karma: scheming"
    """)
    assert "dependable" not in brawl.text("dossier Gaff").lower()


def test_a_late_victory_counts_in_the_session_that_it_is_filed_under(heroes):
    heroes.plays("""
        character add Gaff --npc --stats "In In In In In In In"
        session start --date 2026-03-01
        session end
        session start --date 2026-03-08
        damage Gaff 5
        session end
        session start --date 2026-03-15
        victory Ada Gaff --for-session 1
        dossier Gaff => first_seen.session=1 first_seen.day=2026-03-01 last_seen.session=2 events.0.session=1
        briefing => foes.0.last_seen.session=2
    """)


def test_an_evening_that_is_recorded_late_keeps_its_place(heroes):
    heroes.plays(f"""
        character add Gaff --npc {WEAK}
        session start --number 2 --date 2026-03-08
        damage Gaff 1
        session end
        session start --number 1 --date 2026-03-01
        damage Gaff 1
        session end
        dossier Gaff => first_seen.session=1 last_seen.session=2
    """)


def test_only_a_foe_who_is_up_is_at_large(heroes):
    heroes.plays(f"""
        character add Gaff --npc {WEAK}
        character add Hook --npc {WEAK}
        character add "Aunt Ro" --npc {WEAK}
        character add Sarge --npc {WEAK}
        character add Mole --npc {WEAK}
        character edit Ada --contact "Aunt Ro (nurse)" --contact Mole --note family
        initiative Gaff,Hook,Mole --ally Sarge -d 5,5
        damage Hook 24 -d 99,5
        fight end
        briefing => foes.#=2 foes.0.name=Gaff foes.1.name=Mole
        dossier Aunt => contact_of.0=Ada
    """)
