"""What the Judge is offered and told when a drafted award is recorded. The cast is that of `test_drafts`."""

import re

import pytest

from cli.application import Actor, Application
from cli.faserip.controls.rewards import victories
from ledger import Campaign
from tests.ledger.faserip.fights.test_drafts import button, drafts, gained, is_quiet


@pytest.mark.parametrize(
    ("lines", "foe", "secret"),
    [
        ("character add Wraith --like Thug1 --minion --secret;damage Wraith 60 --secret", "Wraith", True),
        ("character add Wraith --like Thug1 --minion --secret", "Wraith", True),
        ("condition Gaff unconscious --secret", "Gaff", True),
        ("initiative Gaff -d 5,5;condition Gaff unconscious --secret", "Gaff", True),
        ("initiative Gaff -d 5,5;condition Gaff unconscious --secret;fight end", "Gaff", True),
        ("initiative Gaff -d 5,5;condition Gaff unconscious", "Gaff", False),
        ("initiative Gaff -d 5,5;condition Gaff unconscious;fight end", "Gaff", False),
        ("damage Thug1 50 --secret;condition Gaff unconscious", "Gaff", False),
        ("damage Thug 50", "Thug", False),
    ],
)
def test_every_button_for_a_victory_is_as_secret_as_the_foe_and_the_fall(pier, lines, foe, secret):
    pier.script(lines.replace(";", "\n"))
    with Campaign.open(pier.path) as campaign:
        menu = victories(Application(campaign, Actor.the_judge()).view(), {})
    ways = [offer.does for offer in menu.groups[0].buttons if offer.does.label.startswith(foe)]
    ways += [button(pier)] if drafts(pier) else []
    assert {way.fields.get("secret", False) for way in ways} == {secret}


@pytest.mark.parametrize(
    ("lines", "again", "paid", "total"),
    [
        (
            "damage Thug 50;victory Ada Thug",
            "victory party Thug",
            "Ada has already had that victory over Thug 1",
            (90, 90),
        ),
        (
            "damage Thug 50;victory party Thug2",
            "victory party Thug",
            "Ada has already had that victory over Thug 2",
            (90, 90),
        ),
        (
            "begin;down Gaff;victory Bo Gaff;fight end",
            "victory party Gaff",
            "Bo has already had that victory over Gaff",
            (75, 75),
        ),
        (
            "begin;down Gaff;session end;victory Bo Gaff",
            "victory party Gaff",
            "Bo has already had that victory over Gaff",
            (75, 75),
        ),
        ("begin;down party;fight end;defeat Bo", "defeat party", "Bo has already had that defeat", (-25, 0)),
    ],
)
def test_a_typed_award_repeats_no_part_of_a_draft_and_offers_the_rest(pier, lines, again, paid, total):
    lines = re.sub(r"down (\w+)", r"condition \1 unconscious", lines).replace(
        "begin", "initiative Gaff -d 5,5"
    )
    pier.script(lines.replace(";", "\n"))
    refusal = pier.refused(again, because=f"{paid} recorded")
    pier(" ".join([again.split()[0], *re.findall(r'give \w+ as ("[^"]+"|[\w,]+)', refusal)]))
    assert (gained(pier), drafts(pier), is_quiet(pier)) == (total, [], True)


def test_a_hero_who_was_never_in_the_draft_may_share_the_victory(pier):
    pier.script("session end\nsession start --absent Bo\ncondition Gaff unconscious\nvictory Ada,Bo Gaff")
    assert (gained(pier), drafts(pier)) == ((75, 75), [])


def test_what_no_longer_waits_is_named(pier):
    pier.script("initiative Gaff -d 5,5\ncondition Gaff,Bo unconscious\nfight end\ndismiss 9")
    pier.refused("victory party Gaff --draft 9", because="Gaff: that victory is no longer waiting")
    pier.refused("defeat Bo --draft 9", because="Bo: that defeat is no longer waiting")
    pier.refused("dismiss 9", because="Gaff and Bo: that draft is no longer waiting")


@pytest.mark.parametrize("later", ["", "session end", "session end\nsession start"])
def test_the_reply_to_a_late_award_names_its_session(pier, later):
    pier.script(f"condition Gaff unconscious\n{later}")
    assert ("filed under session 1" in pier.text("victory party Gaff")) == bool(later)
