"""Safari 15.0, played by a Chromium from which what it lacks is taken away, and browsers that are older still."""

import re

import pytest

from cli.web.pages.markup import assets, render
from tests.cli.web.table.conftest import campaign, expect, served  # noqa: F401
from tests.cli.web.table.touching import Finger, in_view, last
from tests.cli.web.test_home import at_home, folder  # noqa: F401
from tests.cli.web.test_pocket import pocket
from tests.cli.web.test_site import export

LATER_APIS = (
    "AbortSignal.timeout", "AbortSignal.any", "Array.prototype.at", "String.prototype.at",
    "Array.prototype.findLast", "Array.prototype.findLastIndex", "Array.prototype.toSorted",
    "Array.prototype.toReversed", "Object.hasOwn", "Object.groupBy", "Promise.withResolvers",
    "window.structuredClone", "window.BroadcastChannel", "window.requestIdleCallback",
    "Crypto.prototype.randomUUID", "HTMLFormElement.prototype.requestSubmit", "SubmitEvent.prototype.submitter",
    "HTMLDialogElement.prototype.showModal", "HTMLElement.prototype.showPopover", "HTMLElement.prototype.inert",
    "Element.prototype.checkVisibility", "URLSearchParams.prototype.size", "URL.canParse",
)  # fmt: skip
# Misspelled, each is as unknown to Chromium as it is there.
LATER_CSS = re.compile(
    rb":has(?=\()|:focus-visible|:popover-open|(?<=\d)[dsl]vh|@container|container-type|color-mix|@layer|subgrid"
    rb'|(?<=overflow-wrap: )anywhere|accent-color|overscroll-behavior|(?<=" )/ ""'
)


@pytest.fixture
def aged(visit, monkeypatch):
    """Opens an address in Safari 15.0, or with more taken away. Sites and pocket sheets made meanwhile match."""
    render("help")  # The first rendering fixes the edition for the process, and must see the true files.
    for name, text in assets().items():
        if name.endswith((".css", ".js")):
            monkeypatch.setitem(assets(), name, LATER_CSS.sub(rb"\g<0>-later", text))

    def aged(address, *also):
        page = visit("about:blank", reduced_motion="reduce")
        page.add_init_script("".join(f"delete {name};" for name in (*LATER_APIS, *also)))
        page.goto(address)
        return page

    return aged


def test_a_fight_is_played_and_what_is_picked_can_be_seen(aged, served, table, expect):  # noqa: F811
    judge = Finger(page := aged(served.link("Judge")))
    expect(page.locator("#pulse")).to_have_text("Live")
    judge.card("Bo")
    judge.pick("With Karma")
    expect(page.locator("#step input:checked")).to_have_css("opacity", "1")
    judge.unfold()
    judge.touch(page.locator("#step .rare .chip").first)
    judge.unfold()
    marker = "(summary) => getComputedStyle(summary, '::after').content"
    assert "picked" in page.locator("#step .rare > summary").evaluate(marker)
    page.keyboard.press("Escape")
    judge.card("Ada")
    judge.tap("Flight")
    assert last(table)["command"] == {"verb": "roll", "who": ["@2"], "trait": "Flight"}
    judge.card("Ada")
    judge.command("damage Ada 15")
    expect(page.locator("#heroes")).to_contain_text("65/80")


def test_the_dock_leaves_the_screens_top_and_the_pages_foot_in_view(aged, served):  # noqa: F811
    judge = Finger(page := aged(served.link("Judge")))
    judge.card("Ada")
    assert page.locator("#dock").bounding_box()["y"] > 0
    page.keyboard.press("Escape")
    page.evaluate("scrollTo(0, 1e6)")
    assert in_view(page.locator("#seal summary"))
    page.set_viewport_size({"width": 1366, "height": 768})
    main, dock = (page.locator(part).bounding_box() for part in ("#main", "#dock"))
    assert main["x"] + main["width"] <= dock["x"]


def test_no_table_is_cut_off_on_a_phone(aged, served):  # noqa: F811
    page = aged(served.link("Judge"))
    for address in ("sheet?name=Ada", "statement?name=Ada", "standings", "stats", "../help/rules-faserip"):
        page.goto(served.link("Judge") + address)
        assert not page.evaluate(
            "all('html, .scroll').some((box) => box.scrollWidth > box.clientWidth + 1)"
        ), address


def test_a_sites_replay_steps_and_a_pocket_sheet_plans(aged, evening, tmp_path, expect):  # noqa: F811
    export(evening, tmp_path / "site", players=True)
    replay = aged((tmp_path / "site" / "replay.html").as_uri() + "#at=4")
    replay.click("[data-step='1']")
    expect(replay.locator("#moment")).to_contain_text("#5")
    sheet = aged(pocket(evening).as_uri())
    sheet.locator("[data-trait=Reason] input").first.click()
    expect(sheet.locator("#slips-shown")).to_contain_text("advance Ada Reason --to 7")


def test_a_file_dropped_on_the_home_page_is_sent(aged, folder, expect):  # noqa: F811
    with at_home(folder) as home:
        page = aged(str(home.base_url))
        page.evaluate("""() => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["Name: Ada"], "ada.txt"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""")
        expect(page.locator("main")).to_contain_text("ada.txt")


def test_the_scripts_name_nothing_that_safari_15_lacks():
    """For the paths that no test above takes, and for syntax, which cannot be taken away."""
    names = {name.rpartition(".")[2] for name in LATER_APIS} - {"any", "at", "size", "submitter"}
    later = re.compile(rf"\b({'|'.join(names)})\b|AbortSignal|\.at\(|:has\(|\(\?<[=!]|\bstatic \{{")
    for name, text in assets().items():
        if name.endswith(".js"):
            assert not later.search(re.sub(r"// .*|/\*.*", "", text.decode())), name


def test_a_browser_that_is_too_old_is_told_so_and_plays_by_plain_forms(aged, served, table, expect):  # noqa: F811
    page = aged(served.link("Judge"), "Element.prototype.replaceChildren")
    expect(page.get_by_role("alert")).to_contain_text("This browser is too old")
    page.locator("main").get_by_role("button", name="Ada", exact=True).first.click()
    page.locator("#step").get_by_role("button", name="Flight").first.click()
    expect(page.locator("#result .face")).to_be_visible()
    assert last(table)["command"]["trait"] == "Flight"
    assert page.text_content("#pulse") == ""


@pytest.mark.parametrize("script", ["page", "taps", "patch", "actions"])
def test_a_page_that_lost_a_script_on_the_way_says_so_and_is_not_live(visit, served, expect, script):  # noqa: F811
    page = visit("about:blank")
    streams = []
    page.on("request", lambda request: "/events" in request.url and streams.append(request))
    page.route(f"**/{script}.js*", lambda route: route.abort())
    page.goto(served.link("Judge"))
    expect(page.get_by_role("alert")).to_contain_text("Part of this page did not arrive")
    assert (page.text_content("#pulse"), streams) == ("", [])
