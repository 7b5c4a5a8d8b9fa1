import re

import pytest

from cli.web.pages.routes import ROUTES
from ledger.system import system_names
from tests.cli.web.reading import Reading, crawl, troubled_demo
from tests.cli.web.serving import serving

JARGON = {
    "a flag": r"(?<!\w)--?[a-z]",
    "a backtick": r"`",
    "a field's name": r"\b[a-z]+_[a-z0-9]+",
    "a path or a setting's key": r"\b[a-z]{2,}\.[a-z]{2,}",
    "an assignment": r"[a-z]=\S",
    "a name as it is typed": r"[a-z]-(crime|conquest|edged|damage|grapple)\b|\((faserip|gurps|storypath),",
    "an id": r"@\d",
    "a hash": r"[0-9a-f]{20}",
    "a terminal's drawing": r"->|\[[#.]{3}|\[(secret|struck|corrected)",
    "a Python value": r"\b(None|True|False)\b|[{}]",
}


def jargon_in(reading):
    return {
        (what, text.strip()) for text in reading.words for what, it in JARGON.items() if re.search(it, text)
    }


def faults_in(reading):
    unlinked = {("no link", text.strip()) for text in reading.unlinked if re.search(r"#\d", text)}
    return jargon_in(reading) | unlinked


@pytest.mark.parametrize("system", system_names())
def test_no_page_holds_jargon_or_an_entry_number_that_is_not_a_link(table, tmp_path, system):
    hero = troubled_demo(table, system)
    faults, reached = {}, set()
    with serving(table.path, tmp_path / "links.json") as served:
        for holder, routes in (("Judge", ROUTES), (hero, ROUTES.keys() - {"why", "entry"})):
            for address, reading in crawl(served, holder, routes):
                reached.add(address.partition("?")[0])
                faults |= dict.fromkeys(faults_in(reading), address)
    assert not faults
    assert reached >= ROUTES.keys() - {"history"}


def test_a_total_of_karma_has_its_parts_beside_it(table, tmp_path):
    table.script("""
        init Harbor
        character add Ada --stats Ex,Rm,Gd,Ex,Ty,Gd,Ex --earned 700
        session start
        award Ada 41 rescue
        bank Ada 213
        session end
    """)
    parts, total, bare, showing = ("36", "528", "213"), "777", [], 0
    with serving(table.path, tmp_path / "links.json") as served:
        for holder in ("Judge", "Ada"):
            for address, reading in crawl(served, holder, ROUTES):
                figures = set(re.findall(r"\d+", " ".join(reading.words)))
                showing += total in figures
                bare += [address] if total in figures and not figures.issuperset(parts) else []
    assert showing and bare == []


def test_each_kind_of_jargon_is_noticed_except_in_the_raw_record():
    text = "use --pool `x` max_health karma.luck dice=ask @2 0123456789abcdef01234 1 -> 2 None major-crime"
    assert {what for what, _ in jargon_in(Reading(f"<p>{text}</p>"))} == JARGON.keys()
    assert not jargon_in(Reading(f'<details id="raw"><p>{text}</p></details>'))


@pytest.mark.parametrize(
    "address",
    ["sheet?name=Zed", "log?kind=zed", "log?session=x", "log?session=9", "?at=zed", "entry?number=99", "zed"],
)
def test_a_bad_address_is_explained_in_plain_words(shared, address):
    answer = shared.get("Judge", address)
    assert answer.status_code in (400, 404) and not jargon_in(Reading(answer.text))
