"""Standings and goals."""

import pytest


def test_earned_leaves_out_what_was_brought_luck_and_pools_and_counts_corrections(heroes):
    heroes.plays("""
        character add Cy --stats "Ty Ty Ty Ty Ty Ty Ty" --earned 500
        session start --absent Bo
        award Ada 100 rescue => entry=6
        penalize Ada 10 mess
        bank Ada 30
        spend Ada 60 party
        correct 6 --amount 80
        pool create Watch Bo,Cy --balance 100
        pool dissolve Watch
        session end
        session start
        standings => heroes.0.name=Ada heroes.0.earned=70 heroes.0.spent=60 heroes.0.per_session=35.0
        standings => heroes.0.banked=30 heroes.1.sessions=1 heroes.2.earned=0 behind.#=2 gap=70
        show Ada => lifetime.earned=70 lifetime.spent=60
    """)
    assert "Bo and Cy are furthest behind: 70 Karma less than Ada." in heroes.text("standings")


@pytest.mark.parametrize("verb", ["spend", "penalize"])
@pytest.mark.parametrize("hiding", ["--secret", "\nhide 6"])
def test_players_cannot_tell_secret_spending_from_a_secret_loss(heroes, verb, hiding):
    heroes.script(f"session start\naward Ada 100 play\n{verb} Ada 30 why {hiding}\ngoal Ada jet --price 900")
    heroes.plays(
        "show Ada --players => lifetime.earned=100 lifetime.spent=0 lifetime.unexplained=30 goal.pace=100.0"
    )


def test_a_goal_counts_the_sessions_to_go_at_the_pace_of_the_last_five(heroes):
    evenings = [
        f"session start\naward Ada {amount} play\nsession end" for amount in (500, 20, 20, 20, 20, 20)
    ]
    heroes.script("\n".join([*evenings, "session start --absent Ada"]))
    heroes.plays("""
        goal Ada "a jet" --price 700
        show Ada => goal.price=700 goal.held=600 goal.pace=20.0 goal.sessions_to_go=5
        advancement Ada => pools.0.goal.sessions_to_go=5
        goal Ada strength --to next
        show Ada => goal.what="Strength 16"
        goal Ada strength --to 11
        show Ada => goal.sessions_to_go=0 goal.reached=false
        advance Ada strength --to 11
        show Ada => goal.reached=true
        goal Ada strength --to 3 => refused "already 11"
        goal Ada strength => refused "not known"
        goal Ada --drop
        show Ada => goal=null
        goal Bo "a hat" --price 50 --secret
        show Bo => goal.sessions_to_go=null
        show Bo --players => goal=null
    """)
