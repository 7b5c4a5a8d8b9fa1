"""A one-shot command is nearly all imports, so what it loads is held here."""

import subprocess
import sys

import pytest

from tests.table import ROOT

PROBE = """
import sys
from cli.main import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""
UNUSED = (
    "rich",
    "cli.application.rehearsal",
    "cli.application.files",
    "ledger.faserip.health",
    "ledger.faserip.fights",
    "ledger.faserip.rolls.feats",
    "ledger.story.threads",
    "ledger.story.requests",
)
WRITING = ("cli.application.submission", "cli.terminal.writing")


@pytest.mark.parametrize(("line", "unused"), [("show Ada", UNUSED + WRITING), ("award Ada 5 rescue", UNUSED)])
def test_a_command_loads_no_library_or_rules_that_it_does_not_use(table, line, unused):
    table("init Harbor")
    table('character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"')
    table.text("run -", "award Ada 1 patrol\n" * 130)  # The sheet is then read from a snapshot.
    command = [sys.executable, "-c", PROBE, "-f", table.path, *line.split()]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = result.stderr.split()
    assert "ledger.campaign" in loaded
    assert [it for it in loaded if it.startswith(unused)] == []


def test_the_quick_exit_waits_for_threads_and_exit_handlers_and_keeps_the_status():
    probe = """
import atexit, threading, cli.main
def invoke(*_):
    atexit.register(print, "handler")
    threading.Timer(0.1, print, ["thread"]).start()
    return 3
cli.main.invoke = invoke
cli.main.main()
"""
    result = subprocess.run(
        [sys.executable, "-c", probe], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stdout.split()) == (3, ["thread", "handler"])
