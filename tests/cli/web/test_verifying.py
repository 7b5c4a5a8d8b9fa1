"""Checking the record and a seal without a terminal."""

import pytest

from ledger.log.head import INTERVAL
from tests.cli.web.test_judges_pages import Judge
from tests.store.places import award_many, overwrite, sql, stored, verdict


@pytest.fixture
def check(served):
    return lambda text="": Judge(served).go("verify", "POST", data={"seal": text})


def test_only_the_judges_audit_leads_to_the_check(served):
    judge = Judge(served)
    judge.go("audit")
    assert "Check it" in judge.follow("Check the record or a seal")
    for other in ("Players", "Ada"):
        assert 'href="verify"' not in served.get(other, "audit").text


def test_a_seal_is_found_in_a_pasted_recap(check, evening):
    recap = evening.text("recap")
    evening("note later")
    assert "The record is sound" in (unsealed := check()) and "seal matches" not in unsealed
    assert "The seal matches" in check(recap)
    assert "That seal does not match" in check(f"Seal 3:{'0' * 64}")
    refused = check("<b>at 20:30</b>")
    assert "There is no seal in that text" in refused and "is sound" not in refused


def test_a_seal_that_was_cut_short_is_not_called_proof(check, evening):
    seal = evening("recap")["seal"]
    assert "cut short" not in check(seal)
    assert "cut short" in (answer := check(seal[:20])) and "nothing up to entry" not in answer
    assert "cut short" in check(seal[:8])


def test_caches_that_disagree_are_rebuilt(check, evening):
    award_many(evening, 2 * INTERVAL)
    sql(evening.path, "UPDATE cache_snapshots SET state = x'00' WHERE number = ?", INTERVAL)
    assert not verdict(evening)["ok"]
    assert "worked out afresh" in check()
    assert verdict(evening)["ok"]
    assert "worked out afresh" not in check()


def test_an_edited_entry_is_named(check, evening):
    award_many(evening, 2 * INTERVAL)
    overwrite(evening.path, 20, stored(evening.path, 20).replace(b"deed", b"seed"))
    answer = check()
    assert "The record is damaged" in answer and "Entries 1 to 19 are intact" in answer
