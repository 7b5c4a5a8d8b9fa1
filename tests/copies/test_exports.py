import csv
import io
import os
import shutil
import subprocess
from collections import Counter

import pytest
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

from projections.exports import xlsx
from tests.copies.campaigns import ODD_NAME, REASONS, SECRETS, state, tamper
from tests.table import PROGRAM


def csv_rows(table, options=""):
    return list(csv.DictReader(io.StringIO(table.text(f"export --format csv {options}"), newline="")))


def workbook(table, path, options=""):
    table(f"export --format xlsx -o {path} {options}")
    with CalamineWorkbook.from_path(path) as book:
        return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def hledger(journal, *words):
    if not (shutil.which("hledger") or os.environ.get("CI")):
        pytest.skip("hledger is not installed")
    run = subprocess.run(
        ["hledger", "-f", "-", *words, "-O", "csv"],
        input=journal,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    )
    assert run.returncode == 0, run.stderr
    return list(csv.DictReader(io.StringIO(run.stdout)))


def assert_hledger_agrees(table):
    now, expected = state(table), Counter()
    for account, balance in now.books.items():
        who, _, pocket = account.partition(":")
        if it := now.roster.get(who):
            name = it.name if who in now.ids.values() else f"{it.name} {who}"
            account = f"characters:{name}:{pocket}" if it.sort == "character" else f"pools:{name}"
        expected[account] += balance
    reported = Counter()
    for row in hledger(table.text("export --format hledger"), "balance", "--no-total", "--layout=bare"):
        reported[row["account"]] += int(row["balance"])
    assert reported == expected
    assert any(expected.values())


def test_hledger_reports_the_same_balance_for_every_account(generated):
    assert_hledger_agrees(generated)


def test_hostile_text_forges_no_hledger_posting(awkward):
    assert_hledger_agrees(awkward)
    lines = hledger(awkward.text("export --format hledger"), "register", "Lady Volt")
    assert any(line["description"].endswith("he said, 'yes' # twice") for line in lines)


def test_struck_entries_count_for_nothing_in_hledger(awkward):
    journal = awkward.text("export --format hledger --all")
    assert "a slip of the pen" in journal
    assert hledger(journal, "balance") == hledger(awkward.text("export --format hledger"), "balance")


def test_players_hledger_export_holds_its_own_assertions(awkward):
    accounts = [
        row["account"] for row in hledger(awkward.text("export --format hledger --players"), "balance")
    ]
    assert "characters:Lady Volt:earned" in accounts
    assert not any("Mastermind" in account for account in accounts)


def test_csv_amounts_add_up_to_the_books(generated):
    now, sums, expected = state(generated), Counter(), Counter()
    for row in csv_rows(generated):
        sums[row["Name"], row["Account"]] += int(row["Amount"] or 0)
    for account, balance in now.books.items():
        who, _, pocket = account.partition(":")
        if who in now.roster:
            expected[now.name_of(who), pocket] += balance
    assert sums == expected


def test_csv_cell_is_never_a_formula(awkward):
    rows = csv_rows(awkward)
    assert {row["Reason"].removeprefix("'") for row in rows} >= set(REASONS)
    texts = [text for row in rows for header, text in row.items() if header != "Amount"]
    assert not any(text.startswith(("=", "+", "-", "@")) for text in texts)


def test_workbook_holds_text_as_text_and_amounts_as_numbers(awkward, tmp_path):
    book = workbook(awkward, tmp_path / "out.xlsx")
    rows = [dict(zip(book["Log"][0], row, strict=True)) for row in book["Log"][1:]]
    assert {row["Reason"].strip() for row in rows} >= set(REASONS)
    assert sum(row["Amount"] or 0 for row in rows) == sum(row[2] for row in book["Balances"][1:])
    assert [ODD_NAME, "earned", 80, "Karma"] in book["Balances"]


def test_full_sheet_goes_on_to_another(awkward, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 25)
    book = workbook(awkward, tmp_path / "out.xlsx")
    assert list(book) == ["Log", "Log 2", "Balances"]
    assert len(book["Log"]) + len(book["Log 2"]) - 2 == len(csv_rows(awkward))


def test_workbook_can_be_piped(awkward):
    run = subprocess.run([*PROGRAM, "-f", awkward.path, "export", "--format", "xlsx"], capture_output=True)
    assert CalamineWorkbook.from_filelike(io.BytesIO(run.stdout)).sheet_names == ["Log", "Balances"]


def test_markdown_renders_hostile_text_as_it_was_typed(awkward):
    tokens = MarkdownIt().enable("table").parse(awkward.text("export --format markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {it.content for it in inline if it.type == "html_inline"} == {"<br>"}
    text = "".join(it.content for it in inline if it.type == "text")
    assert all(line.strip() in text for reason in REASONS for line in reason.splitlines())
    assert "Session 1: The Docks (2026-03-14)" in text


@pytest.mark.parametrize("form", ["csv", "markdown", "hledger"])
def test_players_export_holds_no_secret(awkward, form):
    assert "sold out" in awkward.text(f"export --format {form}")
    text = awkward.text(f"export --format {form} --players --all")
    assert not [secret for secret in SECRETS if secret in text]


@pytest.mark.parametrize("players", [False, True])
def test_site_holds_secrets_only_for_the_judge(awkward, tmp_path, players):
    awkward(f"export --format html -o {tmp_path}/site {'--players' * players}")
    text = "".join(page.read_text("utf-8") for page in (tmp_path / "site").glob("*.*"))
    assert "Lady Volt" in text
    assert any(secret in text for secret in SECRETS) != players


def test_players_workbook_holds_no_secret(awkward, tmp_path):
    book = workbook(awkward, tmp_path / "out.xlsx", "--players")
    assert not [secret for secret in SECRETS if secret in str(book)]
    assert "Mastermind" not in str(book["Balances"])


@pytest.mark.parametrize("form", ["csv", "markdown", "hledger", "journal", "jsonl"])
def test_no_control_character_reaches_the_reader(awkward, form):
    assert not {"\x07", "\x1b"} & set(awkward.text(f"export --format {form}"))


@pytest.mark.parametrize(
    "options", ["--session 1", "--kind roll", "--last 3", "--search twice", "--all", "--as-of 9"]
)
def test_export_takes_the_filters_of_log(awkward, options):
    listed = {entry["entry"] for entry in awkward(f"log {options}")["entries"]}
    assert {int(row["Entry"]) for row in csv_rows(awkward, options)} == listed


def test_export_for_one_character_moves_only_their_karma(awkward):
    assert {row["Name"] for row in csv_rows(awkward, "--character Lady") if row["Amount"]} == {"Lady Volt"}


@pytest.mark.parametrize("options", ["--format journal --players", "--format jsonl --last 2"])
def test_whole_exports_refuse_to_pass_for_a_part(awkward, options):
    awkward.refused(f"export {options}", 2, because="always whole")


def test_refused_filter_prints_nothing(awkward):
    assert awkward.call("export --format csv --session 9")[:2] == (1, "")


def test_export_never_replaces_a_campaign(heroes, tmp_path):
    (tmp_path / "soft.csv").symlink_to(heroes.path)
    (tmp_path / "hard.csv").hardlink_to(heroes.path)
    heroes(f"backup {tmp_path}/old.bak")
    for name in ("test.karma", "test.karma-wal", "soft.csv", "hard.csv", "old.bak"):
        heroes.refused(f"export --format csv -o {tmp_path}/{name}", because="never replaces")


def test_failed_export_leaves_the_last_one(heroes, tmp_path):
    heroes.script("note filler\n" * 130)
    heroes(f"export -o {tmp_path}/out.jsonl")
    before = (tmp_path / "out.jsonl").read_bytes()
    tamper(heroes, 3)
    assert heroes.call(f"export -o {tmp_path}/out.jsonl").status == 1
    assert (tmp_path / "out.jsonl").read_bytes() == before
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("place", ["", "/missing/out"])
def test_unwritable_place_is_refused(heroes, tmp_path, place):
    heroes.refused(f"export --format xlsx -o {tmp_path}{place}", because="Cannot write")


def test_a_transaction_carries_its_game_time_as_a_tag(heroes):
    heroes.script("rules set calendar.start=1986-05-01\nwait 2 days\naward Ada 7 later")
    (row,) = hledger(heroes.text("export --format hledger"), "register", "Ada", "tag:game-time=1986-05-03")
    assert row["description"] == "award: later"


def test_a_restored_record_says_where_it_ends(heroes, copy, tmp_path):
    heroes.script('session start "The Dam" --date 1986-05-01\nsession end\nsession start --date 1986-05-08')
    short = tmp_path / "short.jsonl"
    short.write_text("".join(heroes.text("export --format jsonl").splitlines(keepends=True)[:-1]))
    said = " ".join(copy.text(f"import {short} --dry-run").split())
    assert 'It ends after session 1, "The Dam", of 1986-05-01.' in said
    restored = copy(f"import {short}")
    assert (restored["entries"], restored["session"], restored["day"]) == (5, 1, "1986-05-01")
