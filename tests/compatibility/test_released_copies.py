import json

import pytest

from tests.compatibility.record import breaks
from tests.compatibility.released import SYSTEMS, frozen_reports, released, released_lines, unpacked
from tests.table import karmaledger

pytestmark = pytest.mark.parametrize("system", SYSTEMS)


def sheet_faults(table, system):
    sheets = {line: it for line, it in frozen_reports(system).items() if line.startswith("show ")}
    assert sheets
    return [fault for line, it in sheets.items() for fault in breaks(it, table(line), line)]


def test_a_released_jsonl_restores_the_same_seal_sheets_and_bytes(table, tmp_path, system):
    result = karmaledger("-f", table.path, "import", unpacked(f"{system}.jsonl.gz", tmp_path))
    assert result.status == 0, result.err
    assert table("status")["seal"] == frozen_reports(system)["status"]["seal"]
    assert sheet_faults(table, system) == []
    assert table.text("export --format jsonl").encode() == released(f"{system}.jsonl.gz")


def test_a_released_journal_plays_to_the_same_sheets_with_the_same_answers(table, system):
    answers = table.script(released(f"{system}.journal.gz"))
    expected = released_lines(f"{system}.answers.jsonl.gz")
    assert len(answers) == len(expected)
    assert list(breaks(expected, answers, "answer")) == []
    assert sheet_faults(table, system) == []


def test_the_demo_keeps_its_json_keys(table, system):
    answer = table(f"demo --system {system} --entries 5")
    types = {key: type(value).__name__ for key, value in answer.items()}
    assert list(breaks(json.loads(released("demo.json"))[system], types)) == []
