"""The lossless copies: jsonl and backup."""

import codecs
import threading

import pytest

from ledger import Campaign, Refusal, StoreError
from ledger.copies.from_jsonl import campaign_from_export, is_export
from ledger.story.notes import Note
from tests.copies.campaigns import entries, tamper
from tests.table import Table


def exported(table):
    return table.text("export --format jsonl").encode().splitlines(keepends=True)


def test_jsonl_restores_with_the_same_seal(generated, copy):
    assert campaign_from_export(exported(generated), copy.path) == generated("status")["seal"]
    assert copy("status") == generated("status")
    assert copy("verify")["ok"]


def test_import_restores_an_exported_file(awkward, copy, tmp_path):
    awkward(f"export -o {tmp_path}/all.jsonl")
    copy.text(f"import {tmp_path}/all.jsonl")
    assert entries(copy) == entries(awkward)


def test_export_survives_a_windows_editor(awkward, copy):
    text = codecs.BOM_UTF8 + b"".join(exported(awkward)).replace(b"\n", b"\r\n") + b"\r\n"
    assert is_export(text[:100])
    assert campaign_from_export(text.splitlines(), copy.path) == awkward("status")["seal"]


@pytest.mark.parametrize("start", [b"", b"Date,Amount", b'{"name": "Ada"}', b'{"format": "gcs"}'])
def test_other_files_are_not_taken_for_exports(start):
    assert not is_export(start)


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda lines: [*lines[:5], lines[5].replace(b'"amount":10', b'"amount":90'), *lines[6:]], "Entry 6"),
        (lambda lines: lines[:5] + lines[6:], "Entry 6"),
        (lambda lines: [*lines[:5], lines[5][:50]], "Entry 6 is cut short"),
        (lambda lines: lines + lines, "out of place"),
        (lambda lines: [], "Entry 1"),
    ],
)
def test_spoiled_export_is_refused_and_leaves_no_file(awkward, copy, spoil, named):
    with pytest.raises(Refusal, match=named):
        campaign_from_export(spoil(exported(awkward)), copy.path)
    assert not list(copy.path.parent.iterdir())


def test_restore_never_overwrites(awkward, heroes):
    with pytest.raises(StoreError, match="already exists"):
        campaign_from_export(exported(awkward), heroes.path)


def test_backup_has_the_same_entries(awkward, copy):
    assert awkward(f"backup {copy.path}")["seal"] == awkward("status")["seal"]
    assert entries(copy) == entries(awkward)


def test_backup_never_overwrites(heroes):
    heroes.refused(f"backup {heroes.path}", because="already exists")


@pytest.mark.parametrize("number", [2, 3])
def test_damaged_campaign_is_not_backed_up(heroes, copy, number):
    tamper(heroes, number)
    result = heroes.call(f"backup {copy.path}")
    assert result.status == 1
    assert f"--as-of {number - 1}" in result.err
    assert not copy.path.exists()


def test_backup_made_while_others_write_is_a_true_beginning(heroes, tmp_path):
    stop = threading.Event()

    def write():
        with Campaign.open(heroes.path) as campaign:
            while not stop.wait(0.002):
                campaign.execute(Note(text="meanwhile"))

    writer = threading.Thread(target=write)
    writer.start()
    try:
        seals = [heroes(f"backup {tmp_path}/{n}.bak")["seal"] for n in range(4)]
    finally:
        stop.set()
        writer.join()
    for n, seal in enumerate(seals):
        assert Table(tmp_path / f"{n}.bak")("verify")["seal"] == seal
        assert heroes(f"verify --seal {seal}")["ok"]
