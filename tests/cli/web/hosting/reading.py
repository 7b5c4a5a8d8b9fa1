"""Reading a hosted server's answers."""

import re


def buttons_in(page, name):
    """The values of a page's buttons of that name."""
    return re.findall(rf'<button[^>]* name="{name}" value="([^"]*)"', page)


def whole(answer):
    """All that a visitor can tell of an answer, but for its date."""
    return answer.status_code, {**answer.headers, "date": ""}, answer.text
