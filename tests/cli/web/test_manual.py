"""The manual as the page serves it, and the Help link that leads there from each screen."""

import re
import subprocess
import sys
from urllib.parse import urldefrag, urljoin

import httpx
import pytest

from cli.web.manual.chapters import PARTS, chapter, chapters
from cli.web.manual.topics import TOPICS, address_of
from cli.web.pages.routes import ROUTES
from ledger.system import system_names
from tests.cli.web.hosting.hosted import hosted
from tests.cli.web.reading import Reading
from tests.cli.web.test_accessibility import faults
from tests.cli.web.test_home import at_home, folder, new  # noqa: F401
from tests.cli.web.test_pocket import pocket
from tests.cli.web.test_site import export
from tests.table import ROOT

HTML = {"Accept": "text/html"}
TEMPLATES = ROOT / "cli" / "web" / "templates"


def help_of(client, address, **options):
    """Follows a screen's one Help link, and says where in the manual it led."""
    screen = client.get(address, headers=HTML, **options)
    (link,) = re.findall(r'<a id="help"[^>]* href="([^"]+)"', screen.text)
    target = urljoin(str(screen.url), link)
    answer = client.get(target)
    assert answer.status_code == 200, (address, target)
    anchor = urldefrag(target).fragment
    assert not anchor or f'id="{anchor}"' in answer.text, (address, target)
    return target.partition("/help/")[2]


def leads_somewhere(link):
    address, anchor = urldefrag(link)
    return address in chapters() and (not anchor or f' id="{anchor}"' in chapters()[address].html)


def test_every_topic_is_a_page_and_a_heading_of_the_manual_and_players_are_not_sent_to_the_judges():
    for game in system_names():
        targets = {address_of(page.format(game=game)) for pages in TOPICS.values() for page in pages}
        assert [target for target in targets if not leads_somewhere(target)] == []
    assert [page for _, page in TOPICS.values() if page.startswith("judge/")] == []


def test_every_page_of_a_campaign_has_help_for_its_reader(shared):
    query = {"name": "@2", "path": "name", "number": 1}
    for reader in ("Judge", "Ada", "Players"):
        for page in ROUTES:
            found = help_of(shared.client, shared.link(reader) + page, params=query)
            assert found == address_of(TOPICS[page][reader != "Judge"].format(game="faserip")), page
    for page in ("invite", "house-rules", "import", "downloads"):
        assert help_of(shared.client, shared.link("Judge") + page) == address_of(TOPICS[page][0])


def test_a_notice_has_help_even_for_someone_whose_link_does_not_work(shared):
    assert help_of(shared.client, shared.link("Judge") + "no/such/page") == "judge-trouble"
    assert help_of(shared.client, shared.link("Judge") + "nothing") == "judge-trouble"
    assert help_of(shared.client, shared.link("Ada") + "invite") == "players-playing"
    for stranger in ("/", "/lost", "/lost/sheet"):
        assert help_of(shared.client, shared.web.origin + stranger) == "players-playing#join-the-game"


def test_the_home_page_has_help_before_any_campaign_and_says_none_once_it_has_stopped(folder):  # noqa: F811
    with at_home(folder) as home:
        assert help_of(home, "") == "judge-first-evening#start-a-campaign"
        assert help_of(home, "backups") == "judge-copies#go-back-to-a-backup"
        new(home)
        (manage,) = {link for link in Reading(home.get("").text).links if link.startswith("campaign?")}
        assert help_of(home, manage) == "judge-copies#rename-copy-or-put-away"
        assert Reading(home.post("quit").text).links == []


def test_beside_a_damaged_campaign_help_says_how_to_get_it_back(folder):  # noqa: F811
    with at_home(folder) as home:
        new(home)
        next(folder.rglob("*.karma")).with_name("torn.karma").write_text("torn")
        assert help_of(home, "") == "judge-trouble#a-campaign-will-not-open"


def test_a_hosted_server_has_help_under_its_own_path_for_judges_players_and_strangers(shared, tmp_path):
    with hosted(tmp_path / "hosted") as host:
        judge = host.judge()
        key = host.campaign(judge, shared.table.path)
        for page in (
            "home/",
            "home/devices",
            host.at(key, "Judge", "invite"),
            host.at(key, "Judge", "discord"),
        ):
            assert help_of(judge, page).startswith("judge-"), page
        ada = host.player(key, "Ada")
        for page in ("home/", "home/devices", host.at(key, "Ada"), host.at(key, "Judge")):
            assert help_of(ada, page).startswith("players-"), page
        for page in ("", "home/", "join/spent", host.invitation(key, "Bo")):
            assert help_of(host.browser(), page) == "players-playing#join-the-game", page


def test_every_kind_of_screen_has_help():
    """The frames that the tests above do not reach would show here, and so would a new one."""
    texts = {
        path.relative_to(TEMPLATES).as_posix(): path.read_text("utf-8") for path in TEMPLATES.rglob("*.html")
    }
    framed = {name for name, text in texts.items() if 'extends "frame.html"' in text or "<!doctype" in text}
    without = {name for name in framed if "help_link(" not in texts[name] and "live_menu" not in texts[name]}
    assert without == {"frame.html", "manual.html", "pocket/sheet.html"}
    assert {name[:-5] for name, text in texts.items() if 'extends "home/base.html"' in text} <= set(TOPICS)


def test_the_contents_lead_to_every_page_and_no_link_in_the_manual_is_dead(shared):
    start = f"{shared.web.origin}/help/"
    written = {f"{part}-{file.stem}" for part in PARTS for file in (ROOT / "docs" / part).glob("*.md")}
    assert written and set(Reading(shared.client.get(start).text).links) == {*written, "./", "#main"}
    for address in written:
        answer = shared.client.get(start + address)
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        links = set(Reading(answer.text).links) - {"./", "#main"}
        inner = (
            address + link if link[0] == "#" else link for link in links if not link.startswith("https:")
        )
        assert [link for link in inner if not leads_somewhere(link)] == [], address


@pytest.mark.parametrize(
    "address", ["nothing", "judge/table", "static/nothing", "judge-table.md", "terminal-prompt"]
)
def test_nothing_else_is_served_there(shared, address):
    assert shared.client.get(f"{shared.web.origin}/help/{address}").status_code == httpx.codes.NOT_FOUND


def test_links_anchors_and_tables_are_made_to_fit_and_html_stays_text():
    text = """# A `title`
## Roll, then pay!
## Roll, then pay!
[Here](#roll-then-pay-1), [there](../rules/gurps.md#stunts), [beside](story.md), [flags](../terminal/prompt.md#x) <b>

| Rank | Number |
|---|--:|
| Good | 10 |
"""
    made = chapter(text, "judge")
    assert (made.title, list(made.sections)) == ("A title", ["roll-then-pay", "roll-then-pay-1"])
    assert Reading(made.html).links == ["#roll-then-pay-1", "rules-gurps#stunts", "judge-story"]
    assert "flags (docs/terminal/prompt.md, in karmaledger's source) &lt;b&gt;" in made.html
    assert '<td data-label="Number">10' in made.html and "style=" not in made.html


def test_a_site_and_a_pocket_sheet_have_no_link_to_the_manual(evening, tmp_path):
    files = export(evening, tmp_path / "site") | {"pocket.html": pocket(evening).read_text("utf-8")}
    pages = {name: Reading(text).links for name, text in files.items() if name.endswith(".html")}
    assert [name for name, links in pages.items() if any("help" in link for link in links)] == []


def test_markdown_is_not_loaded_until_the_manual_is_asked_for():
    check = "import sys, cli.tools.open.running, cli.web.hosting.app; sys.exit('markdown_it' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=False).returncode == 0


def test_help_opens_beside_the_screen_and_back_returns_to_it_as_it_was_left(shared, visit):
    log = visit(shared.link("Judge") + "log")
    log.fill("[name=search]", "half typed")
    assert not log.is_visible("#help")
    log.click("#more-pages summary")
    with log.expect_popup() as opened:
        log.click("#help")
    manual = opened.value
    manual.click(".bar >> text=Contents")
    with manual.expect_event("close"):
        manual.click("#back", no_wait_after=True)
    assert log.input_value("[name=search]") == "half typed"
    assert not log.is_visible("#help"), "the menu would cover the screen"


def test_without_a_tab_of_its_own_back_leads_to_the_screen_that_was_left(shared, visit):
    page = visit(screen := shared.link("Ada") + "log")
    page.evaluate("location.assign(document.getElementById('help').href)")
    page.click(".bar >> text=Contents")
    page.click("#back")
    page.wait_for_url(screen)


def test_every_page_of_the_manual_fits_a_phone_without_scrolling_sideways(shared, visit):
    page = visit(start := f"{shared.web.origin}/help/")
    too_wide = """all('html, .scroll, pre')
        .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.innerText)"""
    for address in chapters():
        page.goto(start + address)
        assert page.evaluate(too_wide) == [], address


@pytest.mark.parametrize("address", ["", "judge-table", "rules-house-rules"])
def test_axe_finds_nothing_in_the_manual(shared, visit, address):
    assert faults(visit(f"{shared.web.origin}/help/{address}"), ("light", "dark")) == []
