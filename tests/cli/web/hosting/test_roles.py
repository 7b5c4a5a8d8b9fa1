"""Every route against every role. The routes are the application's own, so a new one is tried at once."""

import re
import time
from contextlib import nullcontext
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest

from cli.web.hosting.invitations import LIFE
from cli.web.hosting.seats import Seat
from cli.web.pages.routes import ROUTES
from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.hosting.hosted import hosted, invitation_in
from tests.cli.web.hosting.processes import new_database
from tests.cli.web.hosting.reading import whole
from tests.table import Table

SEATS = ("Judge", "Players", "Ada", "Bo")
STRANGERS = ("stranger", "forged cookie", "removed", "signed out", "used invitation", "expired invitation")
# The seats of Night Watch that each role may take. Kim is the Judge of another campaign.
ROLES = {
    **dict.fromkeys((*STRANGERS, "unseated", "Kim", "Kim's player"), ()),
    "onlooker": ("Players",),
    "Ada's player": ("Players", "Ada"),
    "Judge who plays Bo": ("Players", "Bo"),
    **dict.fromkeys(("second Judge", "Judge", "owner"), SEATS),
}
OUTSIDERS = [role for role, seats in ROLES.items() if seats != SEATS]
# A route of a campaign is the Judge's alone unless it is here, and an address needs a cookie unless it is here.
FOR_PLAYERS = {"", "events", "do", "act", "static/page.css", *ROUTES}
OPEN_TO_ALL = {"/health", "/join/{token}", "/worker.js", "/manifest.json", "/icon.png"}
# It has tests of its own, and would leave nobody to try the other routes.
SIGN_OUT = "home/sign-out"
ASKED = {"name": "Ada", "path": "health", "number": "9", "format": "jsonl", "search": "a"}


def cast(host, key, elsewhere, judge, kim):
    """A browser for each role."""
    found = {"Judge": judge, "Kim": kim, "owner": host.owner, "Kim's player": host.player(elsewhere, "Cy")}
    found |= {role: host.browser() for role in STRANGERS}
    seated = {"onlooker": "Players", "second Judge": "Judge", "Ada's player": "Ada", "unseated": "Ada"}
    found |= {role: host.player(key, label) for role, label in seated.items()}
    found["Judge who plays Bo"] = host.player(key, "Bo", host.judge("Lee"))
    host.register.unseat(host.device(found["unseated"]).person.id, host.seat(key, "Ada"))
    found["forged cookie"].headers["cookie"] = f"{host.hosting.door.cookie.name}={'0' * 64}"
    judge.post("home/devices", data={"remove": host.device(host.player(key, "Judge", found["removed"])).id})
    found["signed out"].cookies.update((leaver := host.player(key, "Judge")).cookies)
    leaver.post(SIGN_OUT)
    host.join(used := host.invitation(key, "Judge"))
    host.register.clock = lambda: time.time() - LIFE
    expired, host.register.clock = host.invitation(key, "Judge"), time.time
    found["used invitation"].post(used)
    found["expired invitation"].post(expired)
    return found


@pytest.fixture(scope="module", params=["files", "postgres"])
def database(request):
    with new_database() if request.param == "postgres" else nullcontext() as url:
        yield url


@pytest.fixture(scope="module")
def world(tmp_path_factory, night_watch, database):
    folder = tmp_path_factory.mktemp("roles")
    other = Table(folder / "other.karma")
    other.script('init "Day Shift"\ncharacter add Cy --stats "Ty Ty Ty Ty Ty Ty Ty"')
    with hosted(folder / "data", database=database) as host:
        # A device's limits must not be what keeps it out.
        host.hosting.limited.clock = partial(next, count(step=60))
        judge, kim = host.judge("Josephine"), host.judge("Kim")
        key, away = (host.campaign(judge, night_watch) for _ in range(2))
        elsewhere = host.campaign(kim, other.path)
        judge.post("home/put-away", data={"file": away})
        judge.post("home/back-up", data={"file": key})
        browsers = cast(host, key, elsewhere, judge, kim)
        host.invitation(key, "Bo", judge)
        invitation_in(judge.post("home/devices", data={"next": host.device(judge).person.id}).text)
        yield SimpleNamespace(
            host=host, key=key, away=away, elsewhere=elsewhere, browsers=browsers, folder=folder
        )


def tried(routes):
    """Each address with each method, whether the route takes it or not."""
    addresses = set()
    for route in routes:
        path = route.path.removeprefix("/{token}")[1:].replace("static/{name}", "static/page.css")
        addresses |= set(ROUTES) if path == "{page}" else {path}
    assert not any("{" in address for address in addresses), "say what a new parameter can be"
    return [(method, address) for address in sorted(addresses) for method in ("GET", "POST")]


def campaign_routes(world):
    return tried(world.host.hosting.campaigns.pages_of(world.key).routes)


def home_routes(world):
    return tried([*world.host.hosting.people_routes, *world.host.hosting.home.routes])


def ask(browser, method, address, fields):
    """A stream that opens is not waited for."""
    request = browser.build_request(method, address, params=fields, data=fields if method == "POST" else None)
    answer = browser.send(request, stream=True)
    assert answer.status_code != 429, address
    if answer.headers.get("content-type", "").startswith("text/event-stream"):
        answer.close()
        return SimpleNamespace(status_code=answer.status_code, headers=answer.headers, text="")
    answer.read()
    return answer


def belongings(world):
    """All that is Josephine's: her campaigns, who sits in them, her devices and her invitations."""
    host, query = world.host, world.host.register.query
    me = host.device(world.browsers["Judge"]).person
    kept = [me, query("SELECT id FROM invitations WHERE sender = ?", me.id), query("SELECT id FROM devices")]
    for key, *row in query("SELECT key, away FROM campaigns WHERE judge = ?", me.id):
        pages = host.hosting.campaigns.pages_of(key)
        with pages.pool.borrowed() as campaign:
            kept += [key, row, campaign.history().seal, pages.player_dice, host.register.seated(key)]
        kept += [
            host.hosting.invitations.waiting(key),
            query("SELECT 1 FROM backups WHERE campaign = ?", key),
        ]
    return kept


def judges_forms(world):
    """What the Judge could send to a route of the campaign, to change something."""
    host, ada = world.host, world.host.seat(world.key, "Ada").holder
    return [
        {**ASKED, "line": "award Ada 5 favors", "holder": ada, "dice": "on", "as_player": "Bo"},
        {"line": "roll Mole Agility", "holder": "judge"},
        {"unseat": host.device(world.browsers["Ada's player"]).person.id, "holder": ada},
        {"withdraw": host.hosting.invitations.waiting(world.key)[0].id},
    ]


def home_forms(world):
    """What Josephine could send to a route of the home page, to read or change what is hers."""
    host, key = world.host, world.key
    device = host.device(world.browsers["Judge"])
    [backup] = host.hosting.stacks.vault.listed("campaign = ?", key)
    usual = {"name": "Mine", "word": "delete", "seat": Seat(key, "judge").address, "entry": "1"}
    return [
        {**usual, "file": key, "copy": world.away, "remove": device.id},
        {**usual, "file": world.away, "next": device.person.id},
        {**usual, "file": world.elsewhere + "x", "backup": backup.key, "dismiss": device.person.id},
        {"file": world.elsewhere, "copy": key, "withdraw": host.hosting.invitations.waiting()[0].id},
        {"backup": backup.key, "judge": "1", "name": "Mine"},
    ]


def test_no_other_address_is_open_to_all(world):
    assert {route.path for route in world.host.hosting.open_routes} <= OPEN_TO_ALL


@pytest.mark.parametrize("role", OUTSIDERS)
def test_a_seat_that_is_not_yours_answers_as_one_that_does_not_exist(world, role):
    browser, before, fields = world.browsers[role], belongings(world), judges_forms(world)[0]
    nothing = browser.get(f"{'0' * 12}-judge/")
    assert (nothing.status_code, nothing.headers["x-no-such-link"]) == (403, "1")
    places = [world.host.at(world.key, label) for label in SEATS if label not in ROLES[role]]
    for place in (*places, f"{Seat(world.away, 'judge').address}/"):
        for method, address in campaign_routes(world):
            assert whole(ask(browser, method, place + address, fields)) == whole(nothing), (place, address)
    assert belongings(world) == before


@pytest.mark.parametrize("role", STRANGERS)
def test_a_stranger_gets_one_answer_at_every_other_address(world, role):
    nothing, before = whole(world.browsers["stranger"].get("nothing")), belongings(world)
    odd = ("", "home", "home/nothing/", world.key, Seat(world.key, "judge").address, "static/page.css")
    for method, address in (*home_routes(world), *(("GET", address) for address in odd)):
        assert whole(ask(world.browsers[role], method, address, home_forms(world)[0])) == nothing, address
    assert belongings(world) == before


@pytest.mark.parametrize(
    ("role", "label"), [(role, label) for role in OUTSIDERS for label in ROLES[role]] + [("Judge", "Ada")]
)
def test_a_players_seat_shows_no_secret_and_does_nothing_of_the_judges(world, role, label):
    before, place, forms = belongings(world), world.host.at(world.key, label), judges_forms(world)
    for method, address in campaign_routes(world):
        for fields in forms if method == "POST" else [ASKED, forms[0]]:
            answer = ask(world.browsers[role], method, place + address, fields)
            assert answer.status_code < 500, address
            assert address in FOR_PLAYERS or answer.status_code in (403, 404, 405), address
            assert keeps_secrets(answer.text), address
            assert not re.search(f"Day Shift|/join/|{world.key}-judge", answer.text), address
    assert belongings(world) == before


@pytest.mark.parametrize("role", [role for role in OUTSIDERS if role not in STRANGERS])
def test_the_home_page_neither_shows_nor_changes_what_is_anothers(world, role):
    before, forms = belongings(world), home_forms(world)
    hidden = "Josephine|/join/" + ("" if ROLES[role] else "|Night Watch")
    for method, address in home_routes(world):
        for fields in forms if address != SIGN_OUT else ():
            if role == "Kim" and method == "POST" and fields.get("file") == world.elsewhere:
                fields = fields if address == "home/replace" else {**fields, "file": ""}  # That one is Kim's.
            answer = ask(world.browsers[role], method, address, fields)
            assert answer.status_code < 500, address
            assert keeps_secrets(answer.text), address
            assert not re.search(hidden, answer.text), address
    assert belongings(world) == before
    assert ROLES[role] or "Night Watch" not in world.browsers[role].get("home/").text


@pytest.mark.parametrize("role", [role for role in ROLES if role not in OUTSIDERS])
def test_its_judges_and_the_owner_read_every_page_and_no_path_of_the_server(world, role):
    browser, place = world.browsers[role], world.host.at(world.key, "Judge")
    assert all(browser.get(world.host.at(world.key, label)).status_code == 200 for label in SEATS)
    addresses = [place + address for method, address in campaign_routes(world) if method == "GET"]
    if role != "second Judge":
        addresses += [address for method, address in home_routes(world) if method == "GET"]
    answers = {address: ask(browser, "GET", address, {**ASKED, "file": world.key}) for address in addresses}
    for address, answer in answers.items():
        assert answer.status_code < 500, address
        assert answer.status_code != 403, address
        assert str(world.folder) not in answer.text, address
        assert "postgresql:" not in answer.text, address
        assert ("Day Shift" not in answer.text) or role == "owner", address
    assert not keeps_secrets(answers[place + "entry"].text)


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://elsewhere.example.org"},
        {"origin": "http://games.example.org"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site", "sec-fetch-mode": "navigate"},
    ],
)
def test_a_form_from_another_site_is_refused_whatever_its_cookie(world, headers):
    host, before = world.host, belongings(world)
    addresses = [address for _, address in home_routes(world)]
    addresses += [host.at(world.key, "Judge") + address for _, address in campaign_routes(world)]
    fields = {**judges_forms(world)[0], **home_forms(world)[0]}
    for address in {*addresses, f"join/{'0' * 32}"}:
        answer = host.owner.post(address, data=fields, headers=headers)
        assert (answer.status_code, "Another site" in answer.text) == (403, True), address
    assert belongings(world) == before


def test_nobody_is_trusted_for_where_they_come_from(world):
    stranger, local = world.browsers["stranger"], f"127.0.0.1:{world.host.port}"
    for headers in ({"host": local}, {"host": "localhost"}, {"x-forwarded-for": "127.0.0.1"}):
        for address in ("home/", world.host.at(world.key, "Judge")):
            assert stranger.get(address, headers=headers).status_code == 403
    assert world.host.owner.get("home/", headers={"host": "elsewhere.example.org"}).status_code == 400


def test_every_redirect_leads_under_the_public_address(world):
    host, log = world.host, world.host.at(world.key, "Judge", "log")
    mended = {host.url[:-1]: "home/", "": "home/", "home": "home/", log + "/": log, log[:-4]: log[:-3]}
    for address, target in mended.items():
        location = host.owner.get(address).headers["location"]
        assert location == host.url + target.removeprefix(host.url)
