from contextlib import nullcontext

import pytest

from tests.cli.web.hosting.hosted import hosted
from tests.cli.web.hosting.processes import new_database


@pytest.fixture(params=["files", "postgres"])
def host(request, tmp_path):
    with (
        new_database() if request.param == "postgres" else nullcontext() as database,
        hosted(None if database else tmp_path / "data", database=database) as host,
    ):
        yield host
