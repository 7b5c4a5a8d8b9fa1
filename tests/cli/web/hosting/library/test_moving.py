"""Moving in and out, and the limits on it."""

import re

import pytest

from cli.web.hosting.library.stacks import Limits
from ledger.errors import StoreError
from ledger.store import open_store
from tests.cli.web.hosting.library.visiting import download, key_in, post, record, start, text_of, upload
from tests.store.places import sql
from tests.table import Table


def test_a_campaign_goes_up_and_comes_down_with_its_seal(judge, night_watch, tmp_path):
    key = key_in(upload(judge, night_watch.read_bytes()))
    assert (
        download(judge, tmp_path / "down.karma", file=key)("status")["seal"]
        == Table(night_watch)("status")["seal"]
    )


@pytest.mark.parametrize("form", ["journal", "jsonl"])
def test_a_journal_or_a_raw_record_makes_a_campaign(judge, night_watch, form):
    page = upload(judge, Table(night_watch).text(f"export --format {form}").encode(), name=f"watch.{form}")
    assert page.status_code == 200 and "Ada, Bo" in page.text


def test_two_judges_who_upload_one_campaign_each_have_their_own(host, judge, night_watch, tmp_path):
    kim = host.judge("Kim")
    ours, theirs = (key_in(upload(who, night_watch.read_bytes())) for who in (judge, kim))
    sam = host.player(ours, "Ada")
    record(judge, ours, "award Ada 1 jos-deed")
    record(kim, theirs, "award Ada 2 kims-deed")
    assert sam.get(host.at(theirs, "Ada")).status_code == kim.get(host.at(ours, "Judge")).status_code == 403
    for who, key, own, other in ((judge, ours, "jos", "kims"), (kim, theirs, "kims", "jos")):
        log = who.get(host.at(key, "Judge", "log")).text
        assert f"{own}-deed" in log and f"{other}-deed" not in log
    post(kim, "delete", file=theirs, word="delete")
    assert download(judge, tmp_path / "down.karma", file=ours)("verify")["ok"]


def test_an_evening_on_a_laptop_comes_back_by_merge(host, judge, key, tmp_path):
    laptop, sam = download(judge, tmp_path / "laptop.karma", file=key), host.player(key, "Bo")
    laptop("award Bo 5 in-the-cabin")
    record(judge, key, "award Bo 7 meanwhile")
    assert host.at(key, "Judge", "import") in judge.get("home/campaign", params={"file": key}).text
    preview = upload(judge, laptop.path.read_bytes(), host.at(key, "Judge", "import"))
    fields = dict(re.findall(r'name="(upload|seal)" value="([^"]*)"', preview.text))
    assert "Merged." in judge.post(host.at(key, "Judge", "import"), data=fields, follow_redirects=True).text
    assert "in-the-cabin" in sam.get(host.at(key, "Bo", "log")).text
    assert download(judge, tmp_path / "both.karma", file=key).show("Bo", "karma.earned") == 52
    assert len(host.hosting.stacks.vault.listed("true")) == 1


def test_a_broken_upload_leaves_nothing(host, judge, night_watch):
    answer = upload(judge, night_watch.read_bytes()[:9000])
    assert answer.status_code == 422 and "laptop.karma: It is damaged" in answer.text
    assert not host.register.query("SELECT 1 FROM campaigns")


def test_a_file_with_a_view_or_a_trigger_is_refused_and_its_backup_is_taken(host, judge, key, tmp_path):
    laptop = download(judge, tmp_path / "laptop.karma", file=key)
    sql(laptop.path, "CREATE VIEW mine AS SELECT * FROM stored_events")
    for page in ("home/import", host.at(key, "Judge", "import")):
        answer = upload(judge, laptop.path.read_bytes(), page)
        assert answer.status_code == 422 and "views or triggers" in answer.text
    laptop(f"backup {tmp_path / 'clean.karma'}")
    assert "is added" in upload(judge, (tmp_path / "clean.karma").read_bytes()).text


def test_deleting_takes_the_word_and_leaves_nothing(host, judge, key):
    sam, page, stacks = host.player(key, "Ada"), host.at(key, "Ada"), host.hosting.stacks
    post(judge, "back-up", file=key)
    [kept] = stacks.vault.listed("true")
    assert "was not deleted" in post(judge, "delete", file=key, word="yes").text
    assert sam.get(page).status_code == 200
    assert "is deleted" in post(judge, "delete", file=key, word=" Delete").text
    assert sam.get(page).status_code == 403
    with pytest.raises(StoreError, match="no campaign"):
        open_store(stacks.stores.location(key))
    with stacks.vault.opened(kept) as path:
        assert not (path.exists() and path.read_bytes())


def test_past_the_number_of_campaigns_a_judge_is_told_and_others_go_on(host, judge, key, night_watch):
    host.hosting.stacks.limits = Limits(campaigns=1)
    for answer in (
        start(judge, "Second"),
        upload(judge, night_watch.read_bytes()),
        post(judge, "copy", file=key, name="Second"),
        post(judge, "demo", system="faserip"),
    ):
        assert answer.status_code == 429 and "Download one that you no longer play" in answer.text
    record(judge, key, "note play-goes-on")
    assert start(host.judge("Kim"), "First").status_code == 200
    assert [start(host.owner, name).status_code for name in "AB"] == [200, 200]
    post(judge, "delete", file=key, word="delete")
    assert start(judge, "Second").status_code == 200


def test_past_their_space_a_judge_adds_nothing_but_plays_backs_up_and_downloads(host, judge, key, tmp_path):
    stacks = host.hosting.stacks
    used = stacks.stores.size([key])
    stacks.limits = Limits(space=used + 1000)
    laptop = download(judge, tmp_path / "laptop.karma", file=key)
    for answer in (upload(judge, laptop.path.read_bytes()), post(judge, "copy", file=key, name="Second")):
        assert answer.status_code == 413 and "no room" in text_of(answer)
    assert host.register.query("SELECT key FROM campaigns") == [(key,)]
    importing = host.at(key, "Judge", "import")
    assert upload(judge, b"character,amount\nAda,5\n", importing, "week.csv").status_code != 413
    assert upload(judge, b"x" * 2 * used, importing, "week.csv").status_code == 413
    record(judge, key, "note play-goes-on")
    assert "is backed up" in post(judge, "back-up", file=key).text
