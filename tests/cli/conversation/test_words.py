"""What a button or a result says, and the choices that spare typing."""

import pytest

from cli.application.controls.conversation import Conversation
from cli.application.controls.presses import Press
from cli.application.controls.table import amending_key
from ledger import Campaign
from ledger.common.amending.amendments import Undo
from ledger.system import system_names
from tests.cli.conversation.talker import Talker, keys_of


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("wait 1 week", "Let time pass: Time passes: 1 week"),
        ("downtime 1 week", "Downtime: Time passes: 1 week"),
        ("session end", "End session: "),
        ("award Ada 5 luck", "Ada gains 5"),
    ],
)
def test_undo_names_the_command_and_not_its_first_event(heroes, line, named):
    heroes.script(f'session start\ninitiative\ncondition Bo unconscious --lasts "4 turns"\n{line}')
    with Campaign.open(heroes.path) as campaign:
        undo = amending_key(Conversation(Talker(campaign).application).buttons, Undo())
    assert undo.detail.partition(" ")[2].startswith(named)
    assert "4 turns" not in heroes.text("undo").partition("\n")[0]


def test_a_player_is_told_what_their_stunt_did_to_a_foe(table):
    table.script("""
        init Harbor --system storypath
        character add Ilsa --trait "Close Combat=2" --trait Might=2
        character add Wolf --npc
        attack Ilsa Wolf "Close Combat+Might" -d 8,8,8,8
    """)
    with Campaign.open(table.path) as campaign:
        told = Talker(campaign, "Ilsa").send(
            Press("stunt", {"name": "Ilsa", "stunt": "knockdown", "number": 2})
        )
    effect = "Knockdown, against Wolf: Prone 2 until it is bought off"
    assert effect in [line.text for line in told.blocks]
    assert effect not in table.text("log --last 1")


@pytest.mark.parametrize("system", system_names())
def test_those_who_are_away_are_brought_back_without_typing(table, system):
    sheet = " --stats Ty,Ty,Ty,Ty,Ty,Ty,Ty" * (system == "faserip")
    joining = "".join(f"character add {name}{sheet}\n" for name in ("Ada", "Bo", "Cy"))
    table.script(f"init Harbor --system {system}\n{joining}session start --absent Ada\ncharacter retire Bo")
    with Campaign.open(table.path) as campaign:
        judge = Talker(campaign)
        away = judge.send(Press("character return", blanks=("who",)))
        assert [key.label for key in keys_of(away)] == ["Ada", "Bo"]
        judge.tap(away, "Bo")
        judge.tap(judge.open("Ada"), "Bring back")
    assert (table.show("Ada", "absent"), table.show("Bo", "retired")) == (False, False)


@pytest.mark.parametrize(
    ("system", "path"), [("faserip", "earned"), ("gurps", "points"), ("storypath", "xp")]
)
@pytest.mark.parametrize("reader", ["", "--players"])
def test_why_has_an_award_that_only_repaid_a_debt(table, system, path, reader):
    sheet = " --stats Ty,Ty,Ty,Ty,Ty,Ty,Ty" * (system == "faserip")
    table.script(f"""
        init Harbor --system {system}
        character add Ada{sheet}
        award Ada 50 rescue
        spend Ada 50 lessons
        correct 3 --amount 20
        award Ada 10 teamwork
    """)
    steps = table(f"why Ada {path} {reader}")["steps"]
    assert [(step["entry"], step["change"]) for step in steps[1:]] == [(3, 50), (4, -50), (5, 0), (6, 0)]
