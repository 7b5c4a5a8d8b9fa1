"""The menu that brings foes back, which every game shares."""

import pytest

from cli.application import Actor, Application, Stored
from cli.common import foes
from ledger import Campaign
from ledger.system import system_names

STATS = '--stats "Ty Ty Ty Ty Ty Ty Ty"'
TIMES = "\N{MULTIPLICATION SIGN}"


def bring_back(table):
    """Presses each button that brings someone back, and returns their labels."""
    with Campaign.open(table.path) as campaign:
        judge = Application(campaign, Actor.the_judge())
        menu = judge.game.controls().table_menu(judge.view(), foes.MENU)
        offered = [
            button.does for group in menu.groups if group.title == "Bring back" for button in group.buttons
        ]
        assert all(isinstance(judge.submit(judge.following(back)), Stored) for back in offered)
    return [back.label for back in offered]


@pytest.mark.parametrize("system", system_names())
def test_only_those_of_a_family_who_are_away_are_brought_back(table, system):
    table(f"init Test --system {system}")
    for name in ("Guard 1", "Guard 2", "Guard 3", "Boss"):
        table(f'character add "{name}" --npc {STATS if system == "faserip" else ""}')
    table.script('character retire "Guard 1,Guard 3"\ncharacter retire Boss')
    assert bring_back(table) == ["Boss", f"Guard {TIMES}2"]
    assert bring_back(table) == []


def test_minions_come_back_unhurt_and_as_many_as_last_time(heroes):
    for count in (4, 2):
        heroes.script(
            f"character add Thug --minion --count {count} {STATS}\ndamage Thug 5\ncharacter retire Thug"
        )
    assert bring_back(heroes) == [f"Thug {TIMES}2"]
    assert heroes.show("Thug 2", "health") == 24
    assert bring_back(heroes) == []
