"""The pages of docs/rules: their examples run, and they state every rule that the source cites."""

import re

import pytest

from tests.table import ROOT, karmaledger
from tests.test_docs import blocks, walk_through

PAGES = sorted((ROOT / "docs" / "rules").glob("*.md"))
HOUSE_RULES = "docs/rules/house-rules.md"
NUMBER = r"[RKHJEFSPACU]\d{1,2}"
# As in (K4), (H2, H5) or (P1-P4).
CITATION = re.compile(rf"\({NUMBER}(?:(?:, |-){NUMBER})*\)")


def cited_numbers():
    for package in ("ledger", "projections", "cli"):
        for source in (ROOT / package).rglob("*.py"):
            for citation in CITATION.findall(source.read_text(encoding="utf-8")):
                for letter, first, last in re.findall(r"([A-Z])(\d+)(?:-[A-Z](\d+))?", citation):
                    yield from (f"{letter}{number}" for number in range(int(first), int(last or first) + 1))


def test_every_rule_that_the_source_cites_is_stated():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    stated = re.findall(NUMBER, " ".join(re.findall(rf"\*\*({NUMBER}(?:, {NUMBER})*)\.\*\*", text)))
    cited = set(cited_numbers())
    assert "K4" in cited
    assert sorted(cited - set(stated)) == []


@pytest.mark.parametrize(
    "example", [block for page in PAGES for block in blocks(page, "sh")], ids=lambda text: text[12:60]
)
def test_the_commands_of_an_example_are_accepted(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    walk_through(example.replace("karmaledger ", "$ karmaledger "))


@pytest.mark.parametrize("example", blocks(HOUSE_RULES, "console"), ids=lambda text: text[14:60])
def test_an_example_of_a_house_rule_prints_what_its_page_shows(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (opening,) = (block for block in blocks(HOUSE_RULES, "sh") if "character add Ada" in block)
    walk_through(opening.replace("karmaledger ", "$ karmaledger ") + example)


def test_the_example_of_a_file_of_rules_starts_a_campaign(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = blocks(HOUSE_RULES, "toml")
    (tmp_path / "ours.toml").write_text(example, encoding="utf-8")
    assert karmaledger("init", "Ours", "--rules", "ours.toml").status == 0
    rules = karmaledger("rules", "--json").out
    assert '"deeds.cooked-dinner.gain"' in rules
    assert '"crimes.world-conquest.' not in rules
