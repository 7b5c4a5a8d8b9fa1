"""The page is never falsely "Live". The browser's clock is moved on, so that no test waits for a deadline."""

import pytest

from cli.web.server import feed
from tests.cli.web.proxy import proxy_for
from tests.cli.web.serving import serving

DEADLINE_MS = 20_000


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture(autouse=True)
def quick_beats(monkeypatch):
    monkeypatch.setattr(feed, "BEAT_SECONDS", 0.2)


@pytest.fixture
def watch(visit, expect):
    def watch(address):
        page = visit("about:blank")
        page.clock.install()
        page.goto(address)
        expect(page.locator("#pulse")).to_have_text("Live")
        return page

    return watch


@pytest.fixture
def proxy(served):
    with proxy_for(served) as proxy:
        yield proxy


def says_so_in_time(page):
    page.clock.fast_forward(DEADLINE_MS)
    return page.locator("#pulse").inner_text().lower() != "live" and "Not live" in page.inner_text("#news")


def catches_up(page, expect, text):
    page.clock.fast_forward(DEADLINE_MS)
    expect(page.locator("main")).to_contain_text(text)
    expect(page.locator("#pulse")).to_have_text("Live")
    expect(page.locator("#news")).not_to_contain_text("Not live")


@pytest.mark.parametrize("fault", ["drop", "502", "stall"])
def test_a_broken_stream_is_admitted_and_mended(served, evening, proxy, watch, expect, fault):
    page = watch(proxy.link(served.link("Players")))
    proxy.faults["stream"] = fault
    if fault != "stall":
        proxy.cut()
    evening('award Bo 9 "while away"')
    assert says_so_in_time(page)
    proxy.faults.clear()
    catches_up(page, expect, "while away")


@pytest.mark.parametrize("fault", ["drop", "502", "stall"])
def test_an_entry_whose_refresh_is_lost_is_still_shown(served, evening, proxy, watch, expect, fault):
    page = watch(proxy.link(served.link("Players")))
    proxy.faults["page"] = fault
    evening('award Bo 9 "heard but not seen"')
    expect(page.locator("#pulse")).to_have_text("Catching up")
    assert "page" in proxy.befallen
    proxy.faults.clear()
    catches_up(page, expect, "heard but not seen")


def test_a_page_catches_up_after_the_server_restarts(evening, tmp_path, watch, expect):
    links = tmp_path / "links.json"
    first = serving(evening.path, links)
    served = first.__enter__()
    with proxy_for(served) as proxy:
        page = watch(proxy.link(served.link("Players")))
        first.__exit__(None, None, None)
        evening('award Bo 9 "between servers"')
        assert says_so_in_time(page)
        with serving(evening.path, links) as second:
            proxy.port = int(second.web.origin.rpartition(":")[2])
            catches_up(page, expect, "between servers")


def test_a_device_that_wakes_does_not_trust_its_old_connection(served, evening, proxy, watch, expect):
    page = watch(proxy.link(served.link("Players")))
    proxy.faults["stream"] = "stall"
    evening('award Bo 9 "while asleep"')
    page.clock.fast_forward("01:00:00")
    assert page.locator("#pulse").inner_text().lower() == "reconnecting"
    proxy.faults.clear()
    catches_up(page, expect, "while asleep")


def test_a_campaign_that_cannot_be_read_is_not_live(served, evening, watch, expect):
    page = watch(served.link("Players"))
    away = evening.path.rename(evening.path.with_suffix(".away"))
    expect(page.locator("#pulse")).to_have_text("Not live")
    away.rename(evening.path)
    expect(page.locator("#pulse")).to_have_text("Live")


def test_a_page_that_does_not_follow_says_that_it_is_out_of_date(served, evening, watch, expect):
    page = watch(served.link("Players") + "audit")
    evening("roll Bo Agility --dice 50")
    expect(page.locator("#pulse")).to_have_text("Out of date")
    page.get_by_role("link", name="Update this page").click()
    expect(page.locator("#pulse")).to_have_text("Live")


def card(name, health, foes):
    options = "".join(f"<option>{foe}</option>" for foe in foes)
    return f"""<article><h2>{name}</h2><dl><dd>{health}</dd></dl>
        <details id="more-{name}"><summary>More</summary>{health}</details>
        <dialog id="ask-{name}">{health}</dialog><div popover="manual" id="menu-{name}">{health}</div>
        <form><input type="hidden" name="who" value="{name}"><input name="amount"><textarea></textarea>
        <input type="checkbox" name="secret"><select>{options}</select></form></article>"""


def test_an_update_leaves_alone_what_the_reader_is_doing(served, watch, expect):
    page = watch(served.link("Players"))

    def update(cards, dock):
        body = (
            f'<body data-head="13">{page.evaluate("news.outerHTML")}'
            f'<div id="test" data-live>{cards}<div id="dock">{dock}</div></div>'
        )
        page.route(page.url, lambda route: route.fulfill(body=body, content_type="text/html"), times=1)
        page.evaluate("""new Promise((done) => {
            document.addEventListener("refreshed", () => done(), { once: true });
            document.dispatchEvent(new Event("sent"));
        })""")

    page.evaluate("""document.querySelector("main").innerHTML = '<div id="test" data-live></div>'""")
    update(card("Ada", 80, ["Mole", "Thug"]) + card("Bo", 24, ["Mole", "Thug"]), "mine")
    bo = page.locator("article", has_text="Bo")
    bo.locator("summary").click()
    bo.locator("[type=checkbox]").check()
    bo.locator("textarea").fill("a note")
    bo.locator("select").select_option("Thug")
    page.evaluate(
        "document.getElementById('ask-Bo').show(); document.getElementById('menu-Bo').showPopover()"
    )
    bo.locator("[name=amount]").press_sequentially("12")

    foes = ["Boss", "Mole", "Thug"]
    update(card("Cy", 50, foes) + card("Bo", 19, foes) + card("Ada", 80, foes), "the server's")
    page.keyboard.type("3")
    expect(page.locator("#test h2")).to_have_text(["Cy", "Bo", "Ada"])
    bo = page.locator("#test article").nth(1)
    expect(bo.locator("[name=amount]")).to_have_value("123")
    expect(bo.locator("textarea")).to_have_value("a note")
    expect(bo.locator("[type=checkbox]")).to_be_checked()
    expect(bo.locator("select")).to_have_value("Thug")
    expect(page.locator("#test select").last).to_have_value("Mole")
    expect(bo.locator("details[open], dialog[open], :popover-open")).to_contain_text(["19"] * 3)
    expect(page.locator("#test #dock")).to_have_text("mine")

    update(card("Bo", 19, ["Boss", "Mole"]), "")
    expect(page.locator("#test select")).to_have_value("")


def test_a_send_that_hangs_frees_the_form_and_is_stored_once(served, evening, proxy, watch, expect):
    page = watch(proxy.link(served.link("Judge")))
    page.set_viewport_size({"width": 1366, "height": 768})
    proxy.faults["send"] = "stall"
    page.get_by_label("Any command").fill("award Bo 9 patience")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("patience")
    page.clock.fast_forward(DEADLINE_MS)
    proxy.faults.clear()
    page.get_by_role("button", name="Send it again").click()
    expect(page.locator("#result")).to_contain_text("patience")
    assert evening("status")["entries"] == 14


def test_a_replaced_link_is_confirmed_and_its_page_says_what_to_do(served, visit, watch, expect):
    old = served.link("Bo")
    bo, judge = watch(old), visit(served.link("Judge") + "invite")
    expect(bo.locator("#dock")).to_be_attached()
    card = judge.locator(".links section", has=judge.get_by_role("heading", name="Bo", exact=True))
    card.get_by_text("Link and QR code").click()
    card.get_by_text("Replace this link").click()
    card.get_by_role("button", name="Replace it").click()
    expect(card.get_by_role("status")).to_contain_text("Replaced")
    expect(judge.locator(".links details[open] code")).to_have_text([served.link("Bo")])
    assert served.link("Bo") != old
    expect(bo.get_by_role("heading", level=1)).to_have_text("This link does not work")
    expect(bo.locator("main")).to_contain_text("Ask the Judge")
    expect(bo.locator("form, button")).to_have_count(0)


def test_the_judge_who_replaces_their_own_link_stays_on_the_page(served, watch, expect):
    judge = watch(served.link("Judge") + "invite")
    card = judge.locator(".links section", has=judge.get_by_role("heading", name="Judge"))
    card.get_by_text("Link and QR code").click()
    card.get_by_text("Replace this link").click()
    card.get_by_role("button", name="Replace it").click()
    expect(card.get_by_role("status")).to_contain_text("Replaced")
    assert judge.url.startswith(served.link("Judge"))


def test_a_retired_heros_page_loses_its_controls_and_says_what_to_do(served, evening, watch, expect):
    bo = watch(served.link("Bo"))
    expect(bo.locator("#dock")).to_be_attached()
    evening("character retire Bo")
    expect(bo.locator("#out-of-play")).to_contain_text("ask the Judge")
    expect(bo.locator("#dock, form[action=act]")).to_have_count(0)
