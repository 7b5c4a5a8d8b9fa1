"""The application layer, with no front end."""

import pytest

from cli.application import (
    Actor,
    Application,
    Asked,
    DieNeeded,
    Forbidden,
    Presence,
    Previewed,
    Refused,
    Request,
    Stale,
    Stored,
)
from ledger import Campaign
from ledger.command import params
from ledger.system import load_system, system_names

ADA, BO = "@2", "@3"


@pytest.fixture
def campaign(heroes):
    with Campaign.open(heroes.path) as opened:
        yield opened


def send(campaign, actor, verb, options=None, **fields):
    return Application(campaign, actor).submit(Request(campaign.command(verb, **fields), **options or {}))


def test_a_request_is_stored_previewed_or_refused(campaign):
    award = {"who": "Ada", "amount": 40, "reason": "the dam"}
    assert isinstance(send(campaign, Actor.the_judge(), "award", {"dry_run": True}, **award), Previewed)
    assert send(campaign, Actor.the_judge(), "award", **award).entry.number == 4
    refused = send(campaign, Actor.the_judge(), "bank", name="Ada", amount=99)
    assert isinstance(refused, Refused) and "40" in refused.error.summary
    assert campaign.history().number == 4


def test_a_player_acts_for_their_own_hero_and_under_their_name(campaign):
    outcome = send(campaign, Actor.player(ADA), "roll", who="ada", trait="agility")
    assert isinstance(outcome, Stored) and outcome.entry.by == "Ada"


@pytest.mark.parametrize(
    ("verb", "options", "fields", "cause"),
    [
        ("roll", {}, {"who": "Bo", "trait": "A"}, "Ada alone"),
        ("roll", {}, {"who": "Ada,Bo", "trait": "A"}, "Ada alone"),
        ("roll", {"dice": (100,)}, {"who": "Ada", "trait": "A"}, "dice entered by hand"),
        ("roll", {"remarks": {"secret": True}}, {"who": "Ada", "trait": "A"}, "secret is for the Judge"),
        ("roll", {"remarks": {"by": "Bo"}}, {"who": "Ada", "trait": "A"}, "by is for the Judge"),
        ("award", {}, {"who": "Ada", "amount": 5, "reason": "x"}, "for the Judge"),
    ],
)
def test_a_player_may_do_nothing_else(campaign, verb, options, fields, cause):
    error = send(campaign, Actor.player(ADA), verb, options, **fields).error
    assert isinstance(error, Forbidden) and cause in error.summary
    assert campaign.history().number == 3


def test_an_onlooker_only_reads(campaign):
    assert "not act" in send(campaign, Actor.onlooker(), "roll", who="Ada", trait="A").error.summary


def test_a_person_is_asked_about_karma_then_for_the_die_then_to_pay_or_pass(heroes, campaign):
    heroes("rules set dice=ask")
    judge = Application(campaign, Actor.the_judge())
    request = Request(campaign.command("roll", who="Ada", trait="A"), presence=Presence.TABLE)
    asked = judge.submit(request)
    assert isinstance(asked, Asked) and "Declare Karma" in asked.question.text
    assert isinstance(judge.submit(request._replace(declined=True)), DieNeeded)
    request = request.changed(asked.question.answers[0])
    assert judge.submit(request).wanted.sides == 100
    assert [it.id for it in judge.submit(request._replace(dice=(50,))).undecided] == [ADA]
    pay = judge.question_for(ADA).answers[0]
    assert (pay.verb, pay.price) == ("pay", 6)
    assert judge.submit(judge.following(pay)).reply.data["rolls"][0]["total"] == 66


def test_a_choice_is_offered_to_the_judge_and_to_its_own_player_alone(heroes, campaign):
    heroes("roll Ada A -k ask -d 50")

    def offered(actor):
        application = Application(campaign, actor)
        return {it.verb for _, advice in application.choices(application.view()) for it in advice.suggestions}

    assert offered(Actor.the_judge()) == offered(Actor.player(ADA)) == {"pay", "pass"}
    assert offered(Actor.player(BO)) == offered(Actor.onlooker()) == set()


def test_a_player_is_advised_only_what_they_can_do(heroes, campaign):
    heroes("condition Ada unconscious")

    def verbs(actor):
        error = send(campaign, actor, "roll", who="Ada", trait="A").error
        return {it.verb for advice in error.advice for it in advice.suggestions}

    assert verbs(Actor.the_judge()) and not verbs(Actor.player(ADA))


def test_news_for_players_leaves_out_secrets(heroes, campaign):
    heroes.script('note "a robot" --secret\nnote "rain"')

    def news(actor):
        return " ".join(line.text for it in Application(campaign, actor).since(3) for line in it.lines)

    assert "robot" in news(Actor.the_judge())
    assert "rain" in news(Actor.onlooker()) and "robot" not in news(Actor.onlooker())


@pytest.mark.parametrize("name", system_names())
def test_what_players_may_give_are_options_of_the_verb(name):
    for command in load_system(name).commands.values():
        options = {param.name for param in params(command) if not param.positional}
        assert set(command.player_options or ()) <= options, command.verb


@pytest.mark.parametrize("actor", [Actor.the_judge(), Actor.player(ADA)], ids=["judge", "player"])
def test_a_button_to_pay_is_refused_once_it_would_pay_for_another_roll(heroes, campaign, actor):
    heroes.script("award Ada 200 patrol\nroll Ada A -k ask -d 82\npass Ada\nroll Ada A -k ask -d 8")
    assert isinstance(send(campaign, actor, "pay", {"seen": 5}, name="Ada", to="red").error, Stale)
    heroes("note rain")
    assert isinstance(send(campaign, actor, "pay", {"seen": 7}, name="Ada", to="red"), Stored)


def test_a_button_to_undo_is_refused_once_it_would_strike_another_entry(heroes, campaign):
    heroes.script("award Ada 5 slip\nroll Bo A")
    assert isinstance(send(campaign, Actor.the_judge(), "undo", {"seen": 4}).error, Stale)
    assert isinstance(send(campaign, Actor.the_judge(), "undo", {"seen": 5}), Stored)


def test_a_button_pressed_twice_gets_its_first_answer_and_is_not_stale(heroes, campaign):
    heroes("award Ada 5 slip")
    options = {"seen": 4, "remarks": {"key": "tap"}}
    assert [send(campaign, Actor.the_judge(), "undo", options).repeated for _ in range(2)] == [False, True]


def test_a_players_preview_of_a_check_against_a_secret_blow_shows_what_the_result_does(campaign, heroes):
    heroes("damage Ada 5 --stun --defer --secret")
    options = {"dice": (99,), "presence": Presence.TABLE}
    player = Actor.player(ADA, real_dice=True)
    preview = send(campaign, player, "resist", options | {"dry_run": True}, name="Ada").reply.data
    result = send(campaign, player, "resist", options, name="Ada").reply.data
    assert campaign.history().entry(5).whisper == (ADA,) and result["rolls"]
    assert (preview["events"], preview["rolls"]) == (result["events"], result["rolls"])
