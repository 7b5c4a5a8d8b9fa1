import re

import pytest

from tests.cli.web.conftest import keeps_secrets
from tests.cli.web.reading import Reading
from tests.cli.web.serving import serving
from tests.cli.web.test_accessibility import faults
from tests.cli.web.test_site import export
from tests.projections.story.test_annual import LOG, TWO_YEARS


@pytest.fixture
def played(heroes):
    heroes.script(TWO_YEARS)
    return heroes


@pytest.fixture
def served(played, tmp_path):
    with serving(played.path, tmp_path / "links.json") as served:
        yield served


def words(html):
    return " ".join(" ".join(Reading(html).words).split())


def test_a_year_an_adventure_and_two_sessions_are_each_picked_by_touch(served, visit):
    page = visit(served.link("Ada"))
    page.get_by_role("link", name="Story").click()
    page.get_by_role("link", name="Annuals").click()
    rack = page.url
    for link, title in (("Annual 2025", "2025"), ("Frost", "Frost")):
        page.goto(rack)
        page.get_by_role("link", name=link).click()
        assert page.locator("h1").text_content() == title
    page.goto(rack)
    page.get_by_label("From", exact=True).select_option("session:2")
    page.get_by_role("button", name="Make the annual").click()
    assert page.locator("h1").text_content() == "Sessions 2 to 3"
    page.get_by_role("link", name="Its standings").click()
    assert page.url.endswith("standings?start=session:2&end=session:3")
    assert page.locator(".chips [aria-current]").text_content() == "Sessions 2 to 3"


def test_it_fits_a_phone_and_prints_with_a_cover_of_its_own(served, visit):
    page = visit(served.link("Players") + "annual?year=2025", reduced_motion="reduce")
    assert faults(page, ("light", "dark")) == []
    whole = [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")]
    page.evaluate("document.querySelector('.cover').remove()")
    inside = [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")]
    assert whole == [pages + 1 for pages in inside]


def test_even_the_judges_annual_and_the_address_to_share_hold_no_secret(played, served):
    played.script(
        'mark "zebra comes" --secret\nadventure start "Zebra Hunt" --secret\nsession start\naward Bo 3 x'
    )
    for address in ("annuals", "annual?year=2025", "annual", "annual?start=zebra"):
        answer = served.get("Judge", address)
        assert answer.status_code == 200
        shown = Reading(answer.text)
        assert keeps_secrets(" ".join(shown.words))
        assert keeps_secrets(re.search(r'id="shared" href="(.*?)"', answer.text)[1])


@pytest.mark.parametrize(
    "query", ["year=soon", "adventure=Thaw", "start=session:3&end=session:1", "year=1&end=4"]
)
def test_an_address_that_names_no_span_says_why(served, query):
    for page in ("annual", "standings", "stats"):
        answer = served.get("Ada", f"{page}?{query}")
        assert answer.status_code in (400, 404)
        assert "Nothing to show" in answer.text


def test_an_earlier_point_bounds_a_span_whatever_was_renamed_since(played, served):
    played("character rename Bo Bolt")
    for address in ("standings?", "standings?year=2025&", "stats?name=@3&", "stats?year=2025&", "annual?"):
        answer = served.get("Players", f"{address}at=session:2")
        assert answer.status_code == 200
        assert "shovelled" not in answer.text
    assert "Bo" in words(served.get("Players", "annual?year=2025&at=session:1").text)
    assert "The Dam" not in served.get("Players", "annual?year=2025&at=session:1").text


def test_what_users_wrote_stays_text(played, served):
    played.script('session start "<i>t"\nadventure start "<i>a"\nnote "<i>n"\naward Ada 9999 "<i>r"')
    for address in ("annuals", "annual", "annual?adventure=<i>a"):
        html = served.get("Bo", address).text
        assert "&lt;i&gt;" in html
        assert "<i>" not in html


def test_a_site_has_each_year_and_adventure(played, tmp_path):
    site = export(played, tmp_path / "site", players=True)
    linked = [link for link in Reading(site["annuals.html"]).links if link.startswith("annual-")]
    assert [re.search(r"<h1.*?>(.*)</h1>", site[link])[1] for link in linked] == [
        "2026",
        "2025",
        "Frost",
        "Flood",
    ]
    assert 'Ada mastered "Loop"' in words(site["annual-2025.html"])


def test_an_imported_year_leaves_out_the_parts_that_it_cannot_know(heroes, tmp_path):
    (log := tmp_path / "Ada.csv").write_text(LOG)
    heroes(f"import '{log}' --character Ada")
    shown = words(export(heroes, tmp_path / "site")["annual-2019.html"])
    assert all(part in shown for part in ("The story in brief", "saved the ferry", "Karma over time"))
    assert not any(part in shown for part in ("To remember", "Fighting", "fight", "roll"))
