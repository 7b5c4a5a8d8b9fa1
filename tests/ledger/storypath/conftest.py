import pytest

from tests.ledger.storypath.band import BAND, Band


@pytest.fixture
def band(tmp_path):
    table = Band(tmp_path / "test.karma")
    table.script(BAND)
    return table
