"""A session or a date counts points by when they happened, however late they were entered."""

import random

import pytest

from ledger import Campaign
from projections import View
from projections.periods import period
from tests.table import Table

PLAIN = '--stats "Ty Ty Ty Ty Ty Ty Ty" --earned 0'


def evening(number, amount):
    return (
        f"session start --number {number} --date 2021-03-{number:02}\naward Kit {amount} played\nsession end"
    )


@pytest.fixture
def kit(table):
    table.script(f"init Test\ncharacter add Kit {PLAIN}")
    return table


@pytest.fixture
def late(kit):
    """Session 1 has 10, and 5 that entry 9 gives late. Session 2 has 200."""
    kit.script(f"{evening(1, 10)}\n{evening(2, 200)}\naward Kit 5 forgotten --for-session 1")
    return kit


def steps(table, options):
    """Kit's earned Karma before and after each step that changes it."""
    changes = (change for entry in table(f"replay {options}")["entries"] for change in entry["changes"])
    return [(change["before"], change["after"]) for change in changes if change["what"] == "earned"]


def test_a_late_award_counts_in_its_session(late):
    late.plays("""
        show Kit --as-of session:1 => karma.earned=15 lifetime.earned=15 caveat=absent
        show Kit --as-of 2021-03-01 => karma.earned=15
        show Kit --as-of 5 => karma.earned=10
        statement Kit --as-of session:1 => lines.#=3 closing=33
        statement Kit --session 2 => opening=33 lines.#=1 closing=233
        statement Kit --from session:2 => opening=33 lines.#=1 closing=233
        log --as-of session:1 --last 1 => entries.0.entry=9
        diff session:1 session:2 => changes.0.before=15 changes.0.after=215
        recap --as-of session:1 => session=1 totals.0.gained=15
        why Kit karma.earned --as-of session:1 => value=15 steps.-1.entry=9 steps.-1.after=15
        stats --as-of session:1 => sources.award=15
        audit --as-of session:1 => balanced=true totals.Karma.closing=33
    """)
    assert steps(late, "--session 1") == [(0, 10), (10, 15)]
    assert steps(late, "--session 2") == [(15, 215)]
    assert steps(late, "--from 2020-01-01 --to 2030-01-01") == [(0, 10), (10, 15), (15, 215)]
    assert "10 -> 15" in late.text("replay --session 1 --step", "l\n")


def test_a_correction_happens_when_it_is_made_unless_its_entry_came_late(late):
    late.plays("""
        correct 4 --amount 11
        correct 9 --amount 7
        show Kit --as-of session:1 => karma.earned=17
        standings --from session:1 --to session:1 => heroes.0.earned=18
    """)


def test_a_copy_of_the_log_has_what_was_recorded_by_then(late, tmp_path):
    forked = late.call(f"fork {tmp_path / 'fork.karma'} --as-of session:1")
    assert "entered later" in forked.err
    assert Table(tmp_path / "fork.karma").show("Kit", "karma.earned") == 10
    for form in ("journal", "jsonl"):
        assert "forgotten" not in late.text(f"export --format {form} --as-of session:1")
    assert "forgotten" in late.text("export --format csv --as-of session:1")


def test_what_was_merged_counts_in_its_session_and_the_rest_is_owned_up_to(kit, tmp_path):
    kit("session start --date 2021-03-01")
    kit(f"backup {tmp_path / 'other.karma'}")
    other = Table(tmp_path / "other.karma")
    other.script("award Kit 7 there\ndamage Kit 3")
    kit.script(f"session end\n{evening(2, 200)}")
    kit(f"merge {other.path}")
    sheet = kit("show Kit --as-of session:1")
    assert sheet["karma"]["earned"] == 7 and "merged" in sheet["caveat"]
    assert steps(kit, "--session 1") == [(0, 7)]
    assert "merged" in kit("diff session:1")["caveat"]


def test_a_session_that_was_entered_late_stands_in_its_place(kit):
    kit.script(f"{evening(1, 1)}\n{evening(3, 300)}\n{evening(2, 20)}")
    kit.plays("""
        show Kit --as-of session:2 => karma.earned=21 lifetime.sessions=2
        show Kit --as-of session:3 => karma.earned=321 lifetime.sessions=3
        recap => session=3
        briefing => last_session.session=3
        status => session.number=3
    """)
    assert steps(kit, "--from session:1") == [(0, 1), (1, 21), (21, 321)]


@pytest.mark.parametrize(
    "line",
    [
        "standings",
        "show Kit",
        "statement Kit",
        "log",
        "recap",
        "briefing",
        "stats",
        "audit",
        "why Kit lifetime.spent",
    ],
)
def test_players_cannot_tell_late_secret_spending_from_a_loss(tmp_path, line):
    answers = []
    for name, secret in (("spent", "zebra"), ("lost", "okapi --lost")):
        table = Table(tmp_path / f"{name}.karma")
        table.script(f"""
            init Test
            character add Kit {PLAIN}
            {evening(1, 10)}
            {evening(2, 200)}
            backfill Kit -4 {secret} --for-session 1 --secret
            backfill Kit -1 {secret} --for-session 2 --secret
        """)
        text = table.text(f"{line} --as-of session:1 --players")
        answers.append(text.partition("Seal")[0])
    assert answers[0] == answers[1] and "zebra" not in answers[0]


def test_dates_beyond_the_campaign_bound_a_span_at_its_ends(late):
    with Campaign.open(late.path) as campaign:
        view = View.of(campaign)
        whole = period(view, "1999-01-01", "2999-01-01")
        assert whole.before is None and [session.number for session in whole.sessions] == [1, 2]
        second = period(view, "2021-03-02", "2021-03-02")
        assert [second.place(entry) for entry in (4, 7, 9)] == [-1, 0, -1]
        assert not period(view, "1999-01-01", "1999-12-31").numbers
    late.refused("replay --from session:2 --to session:1", because="Put --from before --to")


@pytest.mark.parametrize("seed", range(6))
def test_every_point_has_what_had_happened_by_then(kit, seed):
    """Sessions are played, added and forgotten in any order, and awards come late, are corrected and are struck."""
    chance, awards = random.Random(seed), {}

    def award(line, session):
        amount = chance.randint(1, 99)
        awards[kit(line.format(amount))["entry"]] = [session, amount]

    order = chance.sample(range(1, 8), 7)
    for place, number in enumerate(order):
        when = f"--date 2021-03-{number:02}"
        if number < 3:
            kit(f"session add --number {number} {when} --present Kit")
            award(f"backfill Kit {{}} old {chance.choice([when, f'--for-session {number}'])}", number)
        else:
            kit(f"session start --number {number} {when}")
            award("award Kit {} played", number)
        session = chance.choice(order[: place + 1])
        award(f"award Kit {{}} late --for-session {session}", session)
        entry = chance.choice(list(awards))
        if chance.random() < 0.3 and kit(f"entry {entry}")["command"].get("reason") != "played":
            awards[entry][1] += 100
            kit(f"correct {entry} --amount {awards[entry][1]}")
        elif awards[entry][1] < 100 and chance.random() < 0.3:
            kit(f"revert {entry}")
            del awards[entry]
        if number >= 3:
            kit("session end")
    for number in range(1, 8):
        before, after = (
            sum(amount for at, amount in awards.values() if at <= upto) for upto in (number - 1, number)
        )
        for point in (f"session:{number}", f"2021-03-{number:02}"):
            kit.plays(f"""
                show Kit --as-of {point} => karma.earned={after} lifetime.sessions={number}
                standings --as-of {point} --players => heroes.0.earned={after}
                statement Kit --as-of {point} => accounts.earned={after}
                audit --as-of {point} => balanced=true
            """)
        moves = steps(kit, f"--session {number}")
        assert (moves[0][0], moves[-1][1]) == (before, after) if moves else before == after
