"""The numbers in an address or a form that are no verb's, checked as a verb's are."""

from collections.abc import Mapping

from pydantic import TypeAdapter, ValidationError

from ledger.grammar import Number
from ledger.model.validation import explain

_NUMBER = TypeAdapter[int](Number)


def number_in(given: Mapping[str, str], name: str) -> int | None:
    try:
        return _NUMBER.validate_python(given[name]) if name in given else None
    except ValidationError as error:
        raise explain(error, name, ()) from None
