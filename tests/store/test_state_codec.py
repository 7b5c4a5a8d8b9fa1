import pytest
from pydantic import TypeAdapter

from cli.verbs.games import game_of
from ledger import Campaign
from ledger.model.state_codec import codec_for
from ledger.system import system_names
from projections import View


@pytest.mark.parametrize("system", system_names())
def test_every_state_of_a_story_is_written_and_read_as_pydantic_would(table, system):
    table.script(f"init Demo --system {system}\n{game_of(system).demo().story}")
    with Campaign.open(table.path) as campaign:
        codec, adapter = codec_for(campaign.system.state_type), TypeAdapter(campaign.system.state_type)
        for step in View.of(campaign).replay():
            text = codec.dump_json(step.view.state)
            assert text == adapter.dump_json(step.view.state)
            assert codec.validate_json(text) == adapter.validate_json(text) == step.view.state
        assert codec.validate_json(b"{}") == campaign.system.state_type()
        with pytest.raises(ValueError, match="clock"):
            codec.validate_json(b'{"clock": "noon"}')
