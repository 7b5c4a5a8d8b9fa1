import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cli.web.hosting.invitations import LIFE, REPEAT_SECONDS
from cli.web.hosting.joining import MOST_FAILURES_A_MINUTE, invitation_link
from tests.cli.web.hosting.hosted import invitation_in
from tests.cli.web.hosting.reading import whole


def test_an_invitation_seats_one_browser_once(host, key):
    link, sam, late = host.invitation(key, "Ada"), host.browser(), host.browser()
    assert sam.post(link).headers["location"] == host.at(key, "Ada")
    assert "Night Watch" in sam.get(host.at(key, "Ada")).text
    assert sam.get(host.at(key, "Judge")).status_code == 403
    assert late.post(link).status_code == late.get(host.at(key, "Ada")).status_code == 403


def test_a_chats_preview_neither_uses_an_invitation_nor_learns_a_name(host, key):
    link, preview = host.invitation(key, "Ada"), host.browser()
    shown = re.sub(r"<style>.*</style>", "", preview.get(link).text, flags=re.DOTALL)
    assert "<button>" in shown
    assert not re.search(f"Ada|Night|{key}", shown)
    assert not preview.cookies
    host.join(link)


def test_the_cookie_is_guarded_and_the_server_keeps_no_secret_that_works(host, key, tmp_path):
    link, unused = host.invitation(key, "Ada"), host.invitation(key, "Bo")
    cookie, *attributes = host.browser().post(link).headers["set-cookie"].split("; ")
    assert {"HttpOnly", "Secure", "SameSite=lax", "Path=/karma/"} <= set(attributes)
    stored = b"".join(path.read_bytes() for path in (tmp_path / "data").glob("register*"))
    assert key.encode() in stored
    assert not any(secret[-32:].encode() in stored for secret in (cookie, link, unused))


def test_an_invitation_lasts_a_week(host, key):
    early, late = host.invitation(key, "Ada"), host.invitation(key, "Bo")
    host.register.clock = lambda: time.time() + LIFE - 600
    host.join(early)
    host.register.clock = lambda: time.time() + LIFE
    assert host.browser().post(late).status_code == 403


def test_of_claims_that_race_one_wins(host, key):
    link, browsers = host.invitation(key, "Ada"), [host.browser() for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        answers = sorted(pool.map(lambda browser: browser.post(link).status_code, browsers))
    assert answers == [303] + [403] * 7
    assert len(host.register.seated(key)) == sum(bool(browser.cookies) for browser in browsers) == 1


def test_a_double_tap_signs_in_the_browser_that_dropped_the_first_answer(host, key):
    link = host.invitation(key, "Ada")
    mine, anothers = (
        {"press": re.search(r'name="press" value="(\w+)"', host.browser().get(link).text)[1]}
        for _ in range(2)
    )
    first, second = (host.browser().post(link, data=mine).headers["set-cookie"] for _ in range(2))
    assert first == second
    assert host.browser().post(link, data=anothers).status_code == 403
    host.register.clock = lambda: time.time() + REPEAT_SECONDS + 2
    assert host.browser().post(link, data=mine).status_code == 403


def test_whoever_used_an_invitation_can_come_back_by_it(host, key):
    sam = host.join(link := host.invitation(key, "Ada"))
    assert sam.get(link).headers["location"] == host.at(key, "Ada")


def test_a_second_invitation_adds_to_what_a_person_has(host, judge, key, night_watch):
    elsewhere = host.campaign(host.judge("Kim"), night_watch)
    sam = host.player(elsewhere, "Bo", host.player(key, "Ada"))
    host.player(elsewhere, "Ada", judge)
    for browser, seats in ((sam, ("Ada", "Bo")), (judge, ("Judge", "Ada"))):
        for campaign, label in zip((key, elsewhere), seats, strict=True):
            assert browser.get(host.at(campaign, label)).status_code == 200
        assert browser.get(host.at(elsewhere, "Judge")).status_code == 403


def test_a_player_who_is_made_a_judge_keeps_their_hero(host, key):
    sam = host.player(key, "Ada")
    host.join(invitation_in(host.owner.post("home/devices", data={"judge": "1", "name": "S"}).text), sam)
    assert host.device(sam).person.is_judge
    assert sam.get(host.at(key, "Ada")).status_code == 200


@pytest.mark.parametrize("who", ["its Judge", "the seat's holder", "the same device", "another person"])
def test_an_invitation_that_would_give_nothing_or_change_who_you_are_stays_unused(host, judge, key, who):
    sam = host.player(key, "Ada")
    link = host.invitation(key, "Ada", judge)
    if who in ("the same device", "another person"):
        link = invitation_in(sam.post("home/devices", data={"next": host.device(sam).person.id}).text)
    browser = judge if who in ("its Judge", "another person") else sam
    before = host.device(browser)
    assert browser.post(link).status_code == 409
    assert host.device(browser) == before
    host.join(link)


def test_unknown_used_and_expired_invitations_look_alike(host, key):
    used, expired = host.invitation(key, "Ada"), host.invitation(key, "Bo")
    host.join(used)
    host.register.clock = lambda: time.time() + LIFE
    for method in ("GET", "POST"):
        first, *others = (
            host.browser().request(method, link) for link in (f"join/{'0' * 32}", used, expired)
        )
        assert (first.status_code, first.headers["x-no-such-link"]) == (403, "1")
        assert [*map(whole, others)] == [whole(first)] * 2


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_failures_are_limited_without_locking_out_the_invited(host, key, method):
    link, lost = host.invitation(key, "Ada"), host.browser()
    answers = [lost.request(method, f"join/{n:032}").status_code for n in range(MOST_FAILURES_A_MINUTE + 1)]
    assert answers == [403] * MOST_FAILURES_A_MINUTE + [429]
    host.join(link)


def test_a_new_owners_invitation_brings_the_owner_back_and_voids_the_one_before(host):
    invitations, public = host.hosting.invitations, host.hosting.public
    assert invitations.for_owner(again=False) is None
    voided, latest = (invitation_link(public, invitations.for_owner(again=True)) for _ in range(2))
    assert host.browser().post(voided).status_code == 403
    assert host.device(host.join(latest)).person == host.device(host.owner).person
