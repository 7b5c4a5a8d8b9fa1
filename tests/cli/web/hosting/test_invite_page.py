import re

import pytest

from cli.web.judge.invite import qr_code
from tests.cli.web.hosting.hosted import hosted, invitation_in
from tests.cli.web.hosting.reading import buttons_in
from tests.cli.web.table.touching import middle_of


@pytest.fixture
def invite(host, judge, key):
    def invite(label="Ada", **typed):
        return judge.post(
            host.at(key, "Judge", "invite"), data={"holder": host.seat(key, label).holder, **typed}
        )

    return invite


def test_an_invitation_is_shown_once_with_its_code_under_the_public_address(host, judge, key, invite):
    shown = invite(name="Sam").text
    link = invitation_in(shown)
    assert link.startswith("https://games.example.org/karma/join/")
    assert qr_code(link) in shown
    later = judge.get(host.at(key, "Judge", "invite")).text
    assert "<b>Sam</b>" in later
    assert link[-32:] not in later
    assert host.device(host.join(link)).person.name == "Sam"


def nonce_in(page):
    return re.search(r'name="nonce" value="([0-9a-f]{32})"', page)[1]


@pytest.mark.parametrize("form", ["seat", "judge", "device"])
def test_a_form_that_is_sent_again_makes_one_invitation(host, judge, key, form):
    browser, address, typed = {
        "seat": (judge, host.at(key, "Judge", "invite"), {"holder": host.seat(key, "Ada").holder}),
        "judge": (host.owner, "home/devices", {"judge": "1", "name": "Kim"}),
        "device": (judge, "home/devices", {"next": host.device(judge).person.id}),
    }[form]

    def send(page):
        return browser.post(address, data=typed | {"nonce": nonce_in(page)}).text

    opened = browser.get(address).text
    first, again = send(opened), send(opened)
    assert invitation_in(first) == invitation_in(again) and len(buttons_in(again, "withdraw")) == 1
    assert invitation_in(send(again)) != invitation_in(first)
    host.join(invitation_in(first))
    late = send(opened)
    assert "has been accepted" in late and len(buttons_in(late, "withdraw")) == 1


def test_a_form_that_is_sent_again_does_not_revive_a_withdrawn_link(host, invite):
    shown = invite(nonce="same").text
    invite(withdraw=buttons_in(shown, "withdraw")[0])
    invite(nonce="same")
    assert host.browser().post(invitation_in(shown)).status_code == 403


def test_a_double_tap_withdraws_one_invitation(tmp_path, visit):
    with hosted(tmp_path / "data", "http://127.0.0.1:{port}") as host:
        for name in ("Al", "Jo"):
            host.owner.post("home/devices", data={"judge": "1", "name": name})
        owner = host.device(host.owner).person.id
        page = visit(invitation_in(host.owner.post("home/devices", data={"next": owner}).text))
        page.get_by_role("button", name="Accept").click()
        page.goto(f"{host.url}home/devices")
        spot = middle_of(page.get_by_role("button", name="Withdraw").first)
        with page.expect_navigation():
            page.mouse.click(*spot)
        page.mouse.click(*spot)
        assert page.locator(".too-soon").count() == 1
        assert len(host.hosting.invitations.waiting()) == 1


def test_a_withdrawn_invitation_does_not_work(host, invite):
    shown = invite().text
    [waiting] = buttons_in(shown, "withdraw")
    assert invite(withdraw=waiting).status_code == 303
    assert host.browser().post(invitation_in(shown)).status_code == 403


def test_withdrawing_too_late_says_so(host, invite):
    shown = invite().text
    host.join(invitation_in(shown))
    late = invite(withdraw=buttons_in(shown, "withdraw")[0])
    assert (late.status_code, "take back the seat" in late.text) == (422, True)


def test_a_seat_is_taken_back_from_every_device_of_its_holder(host, judge, key, invite):
    phone = host.player(key, "Ada")
    [sam] = buttons_in(judge.get(host.at(key, "Judge", "invite")).text, "unseat")
    tablet = host.join(invitation_in(phone.post("home/devices", data={"next": sam}).text))
    assert tablet.get(host.at(key, "Ada")).status_code == 200
    assert invite(unseat=sam).status_code == 303
    for browser in (phone, tablet):
        assert {browser.get(host.at(key, label)).status_code for label in ("Ada", "Players")} == {403}


@pytest.mark.parametrize("typed", [{"name": "x" * 61}, {"name": "a\0b"}, {"holder": "@9/0123456789abcdef"}])
def test_a_bad_name_or_seat_makes_no_invitation(host, key, invite, typed):
    assert invite(**typed).status_code == 422
    assert not host.hosting.invitations.waiting(key)


def test_a_name_stays_text(host, judge, key, invite):
    shown = invite(name="<i>Sam</i>").text
    sam = host.join(invitation_in(shown))
    for page in (shown, judge.get("home/devices").text, sam.get("home/devices").text):
        assert "&lt;i&gt;Sam" in page
        assert "<i>Sam" not in page


def test_the_judge_lets_players_enter_their_own_dice(host, key, invite):
    for position, allowed in (("on", True), ("off", False)):
        assert invite(dice=position).status_code == 303
        assert host.hosting.campaigns.pages_of(key).player_dice is allowed


def test_a_judge_views_the_table_as_a_player_without_taking_their_seat(host, judge, key):
    seen = judge.get(host.at(key, "Judge", "log?as_player=Ada"), follow_redirects=True)
    assert (seen.status_code, seen.url) == (200, host.at(key, "Ada", "log"))
    assert not host.register.seated(key)


def test_a_seat_or_invitation_of_another_campaign_is_out_of_reach(host, invite, night_watch):
    elsewhere = host.campaign(host.judge("Kim"), night_watch)
    sam, link = host.player(elsewhere, "Ada"), host.invitation(elsewhere, "Bo")
    assert invite(unseat=host.device(sam).person.id).status_code == 422
    assert invite(withdraw=host.hosting.invitations.waiting(elsewhere)[0].id).status_code == 422
    assert sam.get(host.at(elsewhere, "Ada")).status_code == 200
    host.join(link)


def test_a_further_judges_invitations_go_with_their_seat(host, key, invite):
    helper = host.player(key, "Judge")
    spare = invitation_in(helper.post(host.at(key, "Judge", "invite"), data={"holder": "judge"}).text)
    assert invite("Judge", unseat=host.device(helper).person.id).status_code == 303
    assert helper.post(spare).status_code == helper.get(host.at(key, "Judge")).status_code == 403


def test_the_seat_of_a_hero_who_has_left_play_can_still_be_taken_back(host, judge, key):
    sam = host.player(key, "Ada")
    assert judge.post(host.at(key, "Judge", "do"), data={"line": "character retire Ada"}).status_code == 200
    assert buttons_in(judge.get(host.at(key, "Judge", "invite")).text, "unseat") == [
        host.device(sam).person.id
    ]
