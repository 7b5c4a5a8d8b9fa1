import pytest

from ledger.system import system_names
from tests.table import Table


@pytest.fixture(scope="package", params=system_names())
def original(request, tmp_path_factory):
    """A short campaign of each system, to be copied."""
    table = Table(tmp_path_factory.mktemp("original") / "demo.karma")
    table.text(f"demo --system {request.param} --entries 60 --seed 2")
    return table
