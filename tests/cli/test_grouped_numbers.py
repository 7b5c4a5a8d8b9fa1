"""A number may be typed as replies print it."""

from typing import Annotated

import pytest
from pydantic import TypeAdapter, ValidationError

from ledger.command import params
from ledger.errors import LedgerError
from ledger.system import load_system, system_names


def read(field, value):
    try:
        return TypeAdapter(Annotated[field.annotation, *field.metadata]).validate_python(value)
    except (ValidationError, LedgerError):
        return None


@pytest.mark.parametrize("system", system_names())
def test_every_field_that_takes_a_thousand_takes_it_with_a_comma(system):
    fields = {
        f"{verb}: {param.name}": command.model_fields[param.name]
        for verb, command in load_system(system).commands.items()
        for param in params(command)
    }
    numeric = {name: field for name, field in fields.items() if read(field, "1000") == 1000}
    assert "award: amount" in numeric
    assert [name for name, field in numeric.items() if read(field, "1,000") != 1000] == []


def test_numbers_inside_other_values_may_be_grouped(heroes):
    heroes.plays("""
        award Ada 1,000 "saved 1,000 lives" => events.0.amount=1000 "events.0.reason=saved 1,000 lives"
        rules set stunts.cost=1,200 => events.0.value=1200
        character edit Ada --power Blast=1,000 --note grew
        show Ada => powers.Blast.number=1000
        roll 1,000 => "rolls.0.column=Class 1000"
        log --last 1,000 => entries.0.entry=1
        status --as-of 1,000 => refused "There is no entry 1000"
    """)
    heroes.refused("award Ada 1,00 slip", status=2, because="whole number")
