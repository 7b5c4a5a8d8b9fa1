import pytest
from hypothesis import HealthCheck, settings

from tests.table import Table

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_folders(tmp_path_factory):
    """No test, nor any process that one starts, writes in the real home folder."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("KARMALEDGER_DATA", "KARMALEDGER_CAMPAIGNS", "XDG_STATE_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, str(home / name.lower()))
        yield


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in (
        "KARMALEDGER_CAMPAIGN",
        "KARMALEDGER_BY",
        "KARMALEDGER_DISCORD_TOKEN",
        "COLUMNS",
        "NO_COLOR",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def table(tmp_path):
    """A place for a campaign, which the test begins with `init`."""
    return Table(tmp_path / "test.karma")


@pytest.fixture
def heroes(table):
    """A FASERIP campaign in which Ada is entry 2 and Bo entry 3."""
    table.script("""
        init Test --seed 1
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm
        character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty"
    """)
    return table
