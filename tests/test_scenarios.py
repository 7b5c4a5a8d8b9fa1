from pathlib import Path

import pytest

SCENARIOS = sorted(Path(__file__).with_name("scenarios").glob("*.scenario"))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenario_holds(table, scenario):
    table.plays(scenario.read_text(encoding="utf-8"))
    assert table("verify")["ok"]
