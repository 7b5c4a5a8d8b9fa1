"""A player asks, and the Judge decides."""

import pytest

from ledger import Campaign, Refusal
from ledger.story.requests import MOST_WAITING
from tests.table import Table


def test_a_request_changes_nothing_until_it_is_approved(heroes):
    heroes.plays("""
        request Ada "deed Ad rescue --count 2" => entry=4
        entry 4 => command.asked.who.0=@2 command.asked.count=2
        show Ada => karma.earned=0
        requests => requests.0.text="Ada asks for the deed rescue (count 2)"
        approve 4 => events.0.kind=request_approved events.0.who=@2
        show Ada => karma.earned=40
        requests => requests.#=0 answered.0.approved=true
        approve 4 => refused "was approved in entry 5"
        decline 4 => refused "was approved in entry 5"
        approve 2 => refused "not a waiting request"
    """)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("award Bo 9 gift", "for Ada alone"),
        ("award Ada,Bo 9 gift", "for Ada alone"),
        ("award party 9 gift", "for Ada alone"),
        ("award Ada 9 gift --for-session 1", "cannot hold"),
        ("award Ada 9 gift --secret", "cannot hold --secret"),
        ("award Ada 9 gift --by Sam", "cannot hold --by"),
        ("award Ada 9 gift --id x", "cannot hold --id"),
        ("damage Ada 9 -d 50", "cannot hold --dice"),
        ("undo", "cannot be requested"),
        ("status", "cannot be requested"),
        ("export csv", "cannot be requested"),
        ("request Ada undo", "cannot be requested"),
        ("advance Ada agility --to 31", "cannot pay"),
        ("deed Ada knitting", 'no deed called "knitting"'),
    ],
)
def test_only_what_the_rules_list_can_be_asked_and_only_for_that_hero(heroes, line, cause):
    heroes.refused(f'request Ada "{line}"', because=cause)


def test_approval_takes_the_dice_and_a_refusal_leaves_the_request_waiting(heroes):
    heroes.plays("""
        award Ada 1000 windfall
        request Ada "buy Ada power Leaping --rank Gd --price 900 --note 'a lab accident'" => entry=5
        request Bo "damage Bo 99" => entry=6
        spend Ada 500 a-car
        approve 5 => refused "cannot pay" "still waits"
        undo
        approve 5
        show Ada => karma.earned=100
        approve 6 -d 99,4 => rolls.0.die=99
    """)


def test_undo_and_redo_pass_over_a_waiting_request_and_revert_strikes_it(heroes):
    heroes.plays("""
        award Ada 10 first
        request Ada "award Ada 5 more" => entry=5
        undo => events.0.first=4
        request Bo "note hello" => entry=7
        redo => events.0.first=4
        approve 5
        revert 5 => refused "entry 9"
        undo
        requests => requests.#=2
        revert 5
        requests => requests.#=1 requests.0.entry=7
        audit => findings.#=0
    """)


def test_a_request_is_not_tried_again_by_a_revert_an_audit_a_fork_or_a_journal(heroes, tmp_path):
    heroes.plays("""
        session start
        award Ada 500 windfall
        request Ada "advance Ada strength --to 11" => entry=6
        revert 5
        revert 4
        audit => findings.#=0
        verify => ok=true
    """)
    heroes.text(f"fork {tmp_path / 'dear.karma'} --set advance.ability.rate=9000")
    again = Table(tmp_path / "again.karma")
    again.text("run -", heroes.text("export --format journal").replace("award Ada 500", "award Ada 1"))
    for copy in (Table(tmp_path / "dear.karma"), again):
        assert copy("entry 6")["command"] == heroes("entry 6")["command"]
        copy.plays("requests => requests.0.entry=6")


@pytest.mark.parametrize("strike", ["undo", "revert 3"])
def test_a_waiting_request_is_struck_with_its_hero(heroes, strike):
    heroes.plays(f"""
        request Bo "note hello"
        {strike}
        requests => requests.#=0
        verify => ok=true
        {"redo" if strike == "undo" else "undo"}
        requests => requests.0.name=Bo
    """)


def test_an_open_roll_holds_up_the_approval_and_not_the_request(heroes):
    heroes.plays("""
        roll Ada agility --karma ask -d 20
        request Ada "note hello" => entry=5
        decline 5
    """)


def test_a_player_has_a_limit_of_waiting_requests(heroes):
    heroes.script('request Ada "note hello"\n' * MOST_WAITING)
    heroes.plays("""
        request Ada "note again" => refused "20 requests waiting"
        request Bo "note mine"
        decline 4
        request Ada "note again"
    """)


def test_python_asks_with_a_command_and_never_a_line(heroes):
    with Campaign.open(heroes.path) as campaign:
        award = campaign.command("award", who="Ada", amount=5, reason="tidy")
        campaign.execute(campaign.command("request", name="Ada", asked=award))
        with pytest.raises(Refusal, match="must be a command"):
            campaign.command("request", name="Ada", asked="award Ada 5 tidy")
        with pytest.raises(Refusal, match="cannot be requested"):
            campaign.execute(campaign.command("request", name="Ada", asked=campaign.command("undo")))


@pytest.mark.parametrize("system", ["gurps", "storypath"])
def test_every_game_takes_requests(table, system):
    table.plays(f"""
        init Test --system {system}
        character add Ada
        request Ada "award Ada 3 'a good plan'"
        approve 3
        request Ada "spend Ada 2 lessons"
        approve 5
        standings => heroes.0.earned=3 heroes.0.spent=2
    """)
