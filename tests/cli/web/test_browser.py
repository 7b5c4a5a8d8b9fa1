import re

import pytest

from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.serving import serving
from tests.cli.web.test_site import export


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


def filled(page, title, **fields):
    """The form's own button, once its fields are filled in by their labels."""
    page.get_by_role("navigation", name="Actions").get_by_role("link", name=title, exact=True).click()
    form = page.get_by_role("form", name=title, exact=True)
    for label, value in fields.items():
        field = form.get_by_label(label.replace("_", " "), exact=True)
        if label in ("Who", "Needs"):
            field.select_option(label=value)
        else:
            field.fill(value)
    return form.get_by_role("button", name=title, exact=True)


def command(page, line):
    page.get_by_label("Any command").fill(line)
    page.keyboard.press("Enter")


def test_the_judge_plays_an_evening_and_it_arrives_on_a_players_page(table, tmp_path, visit, expect):
    table("init Harbor --seed 1")
    with serving(table.path, tmp_path / "links.json") as served:
        judge, players = visit(served.link("Judge")), visit(served.link("Players"))

        def records(button, number):
            button.click()
            expect(judge.locator("#answer")).to_contain_text(f"#{number}")
            expect(players.locator("#rest")).to_contain_text(f"#{number}")

        stats = {"F_A_S_E_R_I_P": "Ex Rm Gd Ex Ty Gd Ex"}
        records(filled(judge, "Add character", Name="Ada", Powers="Flight=Rm\nArmor=Gd", **stats), 2)
        records(filled(judge, "Start session", Title="The <b>Docks</b>"), 3)
        expect(players.get_by_role("heading", level=1)).to_have_text("The <b>Docks</b>")
        records(
            filled(judge, "Roll", Who="Ada", Trait="Agility", Needs="yellow", Karma="ask", Real_dice="50"), 4
        )
        records(judge.locator("#choices").get_by_role("button", name="Pay for yellow (6)"), 5)

        filled(judge, "Award", Who="The party", Amount="400", Reason="saved the ferry").dblclick(delay=60)
        expect(players.locator("#rest")).to_contain_text("saved the ferry")
        records(filled(judge, "Damage", Who="Ada", Amount="15"), 7)
        records(judge.get_by_role("button", name="Next turn"), 8)
        records(filled(judge, "Add stunt", Stunt="Loop", Power="Flight"), 9)
        records(filled(judge, "Try stunt", Stunt="Loop", Real_dice="99"), 10)

        filled(judge, "Bank", Amount="9000").click()
        expect(judge.get_by_role("alert")).to_contain_text("Not recorded")
        expect(judge.locator("#bank-arg1")).to_have_value("9000")
        records(filled(judge, "Bank", Amount="100"), 11)
        records(filled(judge, "Advance", Trait="Reason", To="7"), 12)
        records(judge.get_by_role("button", name="Undo"), 13)

        command(judge, 'note "a zebra waits" --secret')
        expect(players.locator("#rest")).to_contain_text("#14")
        assert keeps_secrets(players.content())

        ada = visit(served.link("Ada"))
        filled(ada, "Spend", Amount="5", Reason="a cab").click()
        expect(judge.locator("#rest")).to_contain_text("a cab")
        table("damage Ada 5")  # From outside the server.
        expect(players.locator(".party")).to_contain_text("60/80")
        assert table.show("Ada", "karma.earned") == 195


def test_the_timeline_is_dragged_played_and_addressed(shared, visit, expect):
    page = visit(shared.link("Players") + "replay")
    page.locator("#at").fill("7")
    expect(page.locator("#party")).to_contain_text("500")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#party")).to_contain_text("530")
    expect(page).to_have_url(re.compile(r"replay\?at=8$"))
    page.locator("#at").fill("11")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#moment")).to_contain_text("#13")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_site_replays_from_disk(evening, tmp_path, visit, expect):
    export(evening, tmp_path / "site", players=True)
    page = visit((tmp_path / "site" / "replay.html").as_uri() + "#at=7&name=%402")
    expect(page.locator("#sheet")).to_contain_text("500")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#sheet")).to_contain_text("530")
    for at in (2, 8):  # Into another part, and back.
        page.locator("#at").fill(str(at))
        expect(page.locator("#moment")).to_contain_text(f"#{at}")
    page.locator("#moment").get_by_role("link", name="#8").click()
    expect(page.locator(":target")).to_contain_text("saved the ferry")


def test_forms_work_without_scripts(served, evening, visit, expect):
    page = visit(served.link("Ada"), java_script_enabled=False)
    filled(page, "Bank", Amount="5").click()
    expect(page.locator("#answer")).to_contain_text("#14")
    assert evening.show("Ada", "karma.advancement") == 65


def test_no_page_is_wider_than_a_phone_and_print_leaves_out_the_forms(shared, visit, expect):
    page = visit(shared.link("Judge"))
    for address in ("", "log", "replay", "pools", "audit", "stats", "rules", "invite", "sheet?name=Ada"):
        page.goto(shared.link("Judge") + address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
    page.emulate_media(media="print")
    expect(page.locator(".desk")).to_be_hidden()
    expect(page.locator(".chart")).to_be_visible()
