import io
import json

import pytest

from cli.terminal.printer import Printer


@pytest.mark.parametrize("entries", [[], [{"entry": 1}], [{"note": 'é "x"\n'}, None, [2]]])
def test_json_is_the_same_whether_a_list_is_held_or_read_as_it_is_printed(entries):
    screen = io.StringIO()
    Printer(screen).data({"name": "Ada", "entries": iter(entries), "more": {}})
    assert screen.getvalue() == json.dumps({"name": "Ada", "entries": entries, "more": {}}) + "\n"


def test_an_entry_is_printed_as_json_before_the_next_is_read():
    screen = io.StringIO()

    def entries():
        yield "first"
        yield "first" in screen.getvalue()

    Printer(screen).data({"entries": entries()})
    assert json.loads(screen.getvalue()) == {"entries": ["first", True]}
