"""A table's own points, in every game (U4)."""

import pytest

STATS = '--stats "Ex Rm Gd Ex Ty Gd Ex"'
# How a hero is added, and where their sheet keeps the game's own unit.
GAMES = {"faserip": (STATS, "karma.earned"), "gurps": ("", "points"), "storypath": ("", "xp")}


@pytest.fixture(params=GAMES)
def game(request, table):
    """Ada and Bo are heroes, and the Thug is not. The next entry is 6."""
    options, table.own = GAMES[request.param]
    table.script(f"""
        init Ours --system {request.param}
        character add Ada {options}
        character add Bo {options}
        character add Thug --npc {options}
        rules set counters.fate.most=0
    """)
    yield table
    table("verify")
    assert table("audit")["faults"] == []


def test_a_counter_begins_at_zero_and_is_never_negative(game):
    game.plays(f"""
        show Ada => counters.fate=0
        award Ada,Bo 3 "a fine speech" --in Fate
        spend Ada 4 "a lucky break" --in fate => refused "they have 3"
        spend Ada 1 "a lucky break" --in fate
        penalize Bo 9 "broke an oath" --in fate
        show Ada => counters.fate=2 {game.own}=0 lifetime.earned=0 lifetime.spent=0
        show Bo => counters.fate=0
        undo
        show Bo => counters.fate=3
    """)


def test_only_a_hero_has_counters_and_only_those_of_the_table(game):
    game.plays("""
        show Thug => counters.fate=absent
        award Thug 1 luck --in fate => refused "only player characters"
        award Ada 1 luck --in faet => refused fate
        spend Ada 1 luck --in glory => refused "no counter"
    """)


def test_a_counter_has_its_own_statement_and_its_own_why(game):
    game.plays("""
        award Ada 10 rescue
        award Ada 3 speech --in fate
        spend Ada 1 break --in fate
        statement Ada --of fate => lines.#=2 closing=2
    """)
    told = game.text("why Ada counters.fate")
    assert "speech" in told
    assert "break" in told


def test_gains_stop_at_the_most(game):
    game.plays("""
        rules set counters.fate.most=5
        award Ada 4 speech --in fate
        award Ada 4 song --in fate
        show Ada => counters.fate=5
        correct 8 --amount 2
        show Ada => counters.fate=5
        correct 8 --amount 0
        show Ada => counters.fate=4
    """)


def test_a_refill_sets_the_counter_whether_it_was_more_or_less(game):
    game.plays("""
        rules set counters.fate.refills=session counters.fate.refill=2 counters.pay.refills=week counters.pay.refill=50
        award Ada 7 speech --in fate
        session start
        show Ada => counters.fate=2 counters.pay=0
        show Bo => counters.fate=2
        wait 6 days
        show Ada => counters.pay=0
        wait 1 day
        spend Ada 20 rent --in pay
        wait 6 days
        show Ada => counters.pay=30
        wait 20 days
        show Ada => counters.pay=50 counters.fate=2
    """)


def test_a_mirror_follows_awards_and_their_corrections_and_owes_what_it_cannot_cover(game):
    game.plays(f"""
        rules set counters.fate.mirrors=true
        award Ada 30 rescue
        spend Ada 5 bribe
        show Ada => counters.fate=30 {game.own}=25
        spend Ada 25 wish --in fate
        correct 7 --amount 10
        show Ada => counters.fate=0 counters_owed.fate=15 {game.own}=5
        award Ada 20 arrest
        show Ada => counters.fate=5 counters_owed=absent {game.own}=25
    """)


def test_a_dropped_counter_begins_again_at_zero(game):
    game.plays("""
        award Ada 3 speech --in fate
        rules set counters.fate=none
        show Ada => counters.fate=absent
        rules set counters.fate.most=9
        show Ada => counters.fate=0
    """)


def test_a_counter_can_pay_for_advancement_alone(heroes):
    heroes.plays("""
        rules set advance.pays=glory => refused glory
        rules set counters.glory.most=0 advance.pays=glory "formulas.ability=10"
        award Ada 5000 rescue
        bank Ada 1000
        advance Ada strength --to 11 => refused "10 glory"
        award Ada 25 rescue --in glory
        advance Ada strength --to 12
        show Ada => counters.glory=5 karma.earned=4000 karma.advancement=1000 lifetime.spent=0
        advancement Ada => pools.0.spendable=5 pools.0.unit=glory pools.0.purchases.0.price=20
        buy Ada talent Law => refused glory
    """)


@pytest.mark.parametrize(
    ("system", "sheet", "raised", "own"),
    [("gurps", "", "ht --to 11", "points"), ("storypath", "--trait Stamina=2", "Stamina --to 3", "xp")],
)
def test_a_counter_pays_for_advancement_in_the_other_games(table, system, sheet, raised, own):
    table.plays(f"""
        init Ours --system {system}
        character add Ada {sheet}
        rules set counters.glory.most=0 advance.pays=glory
        award Ada 50 rescue
        advance Ada {raised} --price 10 => refused "10 glory"
        award Ada 12 rescue --in glory
        advance Ada {raised} --price 10
        show Ada => counters.glory=2 {own}=50
    """)
