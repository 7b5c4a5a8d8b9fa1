import json

import pytest

from tests.compatibility.record import breaks
from tests.compatibility.released import RELEASES, SYSTEMS, frozen_reports, released, released_lines, unpacked
from tests.table import karmaledger

pytestmark = pytest.mark.parametrize("system", SYSTEMS)


# Release 1.0.0 told a correction, and the repayment of its debt, as losses. These are the entries that did so,
# and the right gains and losses by row of the totals. In GURPS it also told an award that is dated weeks before
# the session (entry 28), which alone changes a net.
MISTOLD_RECAPS = {
    "faserip": (60, {16, 17, 55}, {0: (20265, 0), 1: (130, 60)}),
    "gurps": (54, {27, 28, 49}, {0: (5, 1), 2: (15, 0)}),
    "storypath": (61, {15, 16, 56}, {1: (65, 0), 2: (15, 0)}),
}


def correct_the_recap(answers, system):
    index, false_losses, totals = MISTOLD_RECAPS[system]
    recap = answers[index]["recap"]
    recap["story"] = [
        it for it in recap["story"] if not (it["entry"] in false_losses and " loses " in it["text"])
    ]
    for row, (gained, lost) in totals.items():
        recap["totals"][row] |= {"gained": gained, "lost": lost}
    if system == "gurps":
        recap["story"] = [it for it in recap["story"] if it["entry"] != 28]
        recap["totals"][0]["net"] -= 60


def sheet_faults(table, system, release):
    reports = frozen_reports(system, release)
    sheets = {line: sheet for line, sheet in reports.items() if line.startswith("show ") and sheet}
    assert sheets
    return [fault for line, it in sheets.items() for fault in breaks(it, table(line), line)]


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_jsonl_restores_the_same_seal_sheets_and_bytes(table, tmp_path, system, release):
    result = karmaledger("-f", table.path, "import", unpacked(f"{system}.jsonl.gz", tmp_path, release))
    assert result.status == 0, result.err
    assert table("status")["seal"] == frozen_reports(system, release)["status"]["seal"]
    assert sheet_faults(table, system, release) == []
    assert table.text("export --format jsonl").encode() == released(f"{system}.jsonl.gz", release)


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_journal_plays_to_the_same_sheets_with_the_same_answers(table, system, release):
    answers = table.script(released(f"{system}.journal.gz", release))
    expected = released_lines(f"{system}.answers.jsonl.gz", release)
    if release == "1.0.0":
        correct_the_recap(expected, system)
    elif system == "storypath":  # To have rolled initiative was to have fought.
        expected[67]["recap"]["fights"] = []
    assert len(answers) == len(expected)
    assert list(breaks(expected, answers, "answer")) == []
    assert sheet_faults(table, system, release) == []


def test_the_demo_keeps_its_json_keys(table, system):
    answer = table(f"demo --system {system} --entries 5")
    types = {key: type(value).__name__ for key, value in answer.items()}
    assert list(breaks(json.loads(released("demo.json"))[system], types)) == []
