import re
from pathlib import Path

import pytest

from cli.verbs.lines import split
from cli.verbs.parsing import parse
from ledger.system import load_system, system_names
from tests.generators.reference import markdown, reference
from tests.table import ROOT, all_verbs, find_verb, karmaledger

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def is_printed(shown, printed):
    """A line that ends with "..." stands for any line that begins so."""
    return shown in printed or (shown.endswith("...") and any(it.startswith(shown[:-3]) for it in printed))


def walk_through(text):
    """Runs each command. It prints the lines that are shown, and is refused only if its refusal is shown.

    `cat FILE` makes the file that it shows.
    """
    steps = re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]
    assert steps
    for step in steps:
        line, *shown = step.splitlines()
        program, *words = split(line)
        if program == "cat":
            Path(*words).write_text("\n".join(shown) + "\n", encoding="utf-8")
            continue
        assert program == "karmaledger"
        result = karmaledger(*words)
        assert result.status == 0 or result.err.splitlines()[0] in shown, f"{line}: {result.err}"
        printed = (result.out + result.err).splitlines()
        assert [it for it in shown if not is_printed(it, printed)] == [], "\n".join(printed)


def test_the_readme_prints_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    karmaledger("demo")
    walk_through("".join(blocks("README.md", "console")))


@pytest.mark.parametrize("name", ["reports", "copies", "imports", "exports"])
def test_a_terminal_page_goes_on_from_the_first_commands_and_prints_what_it_shows(
    name, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for page in ("first-commands", name):
        walk_through("".join(blocks(f"docs/terminal/{page}.md", "console")))


def test_the_example_of_the_python_api_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (example,) = (block for block in blocks("docs/architecture.md", "python") if "Campaign.create" in block)
    exec(example, {})
    assert "cannot bank 99" in capsys.readouterr().out


def test_the_command_reference_is_current():
    written = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert written == reference(), "run: python -m tests.generators.reference > docs/commands.md"


@pytest.mark.parametrize("name", system_names())
def test_the_command_reference_names_every_option_under_its_verb_and_explains_it(name):
    opening, common, *games = re.split(r"^## ", reference(), flags=re.MULTILINE)
    (own,) = (game for game in games if game.startswith(f"Verbs of `--system {name}`"))
    for verb in all_verbs(load_system(name)):
        heading = rf"^### `{verb.name}(?: [^`]*)?`\n\n{re.escape(markdown(verb.doc))}\n(.*?)(?=^#|\Z)"
        holders = [common, own, *(games if f"`{verb.name}`" in own.partition("###")[0] else [])]
        chapter, article = next(
            (text, found[1])
            for text in holders
            if (found := re.search(heading, text, re.MULTILINE | re.DOTALL))
        )
        for param in (param for param in verb.params if param.help):
            assert re.search(rf"{param.option}[ `]", opening + article), (verb.name, param.option)
            assert param.help in opening + chapter, (verb.name, param.option)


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


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [name for name in map(name_of, PAGES[1:]) if name not in readme] == []
