"""Counters and lapses in every copy and export, and before players' eyes."""

import pytest

from ledger.system import system_names
from tests.copies.campaigns import PLAIN, check_sound
from tests.copies.pairs import both_ways, here, take, there
from tests.copies.test_exports import assert_hledger_agrees
from tests.table import Table

__all__ = ["here", "there"]


@pytest.fixture(params=system_names())
def counted(request, table):
    """Ada ends with 28 hero points, and Bo with 3 fate."""
    stats = PLAIN if request.param == "faserip" else ""
    table.script(f"""
        init Ours --system {request.param}
        character add Ada {stats}
        character add Bo {stats}
        rules set counters.hero-points.mirrors=true
        rules set counters.fate.refills=session counters.fate.refill=2 counters.fate.most=3
        session start
        award party 40 "the heist"
        award Bo 5 "a fine speech" --in fate
        spend Ada 5 "a new cape" --in "Hero Points"
        correct 7 --amount 30 --for Ada
        award Ada 4 "sold out the team" --in hero-points --secret
        penalize Ada 1 "found out" --in hero-points --secret
        request Ada "spend Ada 1 luck --in fate"
        approve 13
        session end
    """)
    return table


def test_counters_come_through_every_copy_and_hledger_agrees(counted, tmp_path):
    counted.plays("show Ada => counters.hero-points=28 counters.fate=1\nshow Bo => counters.fate=3")
    check_sound(counted, tmp_path / "copies")
    assert_hledger_agrees(counted)


@pytest.mark.parametrize("export", ["csv", "markdown", "hledger", "pocket --character Ada"])
def test_an_export_has_the_counters_and_keeps_their_secrets(counted, export):
    text = counted.text(f"export --format {export} --players")
    assert "a new cape" in text and "hero-points" in text
    assert "sold out" not in text and "found out" not in text


def test_the_site_has_a_statement_for_each_counter(counted, tmp_path):
    counted(f"export --format html -o {tmp_path / 'site'}")
    statements = [page.read_text(encoding="utf-8") for page in (tmp_path / "site").glob("statement-2-*")]
    assert sum("a new cape" in page for page in statements) == 1


@pytest.mark.parametrize(
    "report", ["statement Ada --of hero-points", "why Ada counters.hero-points", "audit Ada", "recap"]
)
def test_players_see_a_counter_move_but_not_a_secret_reason(counted, report):
    text = counted.text(f"{report} --players")
    assert "28" in text
    assert "sold out" not in text and "found out" not in text


def test_a_fork_under_a_mirror_has_the_experience_that_was_earned(heroes, tmp_path):
    heroes.script("award Ada 70 rescue\nspend Ada 20 bribe")
    forked = Table(tmp_path / "forked.karma")
    heroes(f"fork {forked.path} --set counters.experience.mirrors=true")
    assert forked.show("Ada", "counters.experience") == 70


def test_a_merge_adds_up_counters_and_refills_one_evening_once(here, there):
    for table, amount in ((here, 1), (there, 3)):
        table.script(f"""
            rules set counters.fate.refills=session counters.fate.refill=2
            session start --date 2026-03-07
            award Ada {amount} reason-{amount} --in fate
        """)
    both_ways(here, there)
    assert here.show("Ada", "counters.fate") == 6


def test_an_earlier_evening_that_is_merged_late_takes_nothing_from_the_one_that_is_open(here, there):
    here("rules set karma.lapses=session counters.fate.refills=session counters.fate.refill=2")
    take(there, here)
    here.script("session start --date 2026-03-14\nspend Ada 1 luck --in fate\naward Ada 5 tower")
    there.script("session start --date 2026-03-07\naward Ada 20 docks\nsession end")
    take(here, there)
    here.plays("show Ada => counters.fate=1 karma.earned=105")
