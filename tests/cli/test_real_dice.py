"""Too many real dice, and too few."""

import pytest

from cli.application import Actor, Application, Presence, Request, Stored
from ledger import Campaign


@pytest.mark.parametrize("actor", [Actor.the_judge(), Actor.player("@2", real_dice=True)])
@pytest.mark.parametrize("person", [Presence.TABLE, Presence.READER])
def test_a_spare_face_is_dropped_with_a_note_when_a_person_is_there(heroes, actor, person):
    with Campaign.open(heroes.path) as campaign:
        command = campaign.command("roll", who="Ada", trait="agility")
        request = Request(command, (50, 7), {"key": "once"}, presence=person)
        outcome, again = (Application(campaign, actor).submit(request) for _ in range(2))
    assert isinstance(outcome, Stored)
    assert [die.face for die in outcome.entry.dice] == [50]
    assert outcome.reply.data["warnings"] == ["The spare die was not needed: 7 dropped."]
    assert again.repeated


def test_a_script_is_refused_a_spare_face(heroes):
    assert "7 is left over" in heroes.call("run -", "roll Ada agility -d 50,7").err


def test_dice_that_the_ledger_adds_to_too_few_are_marked(heroes):
    reply = heroes("dice 3d6 -d 4")
    faces = [die["face"] for die in heroes("entry 4")["dice"]]
    assert reply["dice_added"] == faces[1:]
    assert f"the ledger rolled {faces[1]} {faces[2]} (d6" in heroes.text("log --last 1")
    assert "too few" not in heroes.text("dice 3d6") + heroes.text("dice 2d6 -d 1,2")


def test_faces_that_run_together_are_refused_with_advice_to_part_them(table):
    table.script("init G --system gurps\ncharacter add Bo")
    table.plays('roll Bo DX -d 345 => refused "from 1 to 6, with commas between dice"')
