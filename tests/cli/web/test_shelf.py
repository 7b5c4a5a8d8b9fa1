"""Backups on the home page, and renaming, putting away and replacing a campaign there."""

import html
import re
import shutil
import threading
from pathlib import Path

import pytest

from cli.application.files import backups
from cli.application.files.backups import kept_backups
from cli.application.files.session_backups import finish_backups
from ledger.log.entries import Log
from tests.cli.test_backups import damage_entry
from tests.cli.web.table.touching import Finger
from tests.cli.web.test_home import at_home, folder, home, new, value_of  # noqa: F401 (two are fixtures)
from tests.table import Table

# ruff: noqa: F811


@pytest.fixture
def harbor(folder):
    folder.mkdir()
    table = Table(folder / "harbor.karma")
    table.script("""
        init Harbor
        character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"
        session start
        session end
    """)
    table("session start")
    return table


def judges_link(home):
    return str(home.base_url.join(re.search(r'href="(/\w{32}/)"', home.get("").text)[1]))


def players_link(home):
    judge = judges_link(home)
    return next(link for link in re.findall(r"http://[\d.:]+/\w{32}/", home.get(judge).text) if link != judge)


def send(home, form, table, **fields):
    return home.post(form, data={"file": table.path.as_uri(), **fields})


def compare(home, table, **choice):
    return home.get("comparison", params={"file": table.path.as_uri(), **choice})


def confirm(home, page):
    names = re.findall(r'name="(file|copy|backup|seen)"', page.text)
    return home.post("replace", data={name: value_of(page, name) for name in names})


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def no_room(store, location):
    raise OSError(28, "No space left on device")


def test_a_failure_is_told_at_quit_and_after_a_restart_until_it_is_mended(harbor, folder, monkeypatch):
    with monkeypatch.context() as full, at_home(folder) as home:
        assert "up to #4" in home.get("").text
        full.setattr(backups, "backup", no_room)
        home.post(judges_link(home) + "do", data={"line": "session end"})
        finish_backups()
        assert "No space left" in home.get(judges_link(home) + "log").text
        assert "No space left" not in home.get(players_link(home) + "log").text
        goodbye = home.post("quit").text
        assert "No space left" in goodbye and "Everything is saved" not in goodbye
    with at_home(folder) as home:
        assert "No space left" in home.get("").text and "up to #4" in home.get("").text
        mended = send(home, "back-up", harbor).text
        assert "No space left" not in mended and "up to #6" in mended
        assert "Everything is saved" in home.post("quit").text


def test_a_sessions_end_that_no_backup_holds_is_told_and_is_backed_up_at_quit(harbor, home):
    kept_backups(harbor.path)[0].path.unlink()
    assert "no backup of session 1" in home.get("").text
    assert "Everything is saved" in home.post("quit").text and len(kept_backups(harbor.path)) == 1


def test_a_long_campaign_with_early_damage_does_not_look_healthy(harbor, home):
    harbor.script("note filler\n" * 300)
    damage_entry(harbor, 2)
    harbor("session end")
    page = home.get("")
    assert "backups have stopped" in page.text and "Restore the backup" in page.text
    assert "is replaced" in confirm(home, compare(home, harbor, backup=value_of(page, "backup"))).text
    assert "backups have stopped" not in home.get("").text and harbor("verify")["entries"] == 4


def test_the_home_page_reads_no_more_of_a_long_campaign(harbor, home, monkeypatch):
    harbor.script("note filler\n" * 3000)
    read, real = [], Log.read
    monkeypatch.setattr(Log, "read", lambda log, a, b, *rest: read.append(b - a) or real(log, a, b, *rest))
    assert "up to #4" in home.get("").text
    assert 0 < sum(read) < 500


def test_a_deleted_campaign_is_offered_and_comes_back_with_its_links(harbor, home, folder):
    link = players_link(home)
    damage_entry(harbor, 2)
    send(home, "back-up", harbor)
    harbor.path.unlink()
    page = home.get("")
    assert "No longer here" in page.text
    home.post("restore", data={"backup": value_of(page, "backup")})
    finish_backups()
    assert not re.search("No longer here|damaged", home.get("").text) and "Ada" in home.get(link).text


def test_a_deleted_campaign_is_offered_though_another_took_its_name_but_a_moved_one_is_not(
    harbor, home, folder
):
    moved = harbor.path.rename(folder / "moved.karma")
    new(home, "Harbor")
    assert "No longer here" not in home.get("").text
    moved.unlink()
    assert "No longer here" in home.get("").text


@pytest.mark.parametrize(
    ("name", "file"),
    [("../<b>CON: a?", "b-con-a"), ("???", "campaign"), ("HARBOR", "harbor"), ("Taken", "taken-2")],
)
def test_a_renamed_campaign_keeps_its_links_and_backups_and_overwrites_nothing(harbor, folder, name, file):
    (folder / "taken.karma-journal").touch()
    with at_home(folder) as home:
        link = players_link(home)
        page = send(home, "rename", harbor, name=name).text
        assert "<b>CON" not in page and "up to #4" in page and "No longer here" not in page
        assert home.get(link).status_code == 200
    assert files(folder) == sorted([f"{file}.karma", "taken.karma-journal"])
    assert Table(folder / f"{file}.karma")("status")["campaign"] == name
    with at_home(folder) as home:
        assert players_link(home)[-33:] == link[-33:]


@pytest.mark.parametrize("name", [" ", "x" * 5000])
def test_a_bad_name_changes_nothing(harbor, home, name):
    assert send(home, "rename", harbor, name=name).status_code == 422
    assert harbor("status")["entries"] == 5


def test_taps_that_race_a_rename_are_all_stored(harbor, home, folder):
    judge, statuses = judges_link(home), []

    def tap():
        statuses.extend(
            home.post(judge + "do", data={"line": "award Ada 1 x"}).status_code for _ in range(30)
        )

    (phone := threading.Thread(target=tap)).start()
    for name in ("One", "Two", "Three"):
        send(home, "rename", harbor, name=name)
        harbor = Table(folder / f"{name.lower()}.karma")
    phone.join()
    assert set(statuses) == {200} and harbor.show("Ada", "karma.earned") == 30


def test_a_campaign_is_put_away_and_brought_back_with_its_links(harbor, home, folder):
    link = players_link(home)
    with home.stream("GET", link + "events") as stream:
        page = send(home, "put-away", harbor)
        stream.read()
    assert files(folder) == ["put-away/harbor.karma"] and "No longer here" not in page.text
    assert home.get(link).status_code == 403 and send(home, "put-away", harbor).status_code == 422
    new(home, "Harbor")
    assert "up to #4" in send(home, "bring-back", Table(folder / "put-away" / "harbor.karma")).text
    assert files(folder) == ["harbor-2.karma", "harbor.karma"] and "Ada" in home.get(link).text


def test_a_file_from_elsewhere_keeps_its_file_name_and_is_found_when_put_away(heroes, folder):
    with at_home(folder, heroes.path) as home:
        send(home, "rename", heroes, name="Other")
        home.post("bring-back", data={"file": value_of(send(home, "put-away", heroes), "file")})
    assert heroes("status")["campaign"] == "Other"


def test_an_uploaded_copy_replaces_a_campaign_only_as_it_was_compared(harbor, home, folder, tmp_path):
    link, there = players_link(home), Table(Path(shutil.copy(harbor.path, tmp_path / "there.karma")))
    there("award Ada 7 theirs")
    upload = {"files": ("there.karma", there.path.read_bytes())}
    page = home.post("import", params={"file": harbor.path.as_uri()}, files=upload)
    assert "It holds everything" in page.text and "Put away (1)" in home.get("").text
    harbor("award Ada 2 ours")
    assert "since you looked" in confirm(home, page).text
    page = home.get(page.url)
    assert "The two part after #5" in page.text
    assert "is replaced" in confirm(home, page).text and confirm(home, page).status_code == 422
    assert files(folder) == ["harbor.karma", "put-away/harbor-2.karma"]
    assert "theirs" in home.get(link + "log").text
    assert Table(folder / "put-away" / "harbor-2.karma").show("Ada", "karma.earned") == 2


def test_a_copy_into_which_this_one_was_merged_is_known_to_hold_it(harbor, home, folder):
    twin = Table(Path(shutil.copy(harbor.path, folder / "twin.karma")))
    twin("award Ada 7 theirs")
    harbor("note ours")
    twin(f"merge {harbor.path}")
    assert "It holds everything" in compare(home, harbor, copy=twin.path.as_uri()).text


@pytest.mark.parametrize("locked", ["harbor.karma", "twin.karma"])
def test_a_file_that_windows_will_not_move_leaves_everything_in_place(
    harbor, home, folder, monkeypatch, locked
):
    twin, rename = Path(shutil.copy(harbor.path, folder / "twin.karma")), Path.rename

    def refusing(path, target):
        if path == folder / locked:
            raise PermissionError(13, "It is being used by another process")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", refusing)
    assert "cannot be moved" in confirm(home, compare(home, harbor, copy=twin.as_uri())).text
    assert "keeps the old name" in send(home, "rename", Table(folder / locked), name="Other").text
    assert files(folder) == ["harbor.karma", "twin.karma"]


def test_only_a_listed_file_can_be_moved(heroes, harbor, home):
    for form in ("rename", "put-away", "bring-back", "back-up", "replace"):
        assert send(home, form, heroes, name="X").status_code == 422
        assert home.get(form).status_code == 405
    assert compare(home, harbor, copy=heroes.path.as_uri()).status_code == 422
    assert compare(home, harbor, copy=harbor.path.as_uri()).status_code == 422


def test_a_backup_that_fails_late_is_told_on_the_open_page_and_mended_there(harbor, home, visit, monkeypatch):
    from playwright.sync_api import expect

    go_on, page = threading.Event(), visit(judges_link(home), reduced_motion="reduce")
    with monkeypatch.context() as full:
        full.setattr(backups, "backup", lambda store, location: go_on.wait(60) and no_room(store, location))
        judge = Finger(page)
        judge.table("End session")
        judge.tap("End the session")
        expect(page.get_by_role("button", name="Copy the recap")).to_be_visible()
        go_on.set()
        expect(page.locator("#alarm")).to_contain_text("no backup was made", timeout=20_000)
        expect(page.locator("#alarm p")).to_be_in_viewport()
    judge.table("Back up now")
    expect(page.get_by_role("heading", name="Downloads")).to_be_visible()
    expect(page.locator("#alarm")).to_be_empty()


def test_a_campaign_is_renamed_replaced_and_put_away_by_touch_while_a_phone_follows(harbor, home, visit):
    from axe_playwright_python.sync_playwright import Axe
    from playwright.sync_api import expect

    harbor('award Ada 5 "the late award"')
    phone, page = visit(players_link(home) + "log"), visit(str(home.base_url))

    def press(name, role="button"):
        assert [found["id"] for found in Axe().run(page).response["violations"]] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.get_by_role(role, name=name).first.click()
        page.wait_for_load_state()

    press("Rename, replace or put away", "link")
    page.get_by_label("The campaign's name").fill("Harbor Nights")
    press("Rename")
    expect(phone.locator("main")).to_contain_text("now called")
    expect(phone.locator(".brand")).to_have_text("Harbor Nights")
    press("Rename, replace or put away", "link")
    press("Use this backup")
    press("Replace it")
    expect(phone.locator("main")).not_to_contain_text("the late award")
    press("Rename, replace or put away", "link")
    press("Put it away")
    expect(phone.get_by_role("heading", name="This link does not work")).to_be_visible(timeout=20_000)
    page.get_by_text("Put away (2)").click()
    press("Bring back")
    expect(page.get_by_role("status")).to_contain_text("is back")


def undo_offered(home):
    return home.get(html.unescape(re.search(r'href="(comparison[^"]+)"', home.get("").text)[1]))


@pytest.mark.parametrize("way", ["at once", "beside it", "beside it, then put away", "put away first"])
def test_a_replace_is_undone_with_the_players_following(harbor, home, folder, way):
    harbor("award Ada 5 the-late-award")
    link, old = players_link(home), Table(folder / "put-away" / "harbor.karma")
    confirm(home, compare(home, harbor, backup=value_of(home.get("backups"), "backup")))
    send(home, "rename", harbor, name="Nights")
    new = Table(folder / "nights.karma")
    if way.startswith("beside it"):
        page = send(home, "bring-back", old).text
        assert "still in the one that replaced it" in page and "The players are not here" in page
    assert "the-late-award" not in home.get(link + "log").text
    if "put away" in way:
        send(home, "put-away", new)
    if way == "put away first":
        assert "the players are in it again" in send(home, "bring-back", old).text
    else:
        assert "The players are in the one that took its place" in confirm(home, undo_offered(home)).text
    assert "the-late-award" in home.get(link + "log").text
    assert len(list(folder.glob("*.karma"))) == 1
    confirm(home, undo_offered(home))
    log = home.get(link + "log")
    assert log.status_code == 200 and "the-late-award" not in log.text


def test_a_campaign_that_an_unrelated_one_replaced_comes_back_with_its_links(harbor, home, folder):
    link = players_link(home)
    new(home, "Other")
    page = confirm(home, compare(home, harbor, copy=(folder / "other.karma").as_uri()))
    assert "Its players stay with it" in page.text and home.get(link).status_code == 403
    send(home, "bring-back", Table(folder / "put-away" / "harbor.karma"))
    assert "Ada" in home.get(link).text
