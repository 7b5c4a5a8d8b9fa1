import time

import pytest

from cli.web.hosting.door import USE_SECONDS
from cli.web.hosting.register import DEVICE_LIFE
from tests.cli.web.hosting.hosted import invitation_in
from tests.cli.web.hosting.reading import buttons_in


def send(browser, **typed):
    return browser.post("home/devices", data=typed)


def next_device(host, browser):
    return invitation_in(send(browser, next=host.device(browser).person.id).text)


def is_signed_in(browser):
    return browser.get("home/").status_code == 200


def test_a_device_invites_its_holders_next_one(host, key):
    phone = host.player(key, "Ada")
    tablet = host.join(next_device(host, phone))
    assert host.device(tablet).person == host.device(phone).person
    assert tablet.get(host.at(key, "Ada")).status_code == 200
    assert buttons_in(phone.get("home/devices").text, "remove") == [host.device(tablet).id]


def test_a_lost_phone_is_shut_out_with_the_invitations_that_it_made(host, key):
    phone = host.player(key, "Ada")
    tablet, spare = host.join(next_device(host, phone)), next_device(host, phone)
    assert send(tablet, remove=host.device(phone).id).status_code == 303
    assert (is_signed_in(phone), is_signed_in(tablet)) == (False, True)
    assert host.browser().post(spare).status_code == 403


def test_signing_out_voids_the_cookie_and_clears_what_the_browser_kept(host, key):
    phone, copy = host.player(key, "Ada"), host.browser()
    copy.cookies.update(phone.cookies)
    assert is_signed_in(copy)
    assert phone.post("home/sign-out").headers["clear-site-data"] == '"cache", "storage"'
    assert not phone.cookies
    assert not is_signed_in(copy)


def test_someone_can_sign_out_of_the_old_phone_before_they_open_the_new(host, key):
    old = host.player(key, "Ada")
    link = next_device(host, old)
    old.post("home/sign-out")
    assert host.join(link).get(host.at(key, "Ada")).status_code == 200


@pytest.mark.parametrize("how", ["removed", "signed out", "unseated", "dismissed"])
def test_a_stream_ends_with_its_right_and_hears_nothing_more(host, judge, key, how):
    phone = host.player(key, "Ada")
    device, seat = host.device(phone), host.seat(key, "Ada")
    browser, address, typed = {
        "removed": (judge, "home/devices", {"remove": device.id}),
        "signed out": (phone, "home/sign-out", {}),
        "unseated": (
            judge,
            host.at(key, "Judge", "invite"),
            {"unseat": device.person.id, "holder": seat.holder},
        ),
        "dismissed": (host.owner, "home/devices", {"dismiss": device.person.id}),
    }[how]
    with phone.stream("GET", host.at(key, "Ada", "events")) as stream:
        pieces = stream.iter_text()
        next(pieces)
        assert browser.post(address, data=typed).status_code < 400
        assert (
            judge.post(host.at(key, "Judge", "do"), data={"line": "award Ada 5 afterwards"}).status_code
            == 200
        )
        assert "data:" not in next(pieces, "")
        assert next(pieces, None) is None


@pytest.mark.parametrize("form", ["do", "devices"])
def test_a_form_that_is_still_arriving_when_its_device_is_removed_does_nothing(host, judge, key, form):
    laptop = host.join(next_device(host, judge))
    address, fields = {
        "do": (host.at(key, "Judge", "do"), "line=award+Ada+5+belated"),
        "devices": ("home/devices", "rename=1&name=belated"),
    }[form]
    device = host.device(laptop)
    host.register.clock = lambda: time.time() + USE_SECONDS

    def slowly():
        yield b"x=1&"
        while host.device(laptop).used == device.used:  # Until it has been let in.
            time.sleep(0.01)
        send(judge, remove=device.id)
        yield fields.encode()

    length = {"content-length": str(4 + len(fields))}
    assert laptop.post(address, content=slowly(), headers=length).status_code in (400, 403)
    assert "belated" not in judge.get(host.at(key, "Judge", "log")).text + judge.get("home/devices").text


def test_a_judge_sees_to_the_devices_of_those_who_play_only_with_them(host, judge, key, night_watch):
    other = host.judge("Kim")
    elsewhere = host.campaign(other, night_watch)
    own, shared = host.player(key, "Ada"), host.player(elsewhere, "Bo", host.player(key, "Bo"))
    host.player(key, "Ada", other)
    assert buttons_in(judge.get("home/devices").text, "remove") == [host.device(own).id]
    for browser in (shared, other, host.owner, own):
        assert send(judge, remove=host.device(browser).id).status_code == (303 if browser is own else 422)
        assert is_signed_in(browser) is (browser is not own)


def test_only_the_owner_invites_a_device_of_someone_else(host, judge, key):
    sam = host.device(host.player(key, "Ada")).person
    assert send(judge, next=sam.id).status_code == 403
    assert host.device(host.join(invitation_in(send(host.owner, next=sam.id).text))).person == sam


def test_only_the_owner_invites_judges(host, judge):
    assert send(judge, judge="1", name="Kim").status_code == 403
    kim = host.join(invitation_in(send(host.owner, judge="1", name="Kim").text))
    assert host.device(kim).person[1:] == ("Kim", "judge")


def test_a_removed_judges_campaigns_pass_to_the_owner_and_play_goes_on(host, judge, key):
    sam, unused = host.player(key, "Ada"), host.invitation(key, "Bo", judge)
    assert send(host.owner, dismiss=host.device(judge).person.id).status_code == 303
    assert not is_signed_in(judge)
    assert host.register.seats_of(host.device(host.owner).person.id) == [host.seat(key, "Judge")]
    assert sam.get(host.at(key, "Ada")).status_code == 200
    assert host.browser().post(unused).status_code == 403


def test_the_owner_cannot_remove_themselves(host):
    assert send(host.owner, dismiss=host.device(host.owner).person.id).status_code == 422
    assert is_signed_in(host.owner)


def test_use_is_noted_and_keeps_a_device_signed_in(host, judge):
    later = int(time.time()) + DEVICE_LIFE - 60
    host.register.clock = lambda: later
    assert f"Max-Age={DEVICE_LIFE}" in judge.get("home/devices").headers["set-cookie"]
    assert host.device(judge).used == later
    later += 120
    assert (is_signed_in(judge), is_signed_in(host.owner)) == (True, False)


@pytest.mark.parametrize("field", ["remove", "withdraw", "next", "dismiss"])
def test_a_form_that_names_nothing_known_is_refused(host, field):
    assert send(host.owner, **{field: "a\0b"}).status_code == 422
