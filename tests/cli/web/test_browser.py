import re

import pytest

from tests.cli.web.test_site import export


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


def test_the_timeline_is_dragged_played_and_addressed(shared, visit, expect):
    page = visit(shared.link("Players") + "replay")
    page.locator("#at").fill("7")
    expect(page.locator("#party")).to_contain_text("500")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#party")).to_contain_text("530")
    expect(page).to_have_url(re.compile(r"replay\?at=8$"))
    page.locator("#at").fill("11")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#moment")).to_contain_text("#13")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_site_replays_from_disk(evening, tmp_path, visit, expect):
    export(evening, tmp_path / "site", players=True)
    page = visit((tmp_path / "site" / "replay.html").as_uri() + "#at=7&name=%402")
    expect(page.locator("#sheet")).to_contain_text("500")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#sheet")).to_contain_text("530")
    for at in (2, 8):  # Into another part, and back.
        page.locator("#at").fill(str(at))
        expect(page.locator("#moment")).to_contain_text(f"#{at}")
    page.locator("#moment").get_by_role("link", name="#8").click()
    expect(page.locator(":target")).to_contain_text("saved the ferry")


def test_no_page_is_wider_than_a_phone_and_print_leaves_out_the_forms(shared, visit, expect):
    page = visit(shared.link("Judge"))
    for address in ("", "log", "replay", "pools", "audit", "stats", "rules", "invite", "sheet?name=Ada"):
        page.goto(shared.link("Judge") + address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
    page.emulate_media(media="print")
    expect(page.locator(".dock")).to_be_hidden()
    expect(page.locator(".chart")).to_be_visible()
