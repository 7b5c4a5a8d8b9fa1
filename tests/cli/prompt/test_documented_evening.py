"""The commands on the page about the prompt work, and answer as it says."""

import re

from tests.cli.test_questions import asked
from tests.table import ROOT

_QUESTION = re.compile(r"(.*(?:or pass\?|\[y/[nN]\])|d\d+ for .*:) (\S+)$")


def exchanges(page):
    """Each command, with the lines shown after it."""
    text = "".join(re.findall(r"```console\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL))
    return [exchange.splitlines() for exchange in re.split(r"^> ", text, flags=re.MULTILINE)[1:]]


def test_the_page_shows_what_really_happens(table, monkeypatch):
    page = "terminal/prompt.md"
    monkeypatch.setenv("COLUMNS", "80")
    table('init "Harbor Watch"')
    assert exchanges(page)
    for command, *shown in exchanges(page):
        answers = [found[2] for line in shown if (found := _QUESTION.fullmatch(line))]
        screen = asked(table, command, *answers)
        for line in shown:
            assert _QUESTION.sub(r"\1", line).removesuffix("...") in screen
    assert table("verify")["ok"]
