import pytest

from tests.cli.web.serving import serving
from tests.cli.web.table.touching import CAMPAIGN, Finger


@pytest.fixture
def campaign():
    """The script that sets the table. A module for another game has its own."""
    return CAMPAIGN


@pytest.fixture
def served(table, campaign, tmp_path):
    table.script(campaign)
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
