"""The state machine's own checks must be able to fail."""

import pytest

from ledger.story.notes import NoteTaken
from tests.machine import Machine
from tests.store.places import FOUNDING


class Plain(Machine):
    openings = (FOUNDING,)
    lines = ("award Ada",)


@pytest.fixture
def machine():
    machine = Plain()
    machine.begin(seed=0)
    yield machine
    machine.typed.clear()  # Spares the spoiled campaign the closing checks.
    machine.teardown()


def test_a_balance_that_changes_without_a_transfer_fails(machine, monkeypatch):
    def move_without_a_transfer(self, state):
        state.books["@2:luck"] -= 1
        state.books["@3:luck"] += 1

    monkeypatch.setattr(NoteTaken, "apply", move_without_a_transfer)
    machine.balances_are_the_sum_of_the_standing_transfers_and_none_is_overdrawn()
    machine.answer("note spoiled")
    with pytest.raises(AssertionError):
        machine.balances_are_the_sum_of_the_standing_transfers_and_none_is_overdrawn()


def test_a_written_line_that_is_malformed_fails(machine):
    with pytest.raises(AssertionError, match="award Ada"):
        machine.attempt("award Ada")
