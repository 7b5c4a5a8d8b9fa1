"""What the Judge is offered and told when a drafted award is recorded. The cast is that of `test_drafts`."""

import pytest

from cli.application import Actor, Application
from cli.faserip.controls.rewards import victories
from ledger import Campaign
from tests.ledger.faserip.fights.test_drafts import button, drafts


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
