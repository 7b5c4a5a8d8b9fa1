import re

import pytest

from cli.verbs.lines import split
from cli.verbs.parsing import parse
from ledger.system import load_system, system_names
from tests.generators.reference import reference
from tests.table import ROOT, all_verbs, find_verb, karmaledger

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def walk_through(text):
    """Runs each command. It prints the lines that are shown, and is refused only if its refusal is shown."""
    steps = text.split("$ karmaledger ")[1:]
    assert steps
    for step in steps:
        line, *shown = step.splitlines()
        result = karmaledger(*split(line))
        assert result.status == 0 or result.err.splitlines()[0] in shown, f"{line}: {result.err}"
        printed = (result.out + result.err).splitlines()
        assert [it for it in shown if it != "..." and it not in printed] == [], "\n".join(printed)


@pytest.mark.parametrize("page", ["README.md", "docs/first-commands.md", "docs/disputes.md"])
def test_a_walk_through_prints_what_its_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page == "README.md":
        karmaledger("demo")
    walk_through("".join(blocks(page, "console")))


@pytest.mark.parametrize("example", blocks("docs/house-rules.md", "console"), ids=lambda text: text[14:60])
def test_an_example_of_a_house_rule_prints_what_its_page_shows(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (opening,) = (block for block in blocks("docs/house-rules.md", "sh") if "character add Ada" in block)
    walk_through(opening.replace("karmaledger ", "$ karmaledger ") + example)


def test_the_example_of_the_python_api_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (example,) = (block for block in blocks("docs/architecture.md", "python") if "Campaign.create" in block)
    exec(example, {})
    assert "cannot bank 99" in capsys.readouterr().out


def test_the_command_reference_is_current():
    written = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert written == reference(), "run: python -m tests.generators.reference > docs/commands.md"


@pytest.mark.parametrize("name", system_names())
def test_every_verb_has_help_and_an_example_that_parses(name):
    system = load_system(name)
    for verb in all_verbs(system):
        found, words = find_verb(system, split(verb.example))
        assert found is verb
        assert verb.summary
        assert isinstance(parse(verb, words), dict)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_to_a_section_leads_to_its_heading(page):
    links = re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [(to, it) for to, it in links if it not in anchors(page.parent / (to or page.name))] == []


def test_the_example_of_a_file_of_rules_starts_a_campaign(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = blocks("docs/house-rules.md", "toml")
    (tmp_path / "ours.toml").write_text(example, encoding="utf-8")
    assert karmaledger("init", "Ours", "--rules", "ours.toml").status == 0
    rules = karmaledger("rules", "--json").out
    assert '"deeds.cooked-dinner.gain"' in rules
    assert '"crimes.world-conquest.' not in rules


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [name for name in map(name_of, PAGES[1:]) if name not in readme] == []
