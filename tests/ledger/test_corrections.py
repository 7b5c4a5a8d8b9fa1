import pytest


def test_what_earned_karma_cannot_cover_is_owed_and_repaid_from_later_awards(heroes):
    heroes.plays("""
        award Ada 500 "the heist" => entry=4
        advance Ada agility --to 31
        revert 4 => refused "correct 4"
        correct 4 --amount 50
        show Ada => karma.earned=0 karma.luck=36 karma.owed=260 abilities.agility.number=31
        award Ada 100 "a start"
        show Ada => karma.earned=0 karma.owed=160
        award Ada 200 "the sequel"
        show Ada => karma.earned=40 karma.owed=0
        audit => balanced=true findings.#=0
        verify => ok=true
    """)


def test_a_second_correction_starts_from_the_first(heroes):
    heroes.plays("""
        award Ada 500 heist
        bank Ada 400
        correct 4 --amount 50 => entry=6
        show Ada => karma.earned=0 karma.advancement=400 karma.owed=350
        correct 4 --amount 450
        show Ada => karma.earned=50 karma.owed=0
        correct 4 --amount 450 => refused already
        correct 6 --amount 10 => refused "correct 4"
        revert 6 => refused "entry 7"
    """)


def test_a_corrected_entry_stands_as_long_as_its_correction(heroes):
    heroes.plays("""
        award Ada 50 heist
        correct 4 --amount 80
        revert 4 => refused "entry 5"
        undo
        correct 4 --amount 0
        show Ada => karma.earned=0
    """)


def test_lost_luck_comes_back_as_luck(heroes):
    heroes.plays("""
        award Ada 10 tip
        penalize Ada 40 bridge => entry=5
        correct 5 --amount 15
        show Ada => karma.earned=0 karma.luck=31
        correct 5 --amount 4
        show Ada => karma.earned=6 karma.luck=36
    """)


def test_a_loss_that_stopped_at_zero_refunds_only_what_it_took(heroes):
    heroes.plays("""
        penalize Ada 100 bridge
        award Ada 50 later
        correct 4 --amount 500
        correct 4 --amount 40
        show Ada => karma.earned=50 karma.luck=0 karma.owed=0
        correct 4 --amount 30
        show Ada => karma.earned=50 karma.luck=6
    """)


def test_a_loss_corrected_upward_takes_earned_karma_and_leaves_the_rest_owed(heroes):
    heroes.plays("""
        award Ada 30 tip
        penalize Ada 5 bridge
        correct 5 --amount 50
        show Ada => karma.earned=0 karma.luck=36 karma.owed=20
    """)


def test_each_of_several_losers_gets_their_own_refund(heroes):
    heroes.plays("""
        award Ada 100 tip
        defeat party
        correct 5 --amount 0
        show Ada => karma.earned=100 karma.luck=36
        show Bo => karma.earned=0 karma.luck=18
    """)


@pytest.mark.parametrize(
    ("award", "correction", "ada", "bo"),
    [
        ("award party 100 dam", "--amount 10", 10, 10),
        ("award party 100 dam --split", "--amount 10", 5, 5),
        ("award party 100 dam --split", "--amount 10 --for Bo", 50, 10),
        ("victory party Rm", "--amount 40", 40, 40),
    ],
)
def test_the_amount_is_what_should_have_been_typed(heroes, award, correction, ada, bo):
    heroes.script(f"{award}\ncorrect 4 {correction}")
    assert (heroes.show("Ada", "karma.earned"), heroes.show("Bo", "karma.earned")) == (ada, bo)


def test_an_award_split_by_the_rules_of_its_day_is_split_again(heroes):
    heroes.plays("""
        rules set karma.group=split
        award party 100 dam
        rules set karma.group=each
        correct 5 --amount 10
        show Bo => karma.earned=5
    """)


def test_a_pool_gets_back_what_it_covered_unless_it_has_dissolved(heroes):
    heroes.plays("""
        rules set karma.pool_covers_losses=true
        pool create Watch Ada,Bo --balance 100
        penalize Bo 58 bridge => entry=6
        correct 6 --amount 48
        show Watch => balance=70
        pool dissolve Watch
        correct 6 --amount 18
        show Watch => balance=0
        show Bo => karma.earned=65 karma.luck=0
    """)


def test_only_a_standing_award_or_loss_can_be_corrected(heroes):
    heroes.plays("""
        award Ada 50 heist
        damage Ada 10
        correct 5 --amount 1 => refused "not an award"
        correct 2 --amount 1 => refused "not an award"
        correct 99 --amount 1 => refused "no entry 99"
        correct 4 --amount -5 => refused "at least 0"
        correct 4 --amount 5 --for Bo => refused "no part"
        award Bo 5 slip
        undo
        correct 6 --amount 1 => refused struck
    """)
    heroes.refused("correct 4", status=2, because="--amount")


def test_a_repeated_key_corrects_once(heroes):
    heroes.plays("""
        award Ada 50 heist
        correct 4 --amount 5 --id k => entry=5
        correct 4 --amount 5 --id k => entry=5
        show Ada => karma.earned=5
    """)


def test_correcting_a_secret_loss_keeps_its_cause_and_size_from_players(heroes):
    heroes.script('penalize Ada 777 "the curse" --secret\ncorrect 4 --amount 6')
    entry = heroes("entry 5 --players")
    seen = str([entry["command"], entry["events"], entry["text"]])
    assert "curse" not in seen
    assert "777" not in seen
    assert heroes("show Ada --players")["karma"]["luck"] == 30


def test_lines_copied_from_an_old_log_can_be_corrected(heroes):
    heroes.plays("""
        backfill Ada 100 heist
        backfill Ada -30 bridge --lost
        correct 5 --amount 3
        correct 4 --amount 10
        show Ada => karma.earned=7
    """)


@pytest.mark.parametrize(("system", "path"), [("gurps", "points"), ("storypath", "xp")])
def test_every_system_can_correct_an_award(table, system, path):
    table.plays(f"""
        init Other --system {system} => entry=1
        character add Ada
        award Ada 50 heist
        spend Ada 30 lessons
        correct 3 --amount 5
        award Ada 40 sequel
        show Ada => {path}=15
        audit => balanced=true findings.#=0
    """)


def test_a_journal_and_a_fork_work_a_correction_out_again(heroes, tmp_path):
    heroes.script("award party 20 dam\ndefeat Ada\nbank Bo 20\ncorrect 5 --amount 22\ncorrect 4 --amount 2")
    sheets, journal = heroes("status")["characters"], heroes.text("export --format journal")
    heroes(f"fork {tmp_path / 'mild.karma'} --set karma.defeat=10")
    heroes.path = tmp_path / "again.karma"
    heroes.text("run -", journal)
    assert heroes("status")["characters"] == sheets
    heroes.path = tmp_path / "mild.karma"
    heroes.plays("show Ada => karma.earned=0 karma.luck=36 karma.owed=20")


def test_each_correction_is_told_before_the_line_that_they_share(heroes):
    heroes("award party 50 dam")
    ada, bo, both = heroes.text("correct 4 --amount 20").splitlines()[:3]
    assert "Ada's award" in ada and "Bo's award" in bo and "Ada and Bo each lose 30" in both


@pytest.mark.parametrize(
    ("system", "held"), [("faserip", "karma.earned"), ("gurps", "points"), ("storypath", "xp")]
)
def test_a_corrected_spend_counts_as_spending_everywhere(table, system, held):
    stats = '--stats "Ex Rm Gd Ex Ty Gd Ex"' if system == "faserip" else ""
    table.plays(f"""
        init Test --system {system}
        character add Ada {stats}
        session start
        award Ada 100 heist
        spend Ada 80 taxi => entry=5
        correct 5 --amount 8
        show Ada => {held}=92 lifetime.earned=100 lifetime.spent=8
        recap => totals.0.spent=8 totals.0.gained=100 totals.0.lost=0
        stats => sources.award=100 uses.#=1 uses.spending=8
        correct 5 --amount 130
        show Ada => {held}=0 lifetime.earned=100 lifetime.spent=130
        recap => totals.0.spent=130 totals.0.gained=100
        stats => sources.award=100 uses.#=1 uses.spending=130
        award Ada 40 sequel
        stats --players => sources.award=140 uses.#=1 uses.spending=130
        standings => heroes.0.earned=140 heroes.0.spent=130
        show Ada => {held}=10 lifetime.earned=140 lifetime.spent=130
        audit => balanced=true findings.#=0
        verify => ok=true
    """)
    assert "correction" not in table.text("stats") + table.text("stats --players")
    [book] = [book for book in table("audit Ada")["accounts"] if book["spending"]]
    assert (book["spending"], book["losses"]) == (130, 0)
    assert not {"correction", "repayment"} & {row["cause"] for row in book["causes"]}
    assert "Ada paid 130" in table.text("recap")
    assert "Ada's payment in #5 is corrected from 80 to 8" in table.text("entry 6")


def test_a_payment_goes_back_to_the_accounts_that_made_it(heroes):
    heroes.plays("""
        award Ada 500 heist
        pool create Crew Ada,Bo --balance 100
        spend Ada 90 taxi --pool Crew => entry=6
        correct 6 --amount 9
        show Crew => balance=91
        bank Ada 200
        buy Ada payoff Jet --price 300 => entry=9
        correct 9 --amount 30
        show Ada => karma.advancement=170 karma.earned=300
        stats Ada => uses.#=1 uses.advancement=30
        stats Crew => uses.#=1 uses.spending=9
        audit => balanced=true
    """)


def test_what_was_banked_or_given_goes_back_while_it_is_there(heroes):
    heroes.plays("""
        award Ada 500 heist
        pool create Crew Ada,Bo
        bank Ada 200 => entry=6
        pool give Crew Ada 100 => entry=7
        spend Bo 60 taxi --pool Crew
        correct 6 --amount 20
        correct 7 --amount 10 => refused "has 40"
        correct 7 --amount 70
        show Ada => karma.advancement=20 karma.earned=410 lifetime.earned=500
        show Crew => balance=10
        stats Ada => uses.#=1
        audit Ada => accounts.0.spending=70
        audit Crew => accounts.0.gains=70 accounts.0.spending=60
        correct 6 --amount 900 => refused "has 410"
        correct 7 --amount 110
        audit => balanced=true findings.#=0
    """)
    assert heroes("stats Ada")["uses"] == heroes("stats Crew")["sources"] == {"pool gift": 110}


def test_an_entry_is_struck_with_just_what_rests_on_it(heroes):
    heroes.plays("""
        award Ada 500 heist => entry=4
        bank Ada 400
        award Bo 7 unrelated
        advance Ada agility --to 31
        reword 4 "the heist"
        revert 4 => refused "revert 4 --dependents"
        revert 4 --dependents => entry=9
        entry 9 => strikes.#=4
        show Ada => karma.earned=0 karma.advancement=0 abilities.agility.number=30
        show Bo => karma.earned=7
        verify => ok=true
        undo
        show Ada => karma.earned=100 abilities.agility.number=31
    """)


def test_refusals_of_revert_and_correct_offer_only_what_will_work(heroes):
    heroes.script("damage Ada 10\nheal Ada 10\nnote alone")
    assert "correct" not in heroes.refused("revert 4", because="revert 4 --dependents")
    heroes.refused("correct 4 --amount 1", because="`revert 4 --dependents`")
    heroes.refused("correct 6 --amount 1", because="`revert 6`")
    heroes.script("award Ada 1 drip\n" * 21)
    assert "revert" not in heroes.refused("correct 2 --amount 1", because="not an award")
    assert "--dependents" not in heroes.refused("revert 2 --dependents", because="and more")
