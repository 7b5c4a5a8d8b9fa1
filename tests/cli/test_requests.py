"""Requests through the application layer."""

from cli.application import Actor, Application, Refused, Request, Stored
from ledger import Campaign
from projections.story.requests import requests

ADA, BO = "@2", "@3"


def test_only_the_judge_and_the_heros_player_see_a_request_or_its_decline(heroes):
    with Campaign.open(heroes.path) as campaign:
        ada, bo, judge = (
            Application(campaign, it) for it in (Actor.player(ADA), Actor.player(BO), Actor.the_judge())
        )
        award = Request(campaign.command("award", who=ADA, amount=5, reason="mumble"))
        assert isinstance(ada.submit(award), Refused)
        assert isinstance(bo.submit(award.asked_by(ADA)), Refused)
        assert isinstance(ada.submit(award.asked_by(ADA)), Stored)
        assert not requests(bo.view()).data["requests"]
        assert requests(ada.view()).data["requests"][0]["entry"] == 4

        ((hero, advice),) = judge.choices(judge.view())
        assert (hero.name, [it.label for it in advice.suggestions]) == ("Ada", ["Approve", "Decline"])
        judge.submit(judge.following(advice.suggestions[1])._replace(remarks={"note": "murmur"}))
        assert requests(ada.view()).data["answered"][0]["note"] == "murmur"
        seen = str([*bo.since(3), requests(bo.view()).data])
    for text in (seen, heroes.text("log --players"), heroes.text("requests --players")):
        assert "mumble" not in text
        assert "murmur" not in text


def test_names_in_a_players_request_are_those_that_players_know(heroes):
    heroes.script("""
        character rename Bo Zebra --secret
        character add B --stats "Ty Ty Ty Ty Ty Ty Ty" --npc --secret
    """)
    with Campaign.open(heroes.path) as campaign:
        bo = Application(campaign, Actor.player(BO))
        answers = {
            name: bo.submit(Request(campaign.command("award", who=name, amount=5, reason="x")).asked_by(BO))
            for name in ("Bo", "B", "Zebra")
        }
        assert [type(it) for it in answers.values()] == [Stored, Stored, Refused]
        assert answers["Zebra"].error.summary == "A request is for Bo alone."
