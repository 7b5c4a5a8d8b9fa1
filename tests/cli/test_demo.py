import json

import pytest

from cli.verbs.games import game_of
from cli.verbs.lines import split
from ledger.system import system_names
from tests.table import karmaledger


@pytest.mark.parametrize("system", system_names())
def test_the_demo_plays_honestly_to_the_length_asked_for(table, system):
    assert table(f"demo --system {system} --entries 400 --seed 3")["entries"] == 400
    assert table("verify")["ok"]
    assert table("audit")["findings"] == []
    assert [row for row in table("pending")["pending"] if row["urgency"] == "draft"] == []


@pytest.mark.parametrize("system", system_names())
def test_every_line_that_the_demo_shows_or_suggests_works(table, system):
    table(f"demo --system {system}")
    demo = game_of(system).demo()
    for line in (*(line for _, line in demo.tour), *demo.next_steps):
        assert table.text(f"{line} --help" if split(line)[0] in ("play", "serve") else line)


def test_the_demo_has_a_fight_a_near_death_a_mastery_a_pool_an_advancement_and_an_undo(table):
    table("demo")
    kinds = {event["kind"] for entry in table("log")["entries"] for event in entry["events"]}
    assert {"dying_stopped", "stunt_mastered", "pool_created", "trait_advanced", "entries_struck"} <= kinds
    assert {"initiative_rolled", "attack_made", "check_fell_due", "fight_ended"} <= kinds


def test_the_demo_has_a_promise_kept_a_thread_left_open_and_a_request_approved(table):
    table("demo")
    assert {"kept", ""} <= {thread["outcome"] for thread in table("threads --all")["threads"]}
    assert table("audit")["approvals"][0]["asked_by"] == "Jo"


def test_running_the_demo_twice_harms_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    karmaledger("demo")
    karmaledger("note", "mine")
    again = json.loads(karmaledger("demo", "--json").out)
    assert (again["played"], [path.name for path in tmp_path.iterdir()]) == (False, ["demo.karma"])
    assert "mine" in karmaledger("log", "--last", "1").out


def test_the_demo_never_touches_another_campaign(heroes):
    heroes.refused("demo", because="never overwritten")
