"""Aid is another character's turn (H12), and nothing else mends a hero on their own player's word."""

import pytest

from cli.application.controls.conversation import Conversation
from cli.application.controls.presses import Press
from cli.application.controls.steps import RefusalStep
from cli.application.controls.table import waiting
from ledger import Campaign
from tests.cli.conversation.talker import Talker, keys_of


@pytest.fixture
def campaign(heroes):
    with Campaign.open(heroes.path) as opened:
        yield opened


def offered(talker):
    buttons = Conversation(talker.application).buttons
    return {key.label: key for line in waiting(buttons) for key in buttons.keys(line.suggestions)}


def test_a_teammate_aids_in_one_tap_and_the_entry_names_them(heroes, campaign):
    heroes("condition Ada dying")
    bo = Talker(campaign, "Bo")
    assert list(offered(bo)) == ["Aid by Bo"]
    bo.send(offered(bo)["Aid by Bo"].press)
    assert heroes.show("Ada", "status") == "unconscious"
    assert "Ada is no longer dying, thanks to Bo" in heroes.text("log --last 1")


def test_a_dying_player_can_only_ask_for_aid(heroes, campaign):
    heroes("condition Ada dying")
    ada = Talker(campaign, "Ada")
    aid = ada.application.system.commands["aid"]
    for helper, cause in (({}, "Someone else"), ({"helper": "Bo"}, "Ada alone")):
        assert cause in ada.application.write(aid, {"who": "Ada", **helper}).error.summary
    assert offered(ada)["Aid"].asks
    assert [key.asks for key in keys_of(ada.send(Press("aid", {"who": ("Ada",)})))] == [True]
    ada.send(offered(ada)["Aid"].press)
    assert (ada.last.verb, heroes.show("Ada", "status")) == ("request", "dying")
    heroes(f"approve {ada.last.number}")
    assert heroes.show("Ada", "status") == "unconscious"


def test_a_helper_is_someone_else_who_is_conscious(heroes, campaign):
    heroes.script("condition Ada dying\ncondition Bo unconscious")
    heroes.refused("aid Ada --helper Ada", because="their own helper")
    heroes.refused("aid Ada --helper Bo", because="unconscious and cannot act")
    bo = Talker(campaign, "Bo")
    assert not offered(bo)
    assert isinstance(bo.send(Press("aid", {"who": ("Ada",)})), RefusalStep)


def test_a_helper_spends_none_of_the_karma_of_the_dying(heroes, campaign):
    heroes("condition Ada dying")
    assert "for the Judge" in Talker(campaign, "Bo").send(Press("aid", {"who": ("Ada",), "karma": 20})).cause


@pytest.mark.parametrize(("secrecy", "keys"), [("", ["Aid by Bo"]), ("--secret", [])])
def test_a_foe_can_be_aided_by_those_who_know_that_they_are_dying(heroes, campaign, secrecy, keys):
    heroes.script(f"character add Mole --npc --stats Gd,Gd,Gd,Gd,Gd,Gd,Gd\ncondition Mole dying {secrecy}")
    bo = Talker(campaign, "Bo")
    assert list(offered(bo)) == keys
    bo.send(Press("aid", {"who": ("Mole",)}))
    assert heroes.show("Mole", "status") == ("unconscious" if keys else "dying")


def test_a_player_cannot_lower_the_difficulty_of_their_own_recovery(table):
    table.script("""
        init Harbor --system storypath
        character add Ilsa --trait Athletics=2 --trait Dexterity=2
        character add Wolf --npc --trait "Close Combat=2" --trait Might=2
        attack Wolf Ilsa "Close Combat+Might" -d 8,8,8,8
        stunt Wolf knockdown 2
    """)
    with Campaign.open(table.path) as campaign:
        easy = Press("recover", {"name": "Ilsa", "pool": "Athletics+Dexterity", "difficulty": 0})
        assert "Difficulty 2" in Talker(campaign, "Ilsa").send(easy).cause
