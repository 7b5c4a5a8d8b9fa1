from contextlib import ExitStack

import pytest

from ledger import Campaign
from tests.cli.conversation.talker import Talker


@pytest.fixture
def talker(table):
    """Runs a script, and seats the Judge or a hero's player."""
    with ExitStack() as stack:

        def seat(script="", **who):
            if script:
                table.script(script)
            return Talker(stack.enter_context(Campaign.open(table.path)), **who)

        yield seat
