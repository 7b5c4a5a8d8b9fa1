import re

import pytest

from ledger.errors import Refusal
from tests.cli.web.hosting.library.visiting import backups_of, key_in, post, record, start, text_of
from tests.table import Table


def test_a_judge_starts_a_campaign_that_only_they_and_the_owner_see(host, judge):
    assert "Harbor Lights" in start(judge, "Harbor Lights").text
    assert "Harbor Lights" in judge.get("home/").text
    assert "Judge: Jo." in host.owner.get("home/").text
    assert "Harbor Lights" not in host.judge("Kim").get("home/").text


def test_a_player_sees_their_heroes_and_can_make_nothing(host, key):
    sam = host.player(key, "Ada")
    page = sam.get("home/").text
    assert host.at(key, "Ada") in page
    assert host.at(key, "Bo") not in page
    assert "Start the campaign" not in page
    assert start(sam, "Mine").status_code == 403


def test_another_judges_key_names_nothing(host, judge, key):
    post(judge, "back-up", file=key)
    [kept], kim = backups_of(judge, key), host.judge("Kim")
    own = key_in(start(kim, "Harbor Lights"))
    before = judge.get("home/").text
    answers = [
        *(kim.get(f"home/{page}", params={"file": key}) for page in ("campaign", "download")),
        kim.get("home/download", params={"backup": kept}),
        kim.get("home/comparison", params={"file": own, "copy": key}),
        kim.get("home/comparison", params={"file": own, "backup": kept}),
        post(kim, "restore", backup=kept),
        post(kim, "replace", file=key, copy=own),
        *(
            post(kim, form, file=key, name="Taken", word="delete")
            for form in ("copy", "rename", "rescue", "put-away", "bring-back", "back-up", "delete")
        ),
    ]
    assert {answer.status_code for answer in answers} == {422}
    assert not any("Night Watch" in answer.text for answer in [*answers, kim.get("home/backups")])
    assert judge.get("home/").text == before


def test_a_request_waits_on_the_judges_home_page_and_its_answer_on_the_players(host, judge, key, night_watch):
    sam, bo = host.player(key, "Ada"), host.player(key, "Bo")
    assert "Waiting for you" not in judge.get("home/").text + sam.get("home/").text
    record(judge, key, 'request Ada "award Ada 5 fed-the-cat"')
    assert "fed-the-cat" in judge.get("home/").text
    assert "fed-the-cat" not in host.owner.get("home/").text + bo.get("home/").text
    record(judge, key, f"approve {Table(night_watch)('status')['entries'] + 1}")
    assert "fed-the-cat" not in judge.get("home/").text
    assert "Waiting for you" in sam.get("home/").text
    assert "Nothing waits for you" in bo.get("home/").text


def test_a_whisper_waits_for_its_player_alone_until_it_is_read(host, judge, key):
    sam, bo = host.player(key, "Ada"), host.player(key, "Bo")
    record(judge, key, 'note "<b>the key</b> is under the mat" --whisper Ada')
    page = sam.get("home/").text
    assert "&lt;b&gt;the key" in page and "zebra" not in page.lower()
    assert "under the mat" not in bo.get("home/").text
    fields = dict(re.findall(r'name="(seat|entry)" value="([^"]+)"', page))
    assert "under the mat" not in post(bo, "read", **fields).text
    assert "under the mat" in sam.get("home/").text
    assert "under the mat" not in post(sam, "read", **fields).text
    record(judge, key, 'note "it is gone" --whisper Ada')
    assert "it is gone" in sam.get("home/").text


def test_a_forms_message_is_shown_once_to_the_browser_that_sent_it(host, judge, key):
    judge.post("home/rename", data={"file": key, "name": "Day Watch"})
    assert "It is called" not in judge.get("home/?again").text
    assert "It is called" not in host.owner.get("home/").text
    assert "It is called Day Watch" in judge.get("home/").text
    assert "It is called" not in judge.get("home/").text


def test_a_campaign_that_is_put_away_admits_nobody_until_it_is_back(host, judge, key):
    sam, page = host.player(key, "Ada"), host.at(key, "Ada")
    post(judge, "put-away", file=key)
    assert sam.get(page).status_code == 403
    assert "The Judge has put it away" in sam.get("home/").text
    post(judge, "bring-back", file=key)
    assert sam.get(page).status_code == 200


def test_the_home_page_opens_only_the_campaigns_that_have_changed(host, judge, key, monkeypatch):
    other, read = key_in(start(judge, "Harbor Lights")), []
    judge.get("home/")
    record(judge, other, "note later")
    location = host.hosting.stacks.stores.location
    monkeypatch.setattr(
        "cli.web.hosting.library.summaries._read",
        lambda where, holder: read.append(where) or Refusal("Read."),
    )
    assert "Night Watch" in judge.get("home/").text
    assert read == [location(other)]


@pytest.mark.parametrize("odd", ["", "\0", "é", "../register", "x" * 3000])
def test_an_odd_key_is_refused_in_words(host, judge, key, odd):
    for answer in (
        judge.get("home/download", params={"file": odd}),
        post(judge, "restore", backup=odd),
        post(judge, "delete", file=odd, word="delete"),
        post(judge, "read", seat=odd, entry=odd),
    ):
        assert answer.status_code == 422 and re.search("no longer|incomplete", text_of(answer))
