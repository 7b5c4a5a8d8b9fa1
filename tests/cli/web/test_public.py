"""`serve --url`, asked as a proxy would ask it."""

import re
from urllib.parse import urljoin

import pytest

from cli.web.judge.invite import qr_code
from cli.web.pages.routes import ROUTES
from cli.web.server.public import PublicAddress
from tests.cli.web.serving import serving
from tests.cli.web.test_access import QUERY

URL = "https://games.example.org/our/karma"


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        (" HTTPS://Games.Example.org:443/Karma/ ", "https://games.example.org/Karma"),
        ("https://games.example.org:8443/", "https://games.example.org:8443"),
        ("http://localhost:80/a/b.c", "http://localhost/a/b.c"),
        ("http://127.0.0.2:8420", "http://127.0.0.2:8420"),
        ("http://[0:0:0:0:0:0:0:1]:8420", "http://[::1]:8420"),
    ],
)
def test_an_address_is_spelled_as_a_browser_sends_it(typed, spelled):
    assert str(PublicAddress.parse(typed)) == spelled


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((url, "begin with https://") for url in ("", "games.example.org", "ftp://games.example.org")),
        *((f"http://{host}", "could read") for host in ("example.org", "192.168.1.2", "localhost.example")),
        *((f"https://{host}", "no valid name") for host in ("", "a b", "[", "a..b", "a:x", "a:70000", "1.2")),
        *((f"https://{host}", "no place") for host in ("0.0.0.0", "example.org:0")),
        *((f"https://{rest}", "cannot hold") for rest in ("me:pw@example.org", "a.org/?", "a.org#top")),
        *((f"https://a.org/{path}", "its path") for path in ("a b", "a/../b", "/a", "%2F", "é", "<b>")),
        ("https://spaß.example", "xn--"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(shared, typed, cause):
    # Were it accepted, the taken port would be refused instead.
    port = shared.web.origin.rpartition(":")[2]
    shared.table.refused(f"serve --port {port} --url '{typed}'", because=cause)


@pytest.fixture(scope="module")
def behind(shared):
    links = shared.table.path.with_name("public.json")
    with serving(shared.table.path, links, public=PublicAddress.parse(URL)) as served:
        yield served


@pytest.fixture(params=["passes all on", "takes the path off", "rewrites Host"])
def ask(request, behind):
    """Sends a request for a public address to the back end, as one kind of proxy does."""

    def ask(address, method="GET", headers=(), **options):
        inner = address.removeprefix(URL if "path" in request.param else "https://games.example.org")
        host = {} if "Host" in request.param else {"Host": "games.example.org"}
        headers = {"Accept": "text/html", **host, **dict(headers)}
        return behind.client.request(method, behind.web.origin + inner, headers=headers, **options)

    return ask


def test_links_and_codes_are_of_the_public_address(behind, ask):
    link, page = behind.link("Ada"), ask(behind.link("Judge") + "invite").text
    assert re.fullmatch(rf"{URL}/\w{{32}}/", link) and link in page and qr_code(link) in page
    assert behind.web.origin not in page and "not encrypted" not in page and "Wi-Fi" not in page


def test_a_slash_too_few_or_too_many_and_the_way_back_lead_to_the_public_address(behind, ask):
    link = behind.link("Ada")
    assert ask(link[:-1] + "?at=3").headers["location"] == link + "?at=3"
    assert ask(link + "log/?search=a%26b").headers["location"] == link + "log?search=a%26b"
    assert f'href="{link}"' in ask(link + "no/such/page").text
    assert ask(f"{URL}/{'0' * 32}").status_code == ask(URL + "/").status_code == 403


def test_only_the_public_origin_may_write(behind, ask):
    address, preview = behind.link("Judge") + "do", {"line": "note hello", "preview": "1"}
    others = ("http://games.example.org", "https://games.example.org:8443", behind.web.origin, "null")
    for origin, status in {"https://games.example.org": 200, **dict.fromkeys(others, 403)}.items():
        assert ask(address, "POST", {"Origin": origin}, data=preview).status_code == status, origin


def test_no_header_changes_the_address(behind, ask):
    link = behind.link("Ada")
    assert ask(link, headers={"Host": "other.example"}).status_code == 400
    assert ask(link[:-1], headers={"X-Forwarded-Host": "other.example"}).headers["location"] == link


def test_the_judge_can_upload_under_a_path(behind, ask):
    sheet = {"files": ("long.txt", "x" * 200_000)}
    assert ask(behind.link("Judge") + "import", "POST", files=sheet).status_code == 303


def test_no_page_names_an_address_outside_its_link(behind, ask):
    link = behind.link("Judge")
    for page in (*ROUTES, "invite", "house-rules", "import", "downloads"):
        answer = ask(link + page + QUERY)
        found = re.findall(r'(?:href|src|action)="([^"]*)"', answer.text)
        assert answer.status_code == 200 and found, page
        assert all(urljoin(link, address).startswith(f"{URL}/") for address in found), page
