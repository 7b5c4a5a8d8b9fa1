import pytest

from tests.cli.web.conftest import EVENING
from tests.cli.web.hosting.hosted import hosted
from tests.table import Table


@pytest.fixture(scope="session")
def night_watch(tmp_path_factory):
    """The file of a campaign with Ada and Bo, to be copied."""
    table = Table(tmp_path_factory.mktemp("hosting") / "night-watch.karma")
    table.script(EVENING)
    return table.path


@pytest.fixture
def host(tmp_path):
    with hosted(tmp_path / "data") as host:
        yield host


@pytest.fixture
def judge(host):
    return host.judge()


@pytest.fixture
def key(host, judge, night_watch):
    """That of the Judge's campaign."""
    return host.campaign(judge, night_watch)
