"""A long log is verified and audited by two processes, which must find whatever one would."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from ledger.faserip.karma.awards import Rewarding
from ledger.integrity import verifier, verify, worker
from ledger.store import open_store
from projections.audit import redecision
from tests.table import Table


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    table = Table(tmp_path_factory.mktemp("halves") / "played.karma")
    opening = 'init Harbor\ncharacter add Ada --stats "Ex Rm Gd Ex Ty Gd Ex"\n'
    table.text("run -", opening + "award Ada 1 patrol\n" * 300 + "revert 9")
    return table.path


@pytest.mark.parametrize(
    "harm",
    [
        "",
        "UPDATE stored_events SET state = replace(state, 'patrol', 'petrol') WHERE originator_version = 20",
        "UPDATE stored_events SET state = replace(state, 'patrol', 'petrol') WHERE originator_version = 200",
        "DELETE FROM cache_read_models WHERE key = 'who:@2' AND upto = 128",
        "DELETE FROM cache_read_models WHERE key = 'who:@2' AND upto = 256",
    ],
)
def test_two_processes_give_the_verdict_of_one(played, tmp_path, monkeypatch, harm):
    path = shutil.copy(played, tmp_path)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(harm)
    with closing(open_store(path)) as store:
        alone = verify.verify(store)
        monkeypatch.setattr(worker, "LONG_LOG", 100)
        monkeypatch.setattr("os.cpu_count", lambda: 2)
        if not harm:
            monkeypatch.delattr(verifier.Verifier, "run")
        assert verify.verify(store) == alone
    assert alone.ok == (not harm)


@pytest.mark.parametrize("rule_changed", [False, True])
def test_two_processes_give_the_audit_of_one(played, tmp_path, monkeypatch, rule_changed):
    table = Table(shutil.copy(played, tmp_path))
    with monkeypatch.context() as older_rules:
        if rule_changed:
            older_rules.setattr(Rewarding, "share", lambda *_: 7)
        table("award Ada 2 rescue")
    alone = table("audit")
    assert any(it["kind"] == "decided-differently" for it in alone["findings"]) == rule_changed
    assert redecision.decided_alike(str(table.path), table("status")["seal"], 1) == (not rule_changed)
    monkeypatch.setattr(worker, "LONG_LOG", 100)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert table("audit") == alone
