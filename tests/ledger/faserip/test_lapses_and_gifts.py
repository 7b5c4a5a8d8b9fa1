"""Karma that lapses (U7), and Karma that is given away (U8)."""

import pytest

from tests.copies.campaigns import check_sound


@pytest.fixture
def played(heroes, tmp_path):
    """The next entry is 4. Whatever was played must also survive every kind of copy."""
    yield heroes
    check_sound(heroes, tmp_path / "copies")


@pytest.fixture
def lapsing(played):
    """The next entry is 6."""
    played.script("rules set karma.lapses=session\nsession start")
    return played


def test_table_f_hands_karma_from_one_hero_to_another(played):
    played.plays("""
        award Ada 100 rescue
        gift Ada Bo 30 => refused karma.gifts
        rules set karma.gifts=true
        session start
        gift Ada Bo 30
        show Ada => karma.earned=70 lifetime.earned=100 lifetime.spent=0
        show Bo => karma.earned=30 lifetime.earned=0
        audit Ada => accounts.0.spending=0 accounts.0.given=30
        audit => totals.Karma.spending=0 totals.Karma.given=0
        recap => totals.0.shared=-30 totals.0.spent=0 totals.1.gained=0
    """)
    assert "Ada gives 30 Karma to Bo" in played.text("recap")


def test_a_gift_is_of_earned_karma_and_to_another_hero(played):
    played.plays("""
        rules set karma.gifts=true
        character add Thug --npc --stats "Ty Ty Ty Ty Ty Ty Ty" --earned 9
        award Ada 10 rescue
        gift Ada Bo 11 => refused "10 earned"
        gift Ada Ada 1 => refused "another hero"
        gift Ada Thug 1 => refused NPC
        gift Thug Ada 1 => refused NPC
        character retire Bo
        gift Ada Bo 1 => refused retired
    """)


def test_a_corrected_gift_is_still_a_gift(played):
    played.plays("""
        rules set karma.gifts=true
        award Ada 100 rescue
        gift Ada Bo 30
        correct 6 --amount 10
        show Bo => karma.earned=10 lifetime.earned=0
        audit Ada => accounts.0.spending=0 accounts.0.given=10
    """)


def test_earned_karma_lapses_and_counts_as_neither_spent_nor_lost(lapsing):
    lapsing.plays("""
        award Ada 100 rescue
        bank Ada 20
        pool create Watch Ada,Bo
        pool give Watch Ada 30
        session end
        show Ada => karma.earned=0 karma.advancement=20 karma.luck=36 lifetime.earned=100 lifetime.spent=0
        show Watch => earned=30
        audit Ada => balanced=true accounts.0.losses=0 accounts.0.lapsed=50 accounts.0.closing=56
        recap --session 1 => totals.0.lapsed=50 totals.0.lost=0 totals.0.spent=0
        correct 10 --amount 1 => refused "not an award"
        undo
        show Ada => karma.earned=50
    """)


def test_a_correction_comes_first_off_what_lapsed(lapsing):
    lapsing.plays("""
        award Ada 100 rescue
        bank Ada 60
        session end
        session start
        award Ada 50 arrest
        correct 6 --amount 70
        show Ada => karma.earned=50 lifetime.earned=120
        recap --session 1 => totals.0.gained=70 totals.0.lapsed=10
        correct 6 --amount 55
        show Ada => karma.earned=45 lifetime.earned=105
        audit Ada => accounts.0.lapsed=0
    """)


def test_a_correction_that_is_corrected_back_leaves_nothing_over(lapsing):
    lapsing.plays("""
        award Ada 50 rescue
        session end
        correct 6 --amount 5
        correct 6 --amount 50
        show Ada => karma.earned=0 karma.owed=0
        correct 6 --amount 0
        show Ada => karma.earned=0 karma.owed=0 lifetime.earned=0
    """)


def test_a_secret_correction_off_what_lapsed_is_no_gain_in_players_eyes(lapsing):
    lapsing.plays("""
        award Ada 50 rescue
        session end
        session start
        correct 6 --amount 20 --secret
        show Ada --players => lifetime.earned=50 lifetime.unexplained=30
        recap --players => totals.0.gained=0 totals.0.net=0
        audit Ada --players => balanced=true accounts.0.lapsed=20
    """)


def test_what_lapsed_before_an_award_does_not_cover_its_correction(lapsing):
    lapsing.plays("""
        award Ada 100 rescue
        session end
        session start
        award Ada 50 arrest
        award Ada 50 teamwork
        bank Ada 50
        session end
        correct 6 --amount 90
        correct 9 --amount 0
        show Ada => karma.owed=0
        correct 10 --amount 0
        show Ada => karma.owed=50
    """)


def test_a_lapse_that_a_correction_came_off_cannot_be_struck(lapsing):
    lapsing.plays("""
        award Ada 50 rescue
        session end
        correct 6 --amount 5
        revert 7 => refused 8
    """)


def test_an_award_that_outlasts_the_end_is_corrected_where_it_is(lapsing):
    lapsing.plays("""
        award Ada 100 rescue
        award Ada 30 teamwork --lasts
        correct 7 --amount 25
        session end
        show Ada => karma.earned=25
        correct 7 --amount 20
        show Ada => karma.earned=20
        session start
        session end
        correct 7 --amount 0
        show Ada => karma.earned=0 karma.owed=0
    """)


def test_table_a_pays_for_advancement_from_experience_while_karma_lapses(lapsing):
    lapsing.plays("""
        rules set counters.experience.mirrors=true advance.pays=experience
        award party 300 "stopped the heist"
        penalize Ada 50 "wrecked a street"
        spend Ada 100 "a lucky break"
        session end
        show Ada => karma.earned=0 counters.experience=300
        advance Ada strength --to 11
        show Ada => counters.experience=190 abilities.strength.number=11
        correct 7 --amount 200 --for Ada
        show Ada => counters.experience=90 karma.earned=0 karma.owed=0
    """)


@pytest.mark.parametrize("reader", ["", "--players"])
def test_why_lists_a_correction_that_moved_only_what_had_lapsed(lapsing, reader):
    lapsing.script("award Ada 100 rescue\nsession end\ncorrect 6 --amount 60\ncorrect 6 --amount 70")
    told = lapsing.text(f"why Ada karma.earned {reader}")
    assert "#8" in told and "#9" in told
    assert "#8" not in lapsing.text(f"why Bo karma.earned {reader}")


def test_a_fee_is_told_in_karma_where_a_counter_pays_and_no_goal_is_affordable_before_it(heroes):
    heroes.script("""
        rules set counters.xp.mirrors=true advance.fund_fee=200
        goal Ada strength --to 11
        award Ada 250 rescue
    """)
    assert "50 of 110 Karma once a fund is opened for 200 Karma" in heroes.show("Ada", "goal.text")
    heroes("rules set advance.pays=xp")
    assert heroes.show("Ada", "goal.text").endswith("110 xp, affordable once a fund is opened for 200 Karma")
    for told in (heroes.call("advance Ada strength --to 11").err, heroes.text("advancement Ada")):
        assert "Banking 1 Karma opens it, for 200 Karma more, and xp then pays" in told
    assert "buys nothing here" in heroes.text("why Ada karma.advancement")
    heroes("bank Ada 1")
    assert heroes.show("Ada", "goal.text").endswith("affordable now")


def test_each_session_adds_up_in_the_audit_when_a_later_one_took_back_all_that_lapsed(heroes):
    heroes.script("""
        rules set karma.lapses=session
        session start
        award Ada 40 rescue
        session end
        session start
        correct 6 --amount 0
    """)
    assert "Lapsed" in heroes.text("audit Ada")
