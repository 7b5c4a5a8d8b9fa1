"""Several processes on one PostgreSQL database, and only one on a folder."""

import html
import json
import re
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from threading import Event
from types import SimpleNamespace

import httpx
import pytest

from cli.tools import leading
from cli.web.hosting.records import prune
from cli.web.hosting.register import DAY
from ledger.store import connections
from ledger.store.connections import MOST_CONNECTIONS
from tests.cli.web.hosting.debian import Debian, once_it_answers
from tests.cli.web.hosting.hosted import Proxy, hosted
from tests.cli.web.hosting.processes import hosting, new_database, soon
from tests.cli.web.test_judges_pages import SHEET
from tests.faults.soak import reasons
from tests.store.places import needs_postgres, sql, verdict
from tests.table import PROGRAM, ROOT, Table

URL = "https://games.example.org/karma"
OURS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'karmaledger'"


@pytest.fixture
def database():
    with new_database() as database:
        yield database


@pytest.fixture
def host(database):
    with hosted(database=database) as host:
        yield host


@pytest.fixture
def other(host, database, tmp_path):
    with hosting(tmp_path / "other.log", URL, "--database", database) as other:
        yield other


@pytest.fixture
def there(other):
    """Gives the same browser, as it is when the proxy leads it to the other process."""
    with ExitStack() as stack:
        yield lambda browser: stack.enter_context(
            httpx.Client(transport=Proxy(other.port), cookies=browser.cookies, trust_env=False, timeout=60)
        )


def award(browser, address, reason):
    sent = {"line": f"award Bo 1 {reason}", "nonce": reason}
    return browser.post(f"{address}do", data=sent, headers={"X-Answer-Only": "1"})


def entries(lines):
    return (int(line[3:]) for line in lines if line.startswith("id:"))


def test_a_write_and_a_removal_on_one_process_hold_on_the_other(host, judge, key, there):
    sam, ada = host.player(key, "Ada"), host.at(key, "Ada")
    with there(sam).stream("GET", f"{ada}events?after=13") as stream:
        heard = entries(stream.iter_lines())
        award(judge, host.at(key, "Judge"), "first").raise_for_status()
        assert next(heard) == 14
        judge.post("home/devices", data={"remove": host.device(sam).id})
        assert there(sam).get(ada).status_code == 403
        assert not list(heard)


def test_what_was_announced_while_a_process_could_not_hear_is_caught_up(host, judge, key, there, database):
    sam, kim = host.player(key, "Ada"), host.player(key, "Bo")
    with (
        there(sam).stream("GET", host.at(key, "Ada", "events?after=13")) as removed,
        there(kim).stream("GET", host.at(key, "Bo", "events?after=13")) as staying,
    ):
        # Nobody announces this, just as if the announcement had been lost with the connection.
        host.register.query("DELETE FROM devices WHERE id = ?", host.device(sam).id)
        assert len(sql(database, f"SELECT pg_terminate_backend(pid) {OURS} AND query LIKE ?", "LISTEN%")) == 2
        award(judge, host.at(key, "Judge"), "unheard").raise_for_status()
        assert next(entries(staying.iter_lines())) == 14
        assert sum(line.startswith(": ping") for line in removed.iter_lines()) < 3


def test_an_invitation_works_once_among_all_the_processes(host, key, there):
    link, browsers = host.invitation(key, "Ada"), [host.browser() for _ in range(3)]
    browsers += [there(host.browser()) for _ in range(3)]
    with ThreadPoolExecutor(len(browsers)) as pool:
        statuses = Counter(pool.map(lambda browser: browser.post(link).status_code, browsers))
    assert statuses == {303: 1, 403: 5}


def test_a_switch_holds_on_every_process(host, judge, key, there):
    invite = host.at(key, "Judge", "invite")
    assert 'aria-checked="true"' not in there(judge).get(invite).text
    host.hosting.campaigns.pages_of(key).player_dice = True
    assert 'aria-checked="true"' in there(judge).get(invite).text


def test_an_import_goes_on_wherever_each_request_lands_and_is_its_senders_alone(host, judge, key, there):
    address, table = host.at(key, "Judge", "import"), Table(host.hosting.campaigns.location(key))
    shown = host.at(key, "Judge", judge.post(address, files={"files": ("c.txt", SHEET)}).headers["location"])
    assert "Cinder" not in host.owner.get(shown).text
    found = re.findall(r'name="(upload|seal)" value="([^"]*)"', there(judge).get(shown).text)
    fields = {name: html.unescape(value) for name, value in found}
    for browser in (there(judge), judge):
        assert "Stored: 1 new" in browser.post(address, data=fields, follow_redirects=True).text
    assert table.show("Cinder", "name") == "Cinder"
    assert "taken back" in judge.post(address, data={**fields, "undo": "1"}, follow_redirects=True).text


def test_a_process_has_few_connections_and_is_quiet_when_idle(host, judge, night_watch, database):
    addresses = [host.at(host.campaign(judge, night_watch), "Judge") for _ in range(MOST_CONNECTIONS + 4)]
    with ExitStack() as stack:
        streams = [stack.enter_context(judge.stream("GET", f"{it}events")).iter_lines() for it in addresses]
        assert all(next(lines).startswith("retry") for lines in streams)
        with ThreadPoolExecutor(len(addresses)) as pool:
            assert all(page.is_success for page in pool.map(judge.get, addresses))
        assert len(sql(database, f"SELECT pid {OURS} AND query LIKE ?", "LISTEN%")) == 1
        assert len(sql(database, f"SELECT pid {OURS}")) <= MOST_CONNECTIONS + 1

        def asks_nothing_for_a_second():
            before = sql(database, f"SELECT max(query_start) {OURS}")
            time.sleep(1)
            return sql(database, f"SELECT max(query_start) {OURS}") == before

        soon(asks_nothing_for_a_second, 10)


def test_without_its_database_it_ends_the_streams_names_nothing_and_comes_back(
    host, judge, key, database, monkeypatch
):
    monkeypatch.setattr(connections, "RESTART_SECONDS", 0)
    name, address = database.rpartition("/")[2], host.at(key, "Judge")
    with judge.stream("GET", f"{address}events") as stream:
        sql(needs_postgres(), f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        sql(
            needs_postgres(),
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = ?",
            name,
        )
        stream.read()
    for answer in (judge.get(address), award(judge, address, "lost"), host.browser().get("health")):
        assert answer.status_code == 503 and name not in answer.text
    sql(needs_postgres(), f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert "#14" in award(judge, address, "kept").text


def test_a_person_has_four_uploads_for_a_day(host, judge, key):
    sent = [judge.post(host.at(key, "Judge", "import"), files={"files": ("c.txt", SHEET)}) for _ in range(5)]

    def held():
        prune(host.register)
        return ["Cinder" in judge.get(host.at(key, "Judge", it.headers["location"])).text for it in sent]

    assert held() == [False, True, True, True, True]
    host.register.clock = lambda: time.time() + DAY
    assert not any(held())


def test_a_duty_stops_when_the_lead_is_lost_and_begins_again_when_it_is_back(monkeypatch):
    monkeypatch.setattr(leading, "ASK_SECONDS", 0.01)
    answers, terms = iter([False, True, True, False, True]), []
    lead = SimpleNamespace(is_ours=lambda: next(answers, True), resign=lambda: terms.append("resigned"))
    with leading.leading(lead, [terms.append]):
        soon(lambda: len(terms) == 2)
        assert [deposed.is_set() for deposed in terms] == [True, False]
    assert terms[1].is_set() and terms[2:] == ["resigned"]


def run_host(*options):
    words = [*PROGRAM, "host", "--url", URL, *map(str, options)]
    return subprocess.run(words, capture_output=True, text=True, timeout=120)


def test_a_folder_has_one_process_but_another_may_print_an_invitation(tmp_path):
    data = ("--data", tmp_path / "data")
    with hosting(tmp_path / "log", URL, *data) as first:
        refused = run_host(*data, "--port", 0)
        assert refused.returncode == 1 and "Another karmaledger is hosting" in refused.stderr
        link = json.loads(run_host(*data, "--new-owner", "--json").stdout)["invitation"]
        with httpx.Client(transport=Proxy(first.port), trust_env=False, timeout=60) as browser:
            assert [browser.post(it).status_code for it in (first.invitation, link)] == [403, 303]
    with hosting(tmp_path / "log", URL, *data) as after_a_kill:
        soon(after_a_kill.leads)
        after_a_kill.running.terminate()
        assert after_a_kill.running.wait(60) == 0


def test_the_command_of_a_running_process_prints_an_invitation_with_new_owner(other, database, host, there):
    same = ("--database", database, "--port", other.port)
    assert "Cannot listen" in run_host(*same).stderr
    link = json.loads(run_host(*same, "--new-owner", "--json").stdout)["invitation"]
    assert there(host.browser()).post(link).status_code == 303


@pytest.mark.parametrize("address", ["postgresql://jo:hunter2@127.0.0.1/games#one", "games.db", ""])
def test_an_address_that_names_no_database_is_refused_without_its_password(address):
    refused = run_host("--database", address)
    assert refused.returncode and "--database names" in refused.stderr and "hunter2" not in refused.stderr


def name_both_to_caddy(server, other_port):
    """The manual's site for several processes, in place of that for one."""
    manual = (ROOT / "docs" / "hosting" / "hosting.md").read_text(encoding="utf-8")
    (site,) = [it for it in re.findall(r"(?s)```caddyfile\n(.*?)```", manual) if "lb_try_duration" in it]
    ours = {"games.example.org": server.site, ":8420": f":{server.port}", ":8421": f":{other_port}"}
    file = server.root / "etc/caddy/Caddyfile"
    options = file.read_text().partition(server.site)[0]
    file.write_text(options + re.sub("|".join(ours), lambda found: ours[found[0]], site))


def test_an_evening_behind_caddy_outlives_the_process_that_leads(database, night_watch, tmp_path, visit):
    from playwright.sync_api import expect

    with Debian(tmp_path) as server, ExitStack() as stack:
        url, deeds, halfway = server.url[:-1], [f"deed-{number}" for number in range(60)], Event()

        def start(name, port):
            return stack.enter_context(hosting(tmp_path / name, url, "--database", database, port=port))

        def by_caddy(browser):
            client = httpx.Client(cookies=browser.cookies, verify=False, trust_env=False, timeout=60)
            return stack.enter_context(client)

        def press(browser, reasons):
            """As the page does, it sends the same press again until it has an answer."""
            for reason in reasons:

                def is_answered(reason=reason):
                    with suppress(httpx.TransportError):
                        status = award(browser, judges, reason).status_code
                        assert status == 200 or status >= 500
                        return status == 200

                soon(is_answered)
                if reason == deeds[20]:
                    halfway.set()

        def follow(browser):
            """The entries that it was told of, and how many streams that took."""
            told, streams = [13], 0
            while told[-1] < 13 + len(deeds) and (streams := streams + 1) < 100:
                with (
                    suppress(httpx.TransportError),
                    browser.stream("GET", f"{adas}events?after={told[-1]}") as it,
                ):
                    for entry in entries(it.iter_lines()):
                        told.append(entry)
                        if entry == 13 + len(deeds):
                            break
            return told[1:], streams

        first = start("first.log", server.port)
        soon(first.leads)
        second = start("second.log", 0)
        assert first.invitation and not second.invitation
        name_both_to_caddy(server, second.port)
        server.start_caddy()
        assert once_it_answers(f"{url}/health").is_success

        # This one only seats the table. Caddy does not know of it, and it never leads.
        host = stack.enter_context(hosted(url=url, database=database))
        key = host.campaign(judge := host.judge(), night_watch)
        judges, adas, sam = host.at(key, "Judge"), host.at(key, "Ada"), host.player(key, "Ada")
        pages = [visit(host.invitation(key, it), ignore_https_errors=True) for it in ("Ada", "Bo", "Players")]
        for page in pages:
            page.get_by_role("button", name="Accept").click()
            expect(page.locator("#pulse")).to_have_text("Live", timeout=60_000)
        assert not second.leads() and not host.hosting.stacks.vault.listed("true")

        with ThreadPoolExecutor(12) as pool:
            followers = [pool.submit(follow, by_caddy(sam)) for _ in range(8)]
            pressers = [pool.submit(press, by_caddy(judge), deeds[turn::4]) for turn in range(4)]
            assert halfway.wait(120)
            first.running.kill()
            for presser in pressers:
                presser.result()
            told, streams = zip(*(follower.result() for follower in followers), strict=True)
        assert max(streams) > 1 and all(it == [*range(14, 14 + len(deeds))] for it in told)

        press(by_caddy(judge), deeds)  # Now the survivor gets each that the other had stored.
        table = Table(host.hosting.campaigns.location(key))
        assert reasons(table, 13) == Counter(deeds) and verdict(table)["ok"]
        for page in pages:
            expect(page.locator("body")).to_have_attribute("data-head", str(13 + len(deeds)), timeout=60_000)
            expect(page.locator("#pulse")).to_have_text("Live", timeout=60_000)
        assert len(soon(lambda: host.hosting.stacks.vault.listed("true"))) == 1 and second.leads()

        again = start("again.log", server.port)
        with httpx.Client(transport=Proxy(again.port), cookies=judge.cookies, trust_env=False) as browser:
            (cookie,) = pages[0].context.cookies()
            browser.post(f"{url}/home/devices", data={"remove": host.register.device(cookie["value"]).id})
        expect(pages[0].locator("h1")).to_have_text("You need an invitation", timeout=60_000)
        assert not again.leads()
        for process in (second, again):
            process.running.terminate()
            assert process.running.wait(60) == 0 and "Traceback" not in process.log.read_text()
