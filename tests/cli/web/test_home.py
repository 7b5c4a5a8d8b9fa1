"""The home page. The network switch is tried on a second loopback address."""

import asyncio
import html
import json
import os
import plistlib
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread
from urllib.request import urlopen

import httpx
import pytest

from cli.application.files.backups import keep_backup
from cli.tools import TOOLS
from cli.tools.open import icon
from cli.tools.open.failure import show_failure
from cli.tools.open.running import home_at, serve_home
from cli.web.server import network
from cli.web.server.listening import listen
from tests.cli.web.test_judges_pages import SHEET
from tests.compatibility.released import released
from tests.table import PROGRAM, ROOT, Table

PHONES = "127.0.0.2"
second_loopback = pytest.mark.skipif(sys.platform == "darwin", reason="it has one loopback address")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KARMALEDGER_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("KARMALEDGER_CAMPAIGNS", str(tmp_path / "documents"))
    return tmp_path / "documents"


@contextmanager
def at_home(folder, *elsewhere):
    with listen("127.0.0.1", 0) as listener:
        home = home_at(listener, folder, lambda: list(elsewhere), TOOLS)
        home.network.addresses = lambda: [PHONES]
        thread = Thread(target=asyncio.run, args=(serve_home(home, listener),), daemon=True)
        thread.start()
        options = {"headers": {"Accept": "text/html"}, "follow_redirects": True, "timeout": 60}
        with httpx.Client(base_url=home.address, trust_env=False, **options) as client:
            client.get("")
            try:
                yield client
            finally:
                home.stop()
                thread.join(30)


@pytest.fixture
def home(folder):
    with at_home(folder) as client:
        yield client


def new(home, name="Harbor City", game="faserip/case"):
    return home.post("new", data={"name": name, "game": game})


def value_of(page, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]+)"', page.text)[1])


def test_several_campaigns_are_made_and_played_in_one_server(home, folder):
    games = re.findall(r'name="game" value="([^"]+)"', home.get("").text)
    links = [str(new(home, "Same <Name>", game).url) for game in games]
    assert len(set(links)) == len(list(folder.glob("*.karma"))) == 4
    assert home.post(links[0] + "do", data={"line": "note hello"}).status_code == 200
    assert ["hello" in home.get(it + "log").text for it in links] == [True, False, False, False]
    assert home.get("").text.count("Same &lt;Name&gt;") == 4
    assert home.get(links[0] + "home").url == home.base_url


@pytest.mark.parametrize(
    ("name", "game", "cause"),
    [(" ", "faserip/case", "a name"), ("X", "chess/", "no game system"), ("X", "faserip/my.toml", "listed")],
)
def test_a_bad_new_campaign_is_refused_and_leaves_no_file(home, folder, name, game, cause):
    answer = new(home, name, game)
    assert answer.status_code == 422 and cause in answer.text and not list(folder.glob("*"))


def test_the_demo_is_played_once(home):
    first, second = (home.post("demo", data={"system": "gurps"}) for _ in range(2))
    assert first.status_code == 200 and first.url == second.url != home.base_url


def test_links_work_again_after_a_restart_and_other_folders_are_listed(evening, folder):
    with at_home(folder, evening.path.parent) as home:
        (path,) = re.findall(r'href="(/\w{32}/)"', home.get("").text)
    with at_home(folder, evening.path.parent) as home:
        assert "Night Watch" in home.get(home.base_url.join(path)).text


@pytest.mark.parametrize("form", ["karma", "jsonl", "journal"])
def test_a_whole_campaign_is_imported_as_a_new_one(home, folder, evening, form):
    data = evening.path.read_bytes() if form == "karma" else evening.text(f"export --format {form}").encode()
    assert "Ada" in home.post("import", files={"files": (f"../old.{form}", data)}).text
    assert Table(folder / "night-watch.karma").show("Ada", "karma") == evening.show("Ada", "karma")
    cut = home.post("import", files={"files": ("cut", data[:700] + b' "\n')})
    assert cut.status_code == 422 and "cut: " in cut.text and len(list(folder.iterdir())) == 1


@pytest.mark.parametrize("form", ["jsonl", "journal"])
def test_a_restored_export_says_where_it_ends(home, heroes, form):
    heroes("session start --date 1986-05-01")
    page = home.post("import", files={"files": ("old", heroes.text(f"export --format {form}"))}).text
    assert "Restored 4 entries to test.karma. It ends during session 1 of 1 May 1986." in page


def test_a_journal_that_stops_short_is_restored_only_when_asked_again(home, folder, heroes):
    short = {"files": ("short", heroes.text("export --format journal").partition("character add Bo")[0])}
    refused = home.post("import", files=short)
    assert refused.status_code == 422 and "holds 2 of its 3 entries" in refused.text
    assert "--edited" not in refused.text and not list(folder.glob("*"))
    (again,) = re.findall(r'action="(import\?edited[^"]+)"', refused.text)
    assert "Restored 2 entries" in home.post(again, files=short).text


def test_a_released_journal_that_stops_short_is_restored_with_a_warning(home):
    short = released("gurps.journal.gz", "1.1.0").partition(b"  # 5\n")[0]
    page = home.post("import", files={"files": ("short", short)}).text
    assert "stops short: it holds 5 of its" in page and "Restored 5 entries" in page


def test_a_journal_cannot_bring_in_this_computers_files(home, folder, tmp_path):
    (tmp_path / "private.txt").write_text(SHEET)
    journal = f"# karmaledger journal\ninit Trap\nimport '{tmp_path / 'private.txt'}'\n"
    answer = home.post("import", files={"files": ("trap.journal", journal)})
    assert answer.status_code == 422 and "Line 3" in answer.text and not list(folder.glob("*"))


def test_a_sheet_is_handed_to_a_campaign_that_is_started_for_it(home):
    page = home.post("import", files={"files": ("c.txt", SHEET)}).text
    (key,) = re.findall(r'name="upload" value="(\w+)"', page)
    preview = home.post("new", data={"name": "Harbor", "game": "faserip/case", "upload": key}).text
    assert "What was understood" in preview and "Cinder" in preview


def test_a_sheet_is_handed_to_the_campaign_that_is_chosen(home):
    new(home)
    (path,) = re.findall(
        r'href="(/[^"]+upload=\w+)"', home.post("import", files={"files": ("c.txt", SHEET)}).text
    )
    assert "Cinder" in home.get(home.base_url.join(path)).text


def test_a_damaged_campaign_offers_its_backup_which_is_restored_under_a_new_name(home, folder):
    link = str(new(home).url)
    keep_backup(path := folder / "harbor-city.karma")
    path.write_bytes(broken := b"x" * 5000)
    assert "A backup of" in home.get(link).text
    restored = home.post("restore", data={"backup": value_of(home.get(""), "backup")})
    assert restored.status_code == 200 and "Harbor City" in restored.text and restored.url != link
    assert path.read_bytes() == broken and len(list(folder.glob("harbor-city-restored-*.karma"))) == 1
    assert home.post("restore", data={"backup": f"../../../{path}"}).status_code == 422


def test_what_is_intact_in_a_damaged_campaign_is_rescued(home, folder, evening):
    folder.mkdir()
    evening.script("\n".join(f"note {'x' * 900}" for _ in range(60)))
    (folder / "cut.karma").write_bytes(evening.path.read_bytes()[:-20_000])
    assert home.post("rescue", data={"file": evening.path.as_uri()}).status_code == 422
    assert "Ada" in home.post("rescue", data={"file": value_of(home.get(""), "file")}).text


@pytest.mark.parametrize("content", [b"", b"x" * 5000])
def test_no_rescue_is_offered_where_nothing_can_be_read(home, folder, content):
    folder.mkdir()
    (folder / "lost.karma").write_bytes(content)
    page = home.get("").text
    assert "lost.karma" in page and "Rescue" not in page and "makes a new campaign" not in page
    assert "No entry can be read" in page


def test_a_restored_backup_has_links_of_its_own(home, folder):
    link = str(new(home).url)
    keep_backup(folder / "harbor-city.karma")
    restored = home.post("restore", data={"backup": value_of(home.get("backups"), "backup")})
    home.post(link + "do", data={"line": "note original"})
    assert "original" in home.get(link + "log").text and "original" not in home.get(f"{restored.url}log").text


def test_the_backups_of_two_files_with_one_name_are_told_apart(home, folder, tmp_path):
    new(home)
    elsewhere = shutil.copy(folder / "harbor-city.karma", tmp_path / "harbor-city.karma")
    keep_backup(folder / "harbor-city.karma")
    keep_backup(elsewhere)
    page = home.get("backups").text
    assert ">harbor-city.karma<" in page and f">{elsewhere}<" in page


def test_the_home_page_has_the_guards_of_the_others(home, folder):
    assert "default-src 'none'" in home.get("").headers["content-security-policy"]
    assert home.get(home.base_url.join("/")).status_code == 403
    assert home.get(home.base_url.join(f"/{'0' * 32}/backups")).status_code == 403
    assert home.get("", headers={"Host": "evil.example"}).status_code == 400
    for address in ("new", "demo", "import", "restore", "rescue", "icon", "quit"):
        assert home.post(address, headers={"Origin": "http://evil.example"}).status_code == 403
        assert home.get(address).status_code == 405
    assert home.post("new", data={"name": "x" * 130_000}).status_code == 413
    assert home.post(new(home).url.join("new"), data={"name": "X", "game": "gurps/powers"}).status_code == 405


@second_loopback
def test_the_switch_lets_phones_reach_their_links_but_never_the_home_page(home):
    judge = new(home).url
    afar = judge.copy_with(host=PHONES)
    with pytest.raises(httpx.ConnectError):
        home.get(afar)
    assert "not encrypted" in home.get(judge.join("invite")).text
    assert home.post(judge.join("invite"), data={"network": "on", "address": "127.0.0.3"}).status_code == 422
    invite = home.post(judge.join("invite"), data={"network": "on", "address": PHONES})
    assert str(afar) in invite.text and "QR code of the link" in invite.text
    assert home.get(afar).status_code == 200
    for host in (PHONES, "localhost"):
        assert home.get(home.base_url.copy_with(host=PHONES), headers={"Host": host}).status_code == 403
    assert home.get(afar.join("home")).status_code == 404
    assert home.base_url.path not in "".join(
        home.get(afar.join(it)).text for it in ("", "invite", "downloads")
    )
    assert home.post(afar.join("invite"), data={"network": "off"}).status_code == 403
    with home.stream("GET", afar.join("events")) as stream:
        home.post(judge.join("invite"), data={"network": "off"})
        stream.read()
    with pytest.raises(httpx.ConnectError):
        home.get(afar)


@pytest.mark.parametrize("cookies", [{}, {"karmaledger_home": "0" * 32}, {"karmaledger_home": ""}])
def test_a_judges_link_alone_leads_to_no_other_campaign_even_from_this_computer(home, cookies):
    judge = new(home).url
    # Behind a proxy that rewrites Host, this is how everyone arrives.
    with httpx.Client(base_url=judge, cookies=cookies, trust_env=False, timeout=60) as visitor:
        assert visitor.get("home").status_code == visitor.get("home?backups=1").status_code == 404
        assert visitor.post("invite", data={"network": "off"}).status_code == 403
        pages = [visitor.get(page) for page in ("", "invite", "downloads")]
    assert not any(home.base_url.path in page.text or PHONES in page.text or page.cookies for page in pages)
    assert home.get(judge.join("home")).url == home.base_url


def test_the_home_pages_cookie_opens_nothing_by_itself(home):
    cookie = home.cookies["karmaledger_home"]
    for path in ("/", "/home", f"/{cookie}/", f"/{'0' * 32}/home"):
        assert home.get(home.base_url.join(path)).status_code == 403


@second_loopback
def test_each_switch_is_as_it_was_left_after_a_restart(folder):
    with at_home(folder) as home:
        invite = new(home).url.join("invite").path
    for position, count in (("on", 2), ("off", 0)):
        with at_home(folder) as home:
            for switch in ("network", "dice"):
                home.post(home.base_url.join(invite), data={switch: position, "address": PHONES})
        with at_home(folder) as home:
            assert home.get(home.base_url.join(invite)).text.count('aria-checked="true"') == count


def test_only_local_addresses_are_offered_and_a_home_networks_comes_first(monkeypatch):
    own = ["127.0.0.1", "172.17.0.1", "8.8.8.8", "10.0.0.5", "192.168.1.20"]
    monkeypatch.setattr(network, "own_addresses", lambda: iter(own))
    assert network.network_addresses() == ["192.168.1.20", "10.0.0.5", "172.17.0.1"]


@contextmanager
def started(words, **options):
    with subprocess.Popen(words, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_opening_it_again_shows_the_running_one_and_quit_stops_it(evening, tmp_path):
    line = [*PROGRAM, "open", "--port", "0", "--no-browser"]
    (tmp_path / "empty").mkdir()
    with started(line, stdout=subprocess.PIPE, cwd=tmp_path / "empty") as first:
        address = first.stdout.readline().strip()
        assert "Night Watch" not in httpx.get(address, trust_env=False, timeout=60).text
        second = subprocess.run([*line, "--json"], capture_output=True, check=True, cwd=evening.path.parent)
        assert json.loads(second.stdout) == {"url": address}
        assert "Night Watch" in httpx.get(address, trust_env=False, timeout=60).text
        assert "saved" in httpx.post(address + "quit", trust_env=False, timeout=60).text
        assert first.wait(60) == 0


WITHOUT_STREAMS = f"""
import sys, webbrowser
sys.path.insert(0, {str(ROOT)!r})
sys.stdin = sys.stdout = sys.stderr = None
webbrowser.open = lambda address: print(address, file=sys.__stdout__, flush=True)
from cli.main import open_home
open_home()
"""


def test_the_double_click_program_needs_no_console_even_to_fail(tmp_path):
    line = [sys.executable, "-c", WITHOUT_STREAMS, "--port", "0"]
    with started(line, stdout=subprocess.PIPE, cwd=tmp_path) as process:
        httpx.post(process.stdout.readline().strip() + "quit", trust_env=False, timeout=60)
        assert process.wait(60) == 0
    (tmp_path / "file").touch()
    places = {"KARMALEDGER_DATA": str(tmp_path / "file" / "data"), "HOME": str(tmp_path)}
    failed = subprocess.run(line, capture_output=True, text=True, env=os.environ | places, cwd=tmp_path)
    with urlopen(failed.stdout.strip()) as page:
        assert b"Cannot write in" in page.read()


@pytest.mark.skipif(sys.platform != "linux", reason="snaps are Linux's")
@pytest.mark.parametrize("place", ["home/Downloads", "home", "temporary"])
def test_the_failure_page_is_put_where_a_snaps_browser_reads_if_that_can_be_written(
    tmp_path, monkeypatch, place
):
    (tmp_path / place).mkdir(parents=True)
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.delenv("XDG_DOWNLOAD_DIR", raising=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    monkeypatch.setattr("webbrowser.open", (opened := []).append)
    show_failure("The disk is full.")
    (page,) = tmp_path.rglob("*.html")
    assert opened == [page.as_uri()] and page.is_relative_to(tmp_path / place)


@pytest.mark.skipif(sys.platform != "linux", reason="the folders are set as on Linux")
def test_an_icon_leads_to_the_program_on_each_system(tmp_path, monkeypatch):
    for name, place in (("HOME", ""), ("XDG_DATA_HOME", "share"), ("XDG_CONFIG_HOME", "config")):
        monkeypatch.setenv(name, str(tmp_path / place))
    monkeypatch.delenv("XDG_DESKTOP_DIR", raising=False)
    (tmp_path / "Desktop").mkdir()
    program = shutil.copy(__file__, tmp_path / "my app")
    for make in (icon.on_linux, icon.on_macos, icon.on_windows) * 2:
        make(program)
    assert f'Exec="{program}"' in (tmp_path / "share/applications/karmaledger.desktop").read_text()
    script = tmp_path / "Applications/karmaledger.app/Contents/MacOS/karmaledger"
    assert f"'{program}'" in script.read_text() and os.access(script, os.X_OK)
    bundle = plistlib.loads((script.parents[1] / "Info.plist").read_bytes())
    assert bundle["LSRequiresNativeExecution"] and bundle["LSArchitecturePriority"] == ["arm64", "x86_64"]
    assert (tmp_path / "Desktop/karmaledger.exe").read_bytes() == program.read_bytes()
