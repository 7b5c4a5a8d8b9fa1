import re
import sqlite3
from contextlib import closing
from urllib.parse import urljoin

from tests.windows.program import PATIENCE, fetch, running


def test_a_campaign_is_renamed_and_put_away_unless_another_program_has_it_open(tmp_path):
    first, second = (tmp_path / "campaigns" / name for name in ("harbor.karma", "aux_.karma"))
    with running("open", "--port", "0", "--no-browser") as server:
        home = server.stdout.readline().decode().strip()
        fetch(home + "new", name="Harbor", game="faserip/case")
        judge = urljoin(home, re.search(r'href="(/\w{32}/)"', fetch(home))[1])
        with closing(sqlite3.connect(first)) as other:
            other.execute("PRAGMA schema_version")
            assert "keeps the old name" in fetch(home + "rename", file=first.as_uri(), name="Aux?")
        fetch(home + "rename", file=first.as_uri(), name="Aux?")
        assert "Aux?" in fetch(judge) and second.exists()
        assert "Bring back" in fetch(home + "put-away", file=second.as_uri())
        fetch(home + "quit", now="yes")
        assert server.wait(PATIENCE) == 0
