"""docs/judge/first-evening.md, followed in a browser from the home page to Quit."""

import re

from cli.application.files.backups import keep_backup, kept_backups
from cli.application.files.session_backups import finish_backups
from tests.cli.web.table.touching import Finger
from tests.cli.web.test_home import PHONES, at_home, second_loopback
from tests.cli.web.test_judges_pages import SHEET
from tests.table import ROOT, Table


def written(page):
    return (ROOT / "docs" / "judge" / f"{page}.md").read_text(encoding="utf-8")


# The tour, and the pages that it leads to for importing, real dice and a backup.
GUIDE = "".join(map(written, ("first-evening", "moving-in", "table", "copies")))


def examples(page):
    return re.findall(r"```text\n(.*?)```", written(page), re.DOTALL)


def named(label):
    """The label, which the guide must name too."""
    assert f"**{label}**" in re.sub(r"\s+", " ", GUIDE)
    return label


@second_loopback
def test_a_judge_plays_the_first_evening_without_a_terminal(tmp_path, visit):
    from playwright.sync_api import expect

    with at_home(tmp_path / "documents") as home:
        page = visit(str(home.base_url), reduced_motion="reduce")
        judge = Finger(page)

        def press(label, role="button"):
            page.get_by_role(role, name=named(label)).first.click()

        def choose(label):
            page.locator("#more-pages summary").click()
            page.locator("#more-pages").get_by_role("link", name=named(label), exact=True).click()

        page.get_by_label("The campaign's name").fill("Harbor City")
        press("Start the campaign")
        judge.table(named("Add a hero"))
        page.get_by_label(named("Name"), exact=True).fill("Ada")
        for group in ("Abilities", "Powers"):
            expect(page.get_by_role("group", name=named(group))).to_be_visible()
        judge.abilities()
        judge.write("Power", "Flight")
        judge.choose("Its rank", "Remarkable")
        judge.tap(named("Another power"))
        judge.tap(named("Add a character"))

        choose("Import")
        page.get_by_label("Or paste").fill(examples("moving-in")[0])
        press("See what is understood")
        press("Store it")

        choose("Invite")
        press("Let phones in", "switch")
        page.get_by_text(named("Link and QR code")).first.click()
        phone = visit(page.locator(".links details[open] code").inner_text())
        assert PHONES in phone.url

        press("Table", "link")
        judge.table(named("Start session"))
        judge.tap("Start session")
        expect(page.locator("main")).to_contain_text("Session 1 starts")
        judge.card("Ada")
        judge.tap(named("Agility"))
        expect(phone.locator("main")).to_contain_text("Ada: Agility")
        expect(page.locator("main")).to_contain_text("Ada: Agility")
        judge.table(named("Begin a fight"))
        judge.tap(named("Thug"))
        judge.digits("3")
        judge.tap(named("Add them"))
        judge.tap(named("Roll initiative"))
        expect(page.locator("main")).to_contain_text("A fight begins")
        judge.card("Ada")
        judge.tap(named("Bare hands"))
        judge.tap(named("Thug 1"))
        expect(page.locator("#result")).to_contain_text("Ada attacks Thug 1")
        judge.tap(named("Undo"))
        expect(page.locator("main")).to_contain_text("Struck")
        judge.table(named("End fight"))

        choose("House rules")
        press("Real dice", "link")
        press("Save")
        expect(page.locator("main")).to_contain_text("Saved")
        press("Table", "link")
        judge.card("Ada")
        judge.digits("47")
        judge.tap("Flight")
        expect(phone.locator("main")).to_contain_text("rolled 47")

        expect(page.locator("main")).to_contain_text("rolled 47")
        judge.table(named("End session"))
        judge.tap(named("End the session"))
        expect(page.get_by_role("button", name=named("Copy the recap"))).to_be_visible()

        choose("Downloads")
        with page.expect_download() as download:
            press("Download a backup", "link")
        download.value.save_as(tmp_path / "downloaded.karma")
        choose("All campaigns, or quit")
        press("Quit")
        expect(page.get_by_role("heading")).to_have_text("karmaledger has stopped")
        expect(phone.locator("#pulse")).to_have_text("Reconnecting")

    finish_backups()
    (kept,) = kept_backups(tmp_path / "documents" / "harbor-city.karma")
    assert Table(kept.path)("verify")["seal"] == Table(tmp_path / "downloaded.karma")("verify")["seal"]


def test_the_examples_of_moving_in_are_read_as_the_page_says(table, tmp_path):
    table("init Harbor")
    for number, example in enumerate(examples("moving-in")):
        file = tmp_path / f"{number}.txt"
        file.write_text(example, encoding="utf-8")
        table(f"import {file}" + " --answer public" * ("Secret:" in example))
    table("check Cinder karma.earned=30")
    recap = table.text("recap --session 1")
    assert "lantern" in recap
    assert "smuggler" not in recap
    assert "smuggler" in table.text("log")


def test_the_home_page_and_the_judges_pages_are_accessible_and_fit_a_phone(evening, tmp_path, visit):
    from axe_playwright_python.sync_playwright import Axe

    keep_backup(evening.path)
    with at_home(tmp_path / "documents", evening.path) as home:
        judge = home.base_url.join(re.search(r'href="(/\w{32}/)"', home.get("").text)[1])
        preview = home.post(judge.join("import"), files={"files": ("cinder.txt", SHEET)}).url
        addresses = [home.base_url.join(it) for it in ("./", "backups", "/no-such-link/")]
        addresses += [judge.join(it) for it in ("invite", "house-rules?topic=deeds", "import", "downloads")]
        page = visit("about:blank")
        for address in (*addresses, preview):
            page.goto(str(address))
            assert [it["id"] for it in Axe().run(page).response["violations"]] == [], address
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
