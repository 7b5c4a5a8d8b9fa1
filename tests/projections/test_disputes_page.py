import re

from tests.table import ROOT

PAGE = (ROOT / "docs" / "disputes.md").read_text(encoding="utf-8")


def test_the_walk_through_prints_what_the_page_shows(table):
    session = "".join(re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL))
    steps = session.split("$ karmaledger ")[1:]
    assert len(steps) > 10
    for step in steps:
        line, *shown = step.splitlines()
        result = table.call(line)
        assert result.status == line.startswith("revert"), f"{line}: {result.err}"
        printed = (result.out + result.err).splitlines()
        assert [it for it in shown if it != "..." and it not in printed] == [], "\n".join(printed)
