import pytest

from ledger.system import system_names
from tests.copies.campaigns import AWKWARD_PLAY, played
from tests.table import Table


@pytest.fixture(scope="package", params=system_names())
def generated(request, tmp_path_factory):
    """A campaign that `demo` played. Tests only read it."""
    table = Table(tmp_path_factory.mktemp("generated") / "demo.karma")
    table.text(f"demo --system {request.param} --entries 150 --seed 4")
    return table


@pytest.fixture(scope="package")
def awkward(tmp_path_factory):
    """A campaign of hostile text, renames, strikes and secrets. Tests only read it."""
    return played(tmp_path_factory.mktemp("awkward") / "awkward.karma", AWKWARD_PLAY)


@pytest.fixture
def copy(tmp_path):
    """A place for a second campaign."""
    return Table(tmp_path / "copy.karma")
