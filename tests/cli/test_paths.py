"""Paths as they are typed at the prompt and in scripts, where a backslash may be an escape or part of a path."""

import json
from pathlib import Path

import pytest

from cli.terminal.paths import as_paths
from cli.verbs.lines import quoted, split
from tests.table import karmaledger

LOG = "Date,Character,Amount,Reason\n2026-03-01,Ada,{0},deed {0}\n"


@pytest.fixture(autouse=True)
def logs(heroes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("logs").mkdir()
    for amount in (20, 3):
        Path("logs", f"{amount}.csv").write_text(LOG.format(amount))


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize(
    ("typed", "path"),
    [
        (r"C:\play\logs\night.bak", r"C:\play\logs\night.bak"),
        (r"C:\(old)", r"C:\(old)"),
        (r"..\$old\night.bak", r"..\$old\night.bak"),
        (r"\\nas\games\night.bak", r"\\nas\games\night.bak"),
        (r'"\\nas\our games\night.bak"', r"\\nas\our games\night.bak"),
        (r"--output=logs\Łukasz.csv", r"--output=logs\Łukasz.csv"),
        (r"C:\\play\\night.bak", r"C:\play\night.bak"),
        (quoted(r"\\nas\games\$1.bak"), r"\\nas\games\$1.bak"),
        (r"Ada\'s\ log.csv", "Ada's log.csv"),
    ],
)
def test_a_backslash_parts_folders_unless_it_is_an_escape(typed, path, windows, monkeypatch):
    monkeypatch.setattr("ledger.store.disk.WINDOWS", windows)
    assert as_paths(split(typed)) == [path]


@pytest.mark.parametrize(("windows", "path"), [(False, "logs(1).bak"), (True, r"logs\(1).bak")])
def test_a_backslash_before_punctuation_is_read_as_the_system_would(windows, path, monkeypatch):
    monkeypatch.setattr("ledger.store.disk.WINDOWS", windows)
    assert as_paths(split(r"logs\(1).bak")) == [path]


@pytest.mark.parametrize("line", [r"backup logs\n", r"fork logs\n", r"export --format csv --output=logs\n"])
def test_a_file_is_written_in_the_folder_that_was_typed(heroes, line):
    heroes.text("play", line)
    assert Path("logs/n").is_file()
    assert not Path("logsn").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r"backup C:\play\logs\night.bak", "There is no folder C:"),
        (r"export --format html -o site\ --players", "not clear where this ends"),
        (r"backup logs\last\ night.bak", "not clear where this ends"),
        (r'export --format html -o "logs\my site\"', "leave out the last backslash"),
        ("export --format html -o C:\\site\\\nstatus", "ends with a backslash"),
    ],
)
def test_nothing_is_written_where_the_path_is_in_doubt(heroes, line, cause):
    before = set(Path().rglob("*"))
    assert cause in heroes.call("play", line).err
    assert set(Path().rglob("*")) == before


@pytest.mark.parametrize("pattern", [r"logs\*.csv", "logs/*.csv", r"logs\??.csv logs\?.csv", "~/logs/*.csv"])
@pytest.mark.parametrize("way", ["play", "run -"])
def test_a_pattern_names_every_file_that_matches(heroes, way, pattern, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("logs/~$20.csv").write_bytes(b"\0")
    Path("logs/old.csv").mkdir()
    heroes.text(way, f"import {pattern}")
    assert heroes.show("Ada", "karma.earned") == 23


def test_a_pattern_that_the_shell_left_alone_is_expanded_and_brackets_are_plain(heroes):
    Path("logs").rename("[logs]")
    assert karmaledger("-f", heroes.path, "import", "[logs]/*.csv").status == 0
    assert heroes.show("Ada", "karma.earned") == 23


def test_a_pattern_that_matches_nothing_is_refused(heroes):
    heroes.refused("import logs/*.xlsx", because="No file matches logs/*.xlsx")


@pytest.mark.parametrize(
    ("name", "typed"),
    [("my log (1).csv", r"my\ log\ \(1\).csv"), ("a*.csv", r"a\*.csv"), ("a-b.csv", r"a\-b.csv"),
     ("my old-log.csv", r"my\ old\-log.csv"), ("a\\b.csv", r"a\\b.csv"), ("a\\b.csv", r'"a\b.csv"')],
)  # fmt: skip
def test_a_script_that_escapes_a_name_still_finds_its_file(heroes, name, typed):
    Path(name).write_text(LOG.format(7))
    heroes.script(f"import {typed}")
    assert heroes.show("Ada", "karma.earned") == 7


def test_words_that_name_no_file_keep_their_escapes(heroes):
    heroes.script(r"import logs\3.csv --character A\da" + "\n" + r"note a\ b\c\\d")
    assert heroes.show("Ada", "karma.earned") == 3
    assert json.dumps(r"a bc\d") in heroes.text("log --last 1 --json")


def test_a_file_of_rules_is_a_path_too(table):
    Path("logs/house.toml").write_text("nonsense = 1")
    result = karmaledger("-f", "new.karma", "run", "-", stdin=r"init New --rules logs\house.toml")
    assert "nonsense" in result.err
