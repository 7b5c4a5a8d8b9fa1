"""The manual's page for a new server, followed to the end in real browsers, over HTTPS through the real Caddy."""

import re
import subprocess

import pytest

from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.hosting.debian import START, Debian, once_it_answers, program
from tests.cli.web.hosting.hosted import invitation_in
from tests.cli.web.table.touching import Finger

expect = pytest.importorskip("playwright.sync_api").expect


class Group:
    """It notes every invitation and cookie, none of which a log may hold."""

    def __init__(self, debian, visit):
        self.debian, self.visit, self.tokens = debian, visit, []
        self.service = debian.start_service()
        self.caddy = debian.start_caddy()
        self.owner = self.accept(invitation_in(debian.run(START)))

    def accept(self, link):
        page = self.visit(link, reduced_motion="reduce")
        press(page, "Accept the invitation")
        (cookie,) = page.context.cookies()
        assert cookie["httpOnly"] and cookie["secure"] and cookie["sameSite"] == "Lax"
        self.tokens += [link.rpartition("/")[2], cookie["value"]]
        return page

    def judge(self, name):
        self.owner.goto(f"{self.debian.url}home/devices")
        self.owner.get_by_label("Who it is for").fill(name)
        press(self.owner, "Make an invitation")
        return self.accept(invitation_in(self.owner.inner_text("#invitation")))

    def player(self, judge, hero):
        judge.get_by_text("More", exact=True).click()
        judge.get_by_role("link", name="Invite", exact=True).click()
        press(judge, f"Make an invitation : {hero}")
        return self.accept(invitation_in(judge.inner_text("#invitation")))


def press(page, name):
    with page.expect_navigation():
        Finger(page).tap(name, "body")


def upload(judge, path):
    judge.locator("#files").set_input_files(path)
    press(judge, "Import")
    if judge.url.partition("?")[0].endswith("/home/"):
        judge.get_by_role("link", name="Night Watch").click()
    expect(judge.locator("#pulse")).to_have_text("Live")


def kept(page):
    return page.evaluate(
        """async () => (await Promise.all((await caches.keys()).map(async (name) => {
            const cache = await caches.open(name);
            return Promise.all((await cache.keys()).map(async (it) => [it.url, await (await cache.match(it)).text()]));
        }))).flat()"""
    )


def once_kept(page, address, words=""):
    for _ in range(300):
        if any(url.endswith(address) and words in text for url, text in kept(page)):
            return
        page.wait_for_timeout(100)
    pytest.fail(f"No copy of {address} holds {words!r}")


@pytest.fixture(params=["", "/karma"])
def group(request, tmp_path, visit):
    with Debian(tmp_path, request.param) as debian:
        group = Group(debian, visit)
        yield group
        assert not [token for token in group.tokens if token in debian.journal()]


def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    checked = subprocess.run(
        [program("systemd-analyze"), "verify", Debian(tmp_path).unit], capture_output=True, text=True
    )
    assert checked.returncode == 0 and "karmaledger" not in checked.stdout + checked.stderr


def test_an_owner_two_judges_and_their_players_each_have_only_their_own(group, night_watch):
    jo, lee = group.judge("Jo"), group.judge("Lee")
    upload(jo, night_watch)
    press(lee, "Try the FASERIP demo")
    jos, lees = jo.url, lee.url
    ada, kestrel = group.player(jo, "Ada"), group.player(lee, "Kestrel")

    jo.goto(jos + "log")
    expect(jo.locator("#pulse")).to_have_text("Live")
    Finger(ada).tap("Flight", "body")
    expect(jo.locator("main")).to_contain_text("#14")
    assert keeps_secrets(ada.content())

    stranger, adas = group.visit(group.debian.url), ada.url
    for page, address in [(lee, jos), (lee, adas), (jo, lees), (ada, jos), (kestrel, adas), (stranger, adas)]:
        assert page.goto(address).status == 403
        assert "Night Watch" not in page.content()
    for page, sees in [(group.owner, True), (jo, True), (ada, True), (lee, False), (kestrel, False)]:
        assert page.goto(group.debian.url.rstrip("/")).url == f"{group.debian.url}home/"
        assert ("Night Watch" in page.content()) is sees
    assert stranger.goto(f"{group.debian.url}join/{group.tokens[-2]}").status == 403

    ada.goto(adas)
    once_kept(ada, "/home/")
    jo.goto(f"{group.debian.url}home/devices")
    sam = jo.locator(".person", has_text="Sam")
    sam.get_by_text("Remove").first.click()
    sam.get_by_role("button", name="Shut it out").click()
    expect(ada.get_by_role("heading")).to_have_text("You need an invitation")
    assert kept(ada) == []


def test_a_players_pages_read_with_no_server_until_they_sign_out(group, night_watch):
    judge, home = group.owner, f"{group.debian.url}home/"
    upload(judge, night_watch)
    judges, ada = judge.url, group.player(judge, "Ada")
    table = ada.url
    manifest = ada.evaluate("async () => (await fetch(document.querySelector('[rel=manifest]').href)).json()")
    assert ada.request.get(group.debian.url + manifest["icons"][0]["src"], ignore_https_errors=True).ok
    once_kept(ada, "/briefing")
    once_kept(ada, "/home/", "Night Watch")
    Finger(ada).tap("Flight", "body")
    once_kept(ada, table, "#14")
    for line in ("award Ada 100 farewell", "session end"):
        assert judge.request.post(judges + "do", form={"line": line}, ignore_https_errors=True).ok
    once_kept(ada, "/statement?name=@2", "farewell")
    once_kept(ada, "/briefing", 'data-head="16"')
    assert all(keeps_secrets(text) for _, text in kept(ada) + kept(judge))

    def reads_a_copy(words):
        expect(ada.locator("#kept")).to_contain_text(re.compile("This is a copy from .* ago"))
        expect(ada.locator("main")).to_contain_text(words)
        expect(ada.locator("button, form, input, .button[href*=act]")).to_have_count(0)

    group.service.terminate()
    assert group.service.wait(60) == 0
    assert once_it_answers(table).status_code == 502
    for address in (group.debian.url + manifest["start_url"], group.debian.url[:-1]):
        ada.goto(address)
        reads_a_copy("Night Watch")
    ada.get_by_role("link", name="Ada").click()
    reads_a_copy("Health")

    group.caddy.kill()
    ada.locator("a.reader").click()
    reads_a_copy("Loop")
    ada.locator("a[href^=statement]").first.click()
    reads_a_copy("saved the ferry")

    group.debian.start_service(), group.debian.start_caddy()
    expect(ada.locator("#pulse")).to_have_text("Live")
    ada.goto(home + "devices")
    ada.get_by_text("Sign out", exact=True).click()
    press(ada, "Sign out of this browser")
    assert kept(ada) == []
    assert ada.goto(table).status == 403
