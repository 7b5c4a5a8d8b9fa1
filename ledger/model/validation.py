"""Faults in the fields of a command, as errors that name the field."""

from collections.abc import Iterable

from pydantic import ValidationError

from ledger.errors import LedgerError, Malformed, Missing, Refusal
from ledger.names import nearest
from ledger.spans import FieldName, say


def explain(error: ValidationError, verb: str, known: Iterable[str]) -> LedgerError:
    """A value out of range is a `Refusal`, and one of the wrong shape is `Malformed`."""
    # A misspelt field also leaves the right one missing, and is the better thing to report.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    field = FieldName(str(fault["loc"][0]) if fault["loc"] else verb)
    limit = next(iter(fault.get("ctx", {}).values()), "")
    given = _excerpt(fault["input"])
    match fault["type"]:
        case "greater_than_equal":
            return Refusal(say(field, f" must be at least {limit:,}, not {given}."))
        case "less_than_equal":
            return Refusal(say(field, f" can be at most {limit:,}, not {given}."))
        case "string_too_long":
            return Refusal(say(field, f" can be at most {limit:,} characters long."), "Shorten it.")
        case "too_long":
            return Refusal(say(field, f" can be given at most {fault['ctx']['max_length']} times."))
        case "string_unicode":
            return _invalid_text(field)
        case "value_error":
            return Refusal(say(field, f" {limit}."))
        case "int_parsing" | "int_parsing_size" | "int_from_float" | "int_type":
            return Malformed(say(field, f' must be a whole number, not "{given}".'))
        case "literal_error":
            return Malformed(say(field, f' must be {limit}, not "{given}".'))
        case "missing" | "too_short":
            return Missing(say(f"{verb} needs ", field, "."))
        case "extra_forbidden":
            return Malformed(f'There is no field "{_excerpt(field)}" in {verb}.{nearest(field, known)}')
    return Malformed(say(field, f": {fault['msg']}."))


def check_text(field: str, text: str) -> None:
    """Pydantic lets a lone surrogate into a field of plain `str`, but JSON cannot hold one."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise _invalid_text(FieldName(field)) from None


def _invalid_text(field: FieldName) -> Refusal:
    return Refusal(say(field, " is not valid text."), "Give it again, in UTF-8.")


def _excerpt(value: object) -> str:
    try:
        return str(value).encode(errors="replace").decode()[:40]
    except ValueError:  # Python will not print an integer of thousands of digits.
        return "a number so long"
