import pytest


@pytest.fixture
def team(heroes):
    heroes.script("""
        character add Cy --stats "Ty Ty Ty Ty Ty Ty Ty"
        adventure start One
        pool create Watch party --balance 200
    """)
    return heroes


def test_p1_luck_stays_luck_in_a_temporary_pool(team):
    team.plays("""
        pool create Solo Ada => refused two
        award Ada 10 savings
        pool create Truce Ada,Bo --temporary
        pool give Truce Ada 40
        show Truce => luck=36 earned=4
        spend Bo 5 taxi --pool Truce => refused luck
        pool dissolve Truce
        show Bo => karma.luck=36 karma.earned=2
    """)


def test_p2_a_pool_pays_for_anything_but_advancement_unless_locked(team):
    team.plays("""
        stunt add Ada Boom --power Flight
        stunt try Ada Boom => refused "add --pool"
        stunt try Ada Boom --pool Watch -k 10 -d 1
        show Watch => balance=90
        advance Bo S --to 7 --pool Watch => refused advancement
        pool lock Watch
        spend Bo 1 taxi --pool Watch => refused locked
    """)


def test_p3_a_leaver_takes_a_share_and_stays_out_for_the_adventure(team):
    team.plays("""
        pool leave Watch Cy
        show Cy => karma.earned=66
        pool join Watch Cy => refused adventure
        pool create Other Cy,Bo
        adventure start Two
        pool join Watch Cy
    """)


def test_p4_dissolving_loses_no_karma(team):
    team("pool dissolve Watch")
    assert [team.show(name, "karma.earned") for name in ("Ada", "Bo", "Cy")] == [66, 67, 67]


def test_p4_a_temporary_pool_dissolves_before_luck_is_reset(team):
    team.plays("""
        pool create Truce Ada,Bo --temporary
        pool give Truce Ada 30
        adventure start Two
        show Truce => dissolved=true
        show Bo => karma.luck=18
        show Watch => dissolved=false
    """)


def test_luck_pooled_between_adventures_is_not_doubled_by_the_next(heroes):
    heroes.plays("""
        pool create Lucky Ada,Bo --temporary
        pool create Empty Ada,Bo --temporary
        pool give Lucky Ada 30
        adventure start Flood
        show Lucky => dissolved=true balance=0
        show Empty => dissolved=false
        show Ada => karma.luck=36
    """)
