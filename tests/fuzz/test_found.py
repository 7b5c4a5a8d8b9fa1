"""Cases that fuzzing found, kept whatever the seeds now reach."""

import json

from tests.fuzz.test_stored_entries import rehashed, replace_entries
from tests.ledger.importers.files import zipped
from tests.table import Table


def test_empty_name_is_an_unknown_name(heroes):
    heroes.refused('character rename "" Cy', because="Ada or Bo")


def test_trait_with_an_at_sign_names_nobody(heroes):
    heroes("character edit Ada --power Beam@9=Gd --note new")
    assert heroes("roll Ada Beam@9")["names"] == {"@2": "Ada"}


def test_workbook_in_an_unknown_encoding_is_refused(heroes, tmp_path):
    (tmp_path / "log.xlsx").write_bytes(zipped({"sheet.xml": '<?xml version="1.0" encoding="UTUTF-8"?><a/>'}))
    heroes.refused(f"import {tmp_path}/log.xlsx", because="not a readable")


def test_forged_entry_that_breaks_a_report_is_named(heroes, tmp_path):
    bodies = [json.loads(row) for row in heroes.text("export --format jsonl").splitlines()]
    bodies[2]["events"] = bodies[2]["events"][:1]
    forged = Table(tmp_path / "forged.karma")
    replace_entries(heroes, forged, rehashed(bodies))
    result = forged.call("show Bo")
    assert (result.status, "entry 3 is not what its command would write" in result.err) == (1, True)


def test_turkish_capital_is_not_the_label_of_intuition(heroes, tmp_path):
    block = "Volt\nF: Ex A: Rm S: Gd E: Ex R: Ty I: Gd P: In\n\u0130: 5\nSK\u0130LLS: Law\n"
    (tmp_path / "volt.txt").write_text(block, "utf-8")
    heroes(f"import {tmp_path}/volt.txt")
    assert heroes.show("Volt", "abilities.intuition.rank") == "Good"
