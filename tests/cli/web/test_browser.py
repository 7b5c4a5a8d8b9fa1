import re
import time

import pytest

from tests.cli.web.table.touching import READING_SECONDS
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


def test_a_sites_replay_jumps_between_sessions_and_says_who_has_not_joined(evening, tmp_path, visit, expect):
    evening.script("session end\nsession start")
    export(evening, tmp_path / "site", players=True)
    page = visit((tmp_path / "site" / "replay.html").as_uri() + "#at=2&name=%403")
    expect(page.locator("#sheet")).to_contain_text("has not joined")
    for button, entry in (("Later", "5"), ("Later", "15"), ("Earlier", "5")):
        page.get_by_role("button", name=f"{button} session").click()
        expect(page.locator("#point")).to_have_text(entry)


def test_offline_the_replays_counter_stays_with_its_sheets(shared, visit, expect):
    page = visit(shared.link("Players") + "replay?at=7")
    page.context.set_offline(True)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#stalled")).to_contain_text("still entry 7")
    assert (page.inner_text("#point"), page.input_value("#at")) == ("7", "7")
    page.context.set_offline(False)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#party")).to_contain_text("530")
    assert page.inner_text("#point") == "8" and page.is_hidden("#stalled")


@pytest.mark.parametrize(
    "address",
    ["", "log", "sheet?name=Bo", "why?name=Bo&path=karma.earned", "session?number=1", "replay?at=14"],
)
def test_an_older_entry_is_struck_or_corrected_in_two_taps(served, evening, visit, expect, address):
    evening.script("award Bo 500 slip\nnote later")
    page = visit(served.link("Judge") + address, has_touch=True)

    def mend(button, digits=""):
        """Digits are free, so they are not counted."""
        taps = [page.locator("main").get_by_role("link", name="#14", exact=True).first]
        taps.append(page.locator("#mend").get_by_role("button", name=button, exact=True))
        taps[0].tap()
        expect(page.locator("html.scripted #mend")).to_be_visible()
        page.wait_for_load_state()
        time.sleep(READING_SECONDS)  # The button may be just where the link was.
        for digit in digits:
            page.locator(f'#mend [data-digit="{digit}"]').tap()
        taps[1].tap()
        expect(page.locator("#result")).to_contain_text("#14")
        return len(taps), evening.show("Bo", "karma.earned")

    assert mend("Correct", "50") == (2, 90)
    evening("undo")
    page.goto(served.link("Judge") + address)
    assert mend("Strike") == (2, 40)


def test_a_request_is_approved_and_a_promise_kept_from_their_pages(served, evening, visit, expect):
    evening.script('request Bo "award Bo 3 bravery"\nthread open "Mend the roof" --promise Bo')
    for address, button, after in (("requests", "Approve", "No request"), ("threads", "Kept", "No thread")):
        page = visit(served.link("Judge") + address)
        page.locator("main").get_by_role("button", name=button).click()
        expect(page.locator("main")).to_contain_text(after)
    assert evening.show("Bo", "karma.earned") == 48


def test_copy_puts_the_recap_on_the_clipboard(shared, visit, expect):
    page = visit(
        shared.link("Players") + "session?number=1", permissions=["clipboard-read", "clipboard-write"]
    )
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert "\nWhat happened\n" in page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("button", name="Copy for Discord").click()
    expect(page.locator('[data-copy-from="message-1"]')).to_have_text("Copied")
    assert "\n**What happened**\n" in page.evaluate("navigator.clipboard.readText()")


def test_on_a_phone_the_tabs_are_under_the_thumb_and_more_opens_by_keyboard(shared, visit, expect):
    page = visit(shared.link("Players"))
    boxes = [it.bounding_box() for it in page.locator(".tabs > *").all()]
    assert len(boxes) == 5 and all(it["y"] > 660 and min(it["width"], it["height"]) >= 44 for it in boxes)
    page.locator("#more-pages summary").press("Enter")
    expect(page.get_by_role("link", name="Audit")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Audit")).to_be_hidden()


def test_print_leaves_out_the_controls(shared, visit, expect):
    page = visit(shared.link("Judge") + "sheet?name=Ada")
    page.emulate_media(media="print")
    expect(page.locator(".dock")).to_be_hidden()
    expect(page.locator(".chart")).to_be_visible()
