import os
import shutil

import pytest

from tests.cli.web.serving import serving
from tests.table import Table

# Whatever players must never read holds the word "zebra".
EVENING = """
    init "Night Watch" --seed 918273645
    character add Ada --player Sam --stats "Ex Rm Gd Ex Ty Gd Ex" --power Flight=Rm --earned 500
    character add Bo --stats "Ty Ty Ty Ty Ty Ty Ty" --earned 40
    character add Mole --npc --stats "Gd Gd Gd Gd Gd Gd Gd" --power Zebra-Form=Am
    session start "The Docks"
    stunt add Ada Loop --power Flight --successes 3
    pool create Crew Ada,Bo
    award Ada 30 "saved the ferry"
    award Ada 7 "zebra bargain" --secret
    note "the mayor is a zebra" --secret
    mark "zebra appears" --secret
    bank Ada 60
    roll Ada Agility --dice 77
"""
SECRETS = ("zebra", "918273645")
QUIET = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")
# A service worker does not heed Playwright's own option, and Caddy's certificates on loopback are its own.
ON_LOOPBACK = "--ignore-certificate-errors"


def keeps_secrets(text):
    return not any(secret in text.lower() for secret in SECRETS)


@pytest.fixture
def evening(table):
    table.script(EVENING)
    return table


@pytest.fixture
def served(evening, tmp_path):
    with serving(evening.path, tmp_path / "links.json") as served:
        yield served


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One server for the tests that store nothing."""
    table = Table(tmp_path_factory.mktemp("web") / "shared.karma")
    table.script(EVENING)
    with serving(table.path, table.path.with_name("links.json")) as served:
        served.table = table
        yield served


@pytest.fixture(scope="module")
def browser():
    missing = pytest.fail if os.environ.get("CI") else pytest.skip
    # The headless shell opens a page much sooner, since it draws no window of its own.
    found = map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))
    if not (chromium := next(filter(None, found), None)):
        missing("chromium is not on PATH")
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        missing("playwright is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=(*QUIET, ON_LOOPBACK))


@pytest.fixture
def visit(browser):
    """Opens a page at phone width. A script error or a breach of the content policy fails the test."""
    pages, faults = [], []

    def visit(address, **options):
        page = browser.new_page(viewport={"width": 360, "height": 740}, **options)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda it: "Content Security Policy" in it.text and faults.append(it.text))
        page.goto(address)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults
