"""How a point in a campaign's past is written. Any other text is the name of a mark."""

import re

POINTS = "A point is an entry number, session:N, a date such as 2026-03-14, or the name of a mark."
NUMBER = re.compile(r"#?(-?\d{1,18})")
SESSION = re.compile(r"session:\s*(\d{1,9})", re.IGNORECASE)
DATE = re.compile(r"\d{4}-\d\d-\d\d")


def reads_as_point(text: str) -> bool:
    return any(form.fullmatch(text) for form in (NUMBER, SESSION, DATE))


def is_timed(point: object) -> bool:
    """Whether a point is a session or a date, and so goes by when things happened."""
    return any(form.fullmatch(str(point).strip()) for form in (SESSION, DATE))
