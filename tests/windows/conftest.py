"""These tests run the installed program on Windows. `.ci/wine` runs them under Wine."""

import os
import sys

import pytest

from tests.windows.program import karmaledger

collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]

FOUNDING = """
init Harbor --seed 1
character add Łukasz --stats "Ex Rm Gd Ex Ty Gd Ex"
session start
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working folder with an awkward name, and Windows' own defaults for streams."""
    for name in [
        name for name in os.environ if name.startswith(("PYTHON", "KARMALEDGER_BY", "XDG_", "TERM"))
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("KARMALEDGER_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("KARMALEDGER_CAMPAIGNS", str(tmp_path / "campaigns"))
    folder = tmp_path / "Zoë's games #1"
    (folder / "logs").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def harbor(folder):
    karmaledger("-f", "harbor.karma", "run", "-", stdin=FOUNDING)
    return folder / "harbor.karma"
