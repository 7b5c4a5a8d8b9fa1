"""Buttons name characters by their ids, which no answer may repeat."""

import pytest

from cli.application.controls.presses import Press
from cli.application.controls.steps import RefusalStep
from ledger import Campaign
from ledger.command import params
from ledger.names import ID
from ledger.system import system_names
from tests.cli.conversation.talker import Talker


def presses(system, who):
    """Each verb with the id in every field that takes a name, and a likely value in the others that are needed."""
    for verb, command in system.commands.items():
        names = [param for param in params(command) if param.refers in ("who", "any", *system.sorts)]
        needed = {param.name: "1" for param in params(command) if param.required}
        for optional in [None, *(param for param in names if not param.required)]:
            given = [param for param in names if param.required or param is optional]
            ids = {param.name: (who,) if param.refers == "who" or param.many else who for param in given}
            yield Press(verb, {**needed, **ids, "dry_run": True})


@pytest.mark.parametrize("system", system_names())
def test_no_refusal_shows_an_id(table, system):
    table(f"demo --system {system}")
    with Campaign.open(table.path) as campaign:
        view = Talker(campaign).application.view()
        hero, shown = view.player_characters()[0], set()
        # One of each sort, and one who is gone, as after an undo.
        named = {
            (listing.sort, listing.npc, listing.retired): who for who, listing in view.state.roster.items()
        }
        for talker in (Talker(campaign), Talker(campaign, view.name(hero))):
            for who in (hero, *named.values(), "@9999"):
                for press in presses(campaign.system, who):
                    if isinstance(step := talker.send(press), RefusalStep):
                        texts = [step.cause, *(way.text for way in step.ways_out)]
                        shown |= {text for text in texts if ID.search(text)}
    assert shown == set()
