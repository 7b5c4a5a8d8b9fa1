"""Those who have left play are outside time."""

from ledger import Campaign
from ledger.common.characters import CharacterRetired
from ledger.common.clock import TimePassed
from ledger.gurps.sheets import character_sheet
from ledger.gurps.state import Ability
from ledger.model.decision import TimersPostponed

STATS = '--stats "Ty Ty Ty Ty Ty Ty Ty"'


def dying_guard(table, *settings):
    table.script(f"""
        init Test --seed 1 {" ".join(settings)}
        character add Guard --npc {STATS} --lost-ranks 0
        damage Guard 24 --kill --dice 1
    """)
    assert table.show("Guard", "status") == "dying"
    table("character retire Guard")


def test_the_retired_neither_die_nor_hold_up_the_clock(table):
    dying_guard(table)
    assert "Guard" not in table.text("turn") + table.text("wait 3 days")
    assert table.show("Guard", "status") == "dying"


def test_whoever_returns_goes_on_from_where_they_stopped(table):
    dying_guard(table)
    table("wait 3 days")
    before = table.show("Guard", "abilities.endurance")
    table("character return Guard")
    table("wait 5 seconds --anyway")
    assert table.show("Guard", "abilities.endurance") == before
    table("wait 1 seconds --anyway")
    assert table.show("Guard", "abilities.endurance") != before
    assert table.show("Guard", "status") == "dying"
    table.plays("verify => ok=true")


def test_time_away_heals_nothing(heroes):
    heroes.plays("""
        damage Bo 10
        character retire Bo
        wait 3 weeks
        character edit Bo --pc --note why => refused "would change nothing"
        character return Bo
        turn
        show Bo => health=14
    """)


def test_by_the_older_rule_the_retired_still_die(table):
    dying_guard(table, "--set clock.retired=true")
    table.refused("wait 1 hours", because="Guard is dying")
    table("wait 1 hours --anyway")
    assert table.show("Guard", "status") == "dead"


def test_time_that_passed_under_the_older_rule_is_not_given_back(table):
    table.plays(f"""
        init Test --seed 1 --set clock.retired=true
        character add Bo {STATS}
        damage Bo 20
        character retire Bo
        wait 1 hours
        rules set clock.retired=false
    """)
    healed = table.show("Bo", "health")
    assert 4 < healed < 14
    assert "timers_postponed" not in table.text("character return Bo --json")
    table("wait 1 hours")
    assert table.show("Bo", "health") > healed


def test_a_retired_gurps_character_does_not_rest(table):
    table.plays("""
        init Test --system gurps --seed 1
        character add Ada
        fatigue Ada 5
        character retire Ada
        wait 1 days
        character return Ada
        show Ada => fp=5
        wait 10 minutes
        show Ada => fp=6
    """)


def test_a_retired_gurps_characters_timers_stand_still(table):
    table.script("""
        init Test --system gurps --seed 1
        character add Ada
    """)
    with Campaign.open(table.path) as campaign:
        state = campaign.history().state
    state.sheets["@2"].abilities["Flight"] = Ability(40, offline_until=60)
    for event in (TimePassed(seconds=20), CharacterRetired(who="@2"), TimePassed(seconds=1000)):
        event.apply(state)
    assert character_sheet(state, "@2", str)["abilities"]["Flight"]["offline_seconds"] == 40
    TimersPostponed(who="@2").apply(state)
    assert state.sheets["@2"].abilities["Flight"].offline_until == state.clock + 40


def test_a_storypath_character_who_retires_leaves_the_scene(table):
    table.script("""
        init Test --system storypath --seed 1
        character add Ilsa
        character add Teo
    """)
    fresh = table("show Teo")
    table.script("""
        defend Teo
        character retire Teo
        scene Later
        character return Teo
    """)
    assert table("log --kind scene_left")["entries"]
    assert table("show Teo") == fresh
