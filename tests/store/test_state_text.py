import pytest

from cli.verbs.games import game_of
from ledger import Campaign
from ledger.log.snapshots import unpack
from ledger.system import system_names
from projections import View
from tests.store.states import serialized


@pytest.mark.parametrize("system", system_names())
def test_every_state_of_a_story_is_read_back_as_it_was_written(table, system):
    table.script(f"init Demo --system {system}\n{game_of(system).demo().story}")
    with Campaign.open(table.path) as campaign:
        state_type = campaign.system.state_type
        for step in View.of(campaign).replay():
            assert unpack(state_type, serialized(step.view.state)) == step.view.state
        with pytest.raises(ValueError, match="clock"):
            unpack(state_type, b'{"clock": "noon"}')
