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
    "simpleeval",
    "cli.application.rehearsal",
    "cli.application.files",
    "cli.tools.",
    "cli.verbs.reports.log",
    "cli.verbs.reports.story",
    "ledger.common.amending.amendments",
    "ledger.faserip.health",
    "ledger.faserip.fights",
    "ledger.faserip.formulas",
    "ledger.faserip.rolls.feats",
    "ledger.story.threads",
    "ledger.story.requests",
    "ledger.storypath.combat",
    "projections.log",
    "projections.statements",
)
NOT_FOR_A_SHEET = (
    "cli.application.submission",
    "cli.terminal.writing",
    "ledger.common.founding",
    "ledger.common.sessions",
    "ledger.gurps.characters.editing",
    "ledger.gurps.stunts",
    "ledger.storypath.stunts",
    "projections.redaction",
    "projections.wording.narration",
)
SHEETS = {"faserip": '--stats "Ex Rm Gd Ex Ty Gd Ex"', "gurps": "", "storypath": ""}


@pytest.mark.parametrize("system", SHEETS)
def test_a_command_loads_no_library_or_rules_that_it_does_not_use(table, system):
    table(f"init Harbor --system {system}")
    table(f"character add Ada {SHEETS[system]}")
    table.text("run -", "award Ada 1 patrol\n" * 130)  # The sheet is then read from a snapshot.
    for line, unused in (("show Ada", UNUSED + NOT_FOR_A_SHEET), ("award Ada 5 rescue", UNUSED)):
        command = [sys.executable, "-c", PROBE, "-f", table.path, *line.split()]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
        loaded = result.stderr.split()
        assert "ledger.campaign" in loaded
        assert [module for module in loaded if module.startswith(unused)] == [], line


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
