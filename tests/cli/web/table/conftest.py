import pytest

from tests.cli.web.serving import serving
from tests.cli.web.table.touching import CAMPAIGN, Finger


@pytest.fixture
def served(table, tmp_path):
    table.script(CAMPAIGN)
    with serving(table.path, tmp_path / "links.json") as served:
        yield served


@pytest.fixture
def finger(served, visit):
    """Opens the table under a link, on a phone unless a size is given."""

    def finger(label="Judge", size=None, **options):
        page = visit(served.link(label), reduced_motion="reduce", **options)
        if size:
            page.set_viewport_size({"width": size[0], "height": size[1]})
        return Finger(page)

    return finger


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect
