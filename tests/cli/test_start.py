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
    import importlib.metadata
    assert importlib.metadata.version("pydantic")
    assert importlib.metadata.entry_points(group="console_scripts")
"""
UNUSED = ("email", "rich", "ledger.faserip.health", "ledger.faserip.fights.attacks", "ledger.story.requests")


@pytest.mark.parametrize("line", ["show Ada", "award Ada 5 rescue"])
def test_a_command_loads_no_library_or_rules_that_it_does_not_use(table, line):
    table("init Harbor")
    table('character add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"')
    table.text("run -", "award Ada 1 patrol\n" * 130)  # The sheet is then read from a snapshot.
    command = [sys.executable, "-c", PROBE, "-f", table.path, *line.split()]
    loaded = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr.split()
    assert "ledger.campaign" in loaded
    assert [it for it in loaded if it.startswith(UNUSED)] == []
