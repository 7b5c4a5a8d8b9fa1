"""Where the players are after Replace and Put away, and what their old addresses say."""

import re

import pytest

from tests.cli.web.hosting.library.visiting import backups_of, key_in, post, record, replace, start, text_of
from tests.cli.web.hosting.reading import whole

PAGE = {"accept": "text/html"}


def go_back(host, judge, key):
    """Replaces it with a backup that lacks its last award, and returns the new key."""
    post(judge, "back-up", file=key)
    record(judge, key, "award Ada 5 the-late-award")
    replace(judge, file=key, backup=backups_of(judge, key)[0])
    [seat] = host.register.seats_of(host.device(judge).person.id)
    return seat.campaign


def undo(judge):
    old, copy = re.search(r'href="comparison\?file=(\w+)&copy=(\w+)"', text_of(judge.get("home/"))).groups()
    return replace(judge, file=old, copy=copy)


@pytest.mark.parametrize(
    "way", ["at once", "beside it", "beside it, then put away", "put away first", "deleted"]
)
def test_a_replace_is_undone_with_the_players_following(host, judge, key, way):
    sam, log, unused = host.player(key, "Ada"), host.at(key, "Ada", "log"), host.invitation(key, "Bo")
    new = go_back(host, judge, key)
    if way.startswith("beside it"):
        page = post(judge, "bring-back", file=key).text
        assert "still in the one that replaced it" in page and "The players are not here" in page
    assert key not in str(sam.get(log, follow_redirects=True).url)
    if "put away" in way:
        post(judge, "put-away", file=new)
    if way == "put away first":
        assert "the players are in it again" in post(judge, "bring-back", file=key).text
    elif way == "deleted":
        assert "Its players have their seats" in post(judge, "delete", file=new, word="delete").text
        post(judge, "bring-back", file=key)
    else:
        assert "The players are in the one that took its place" in undo(judge).text
    assert "the-late-award" in sam.get(log).text
    assert host.join(unused).get(host.at(key, "Bo")).status_code == 200
    assert host.register.query("SELECT key FROM campaigns WHERE away = 0") == [(key,)]
    assert "The players are not here" not in judge.get("home/").text


def test_one_that_is_put_away_gives_its_players_to_no_other_campaign(judge, key):
    other = key_in(start(judge, "Other"))
    post(judge, "put-away", file=key)
    assert judge.get("home/comparison", params={"file": key, "copy": other}).status_code == 422


def test_an_unrelated_campaign_takes_no_players_and_the_judge_is_told(host, judge, key):
    sam, page = host.player(key, "Ada"), host.at(key, "Ada")
    assert "Its players stay with it" in replace(judge, file=key, copy=key_in(start(judge, "Other"))).text
    assert "The Judge has put it away" in sam.get(page).text


def test_an_old_address_leads_to_the_same_page_however_often_it_was_replaced(host, judge, key):
    sam = host.player(key, "Ada")
    visits = [(sam, "Ada"), (sam, "Players"), (judge, "Judge"), (judge, "Bo"), (host.owner, "Judge")]
    last = go_back(host, judge, go_back(host, judge, key))
    for browser, label in visits:
        answer = browser.get(host.at(key, label, "log?search=a%20b"))
        assert (answer.status_code, answer.headers["location"]) == (
            303,
            host.at(last, label, "log?search=a%20b"),
        )
    post(judge, "put-away", file=last)
    for browser, label in visits:
        for campaign in (key, last):
            assert "The Judge has put it away" in browser.get(host.at(campaign, label)).text


def test_a_form_or_a_stream_for_the_old_copy_is_not_passed_on(host, judge, key):
    new = go_back(host, judge, key)
    form = judge.post(f"{key}-judge/do", data={"line": "note stale"}, headers=PAGE)
    assert f'href="{host.at(new, "Judge")}"' in form.text
    for answer in (form, judge.head(f"{key}-judge/events")):
        assert (answer.status_code, answer.headers["x-no-such-link"]) == (403, "1")


def test_whoever_lacks_the_seat_learns_nothing_of_either(host, judge, key):
    bo, unseated, removed = host.player(key, "Bo"), host.player(key, "Ada"), host.player(key, "Ada")
    new = go_back(host, judge, key)
    host.register.unseat(host.device(unseated).person.id, host.seat(new, "Ada"))
    host.register.remove_device(host.device(removed).id)
    outsiders = (bo, unseated, removed, host.judge("Kim"), host.browser())
    for form in ("put-away", "bring-back"):
        for browser in outsiders:
            nothing = whole(browser.get(f"{'0' * 12}-judge/", headers=PAGE))
            for address in (host.at(it, label) for it in (key, new) for label in ("Ada", "Judge")):
                assert whole(browser.get(address, headers=PAGE)) == nothing
        post(judge, form, file=new)
