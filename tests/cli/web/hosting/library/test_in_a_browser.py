from tests.cli.web.hosting.hosted import hosted
from tests.cli.web.hosting.library.visiting import backups_of, post, record, replace


def test_on_a_phone_a_judge_moves_a_campaign_in_and_out(visit, night_watch, tmp_path):
    with hosted(tmp_path / "data", "http://127.0.0.1:{port}/karma") as host:
        page = visit(f"{host.url}join/{host.hosting.invitations.for_owner(again=True)}")
        page.get_by_role("button").click()
        page.set_input_files("#files", night_watch)
        page.get_by_role("button", name="Import").click()
        page.wait_for_url("**-judge/")
        page.goto(f"{host.url}home/")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.get_by_role("link", name="download or delete").click()
        with page.expect_download() as saved:
            page.get_by_role("link", name="Download", exact=True).click()
        assert saved.value.suggested_filename.startswith("night-watch-")
        page.get_by_label("Type the word").fill("delete")
        page.get_by_role("button", name="Delete it for good").click()
        assert "Night Watch is deleted" in page.get_by_role("status").inner_text()


def accepted(visit, invitation):
    page = visit(invitation)
    page.get_by_role("button").click()
    page.wait_for_selector("body[data-head]")
    return page


def test_a_players_open_page_follows_a_replace_and_its_undoing_and_tells_of_put_away(
    visit, night_watch, tmp_path
):
    from playwright.sync_api import expect

    with hosted(tmp_path / "data", "http://127.0.0.1:{port}/karma") as host:
        key = host.campaign(owner := host.owner, night_watch)
        post(owner, "back-up", file=key)
        record(owner, key, "award Ada 5 the-late-award")
        phone = accepted(visit, host.invitation(key, "Ada"))
        phone.evaluate("navigator.serviceWorker.ready.then(() => {})")
        phone.goto(log := host.at(key, "Ada", "log"))
        replace(owner, file=key, backup=backups_of(owner, key)[0])
        phone.wait_for_url(lambda url: key not in url and url.endswith("/log"))
        expect(phone.locator("main")).to_contain_text("saved the ferry")

        page = visit(f"{host.url}join/{host.hosting.invitations.for_owner(again=True)}")
        page.get_by_role("button").click()
        page.get_by_text("Put away (1)").click()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.get_by_role("link", name="Bring back, with the players").click()
        page.get_by_role("button", name="Replace it").click()
        phone.wait_for_url(log)
        expect(phone.locator("main")).to_contain_text("the-late-award")
        post(owner, "put-away", file=key)
        expect(phone.locator("main")).to_contain_text("The Judge has put it away", timeout=20_000)


def test_the_home_page_keeps_up_while_it_is_seen_and_says_when_it_cannot(visit, night_watch, tmp_path):
    from playwright.sync_api import expect

    with hosted(tmp_path / "data", "http://127.0.0.1:{port}/karma") as host:
        key, asked = host.campaign(host.owner, night_watch), []
        page = visit(f"{host.url}join/{host.hosting.invitations.for_owner(again=True)}")
        page.clock.install()
        page.get_by_role("button").click()
        (name := page.get_by_label("The campaign's name")).fill("Half typ")
        page.wait_for_load_state()
        page.on("request", lambda request: request.url.endswith("?again") and asked.append(request))

        def show(shown):
            page.evaluate(
                """(value) => {
                    Object.defineProperty(document, "hidden", { value, configurable: true });
                    document.dispatchEvent(new Event("visibilitychange"));
                }""",
                not shown,
            )

        record(host.owner, key, 'request Ada "award Ada 5 fed-the-cat"')
        page.clock.fast_forward(30_000)
        expect(page.locator("main")).to_contain_text("fed-the-cat")
        show(False)
        asked.clear()
        record(host.owner, key, 'request Bo "award Bo 5 walked-the-dog"')
        page.clock.fast_forward(600_000)
        assert "walked-the-dog" not in page.inner_text("main") and not asked
        show(True)
        expect(page.locator("main")).to_contain_text("walked-the-dog")

        page.context.set_offline(True)
        show(True)
        expect(page.get_by_role("status")).to_contain_text("may be out of date")
        page.context.set_offline(False)
        expect(page.get_by_role("status")).to_have_count(0)
        expect(name).to_have_value("Half typ")
        expect(name).to_be_focused()
