import json
import os
import shutil
from pathlib import Path

import pytest

from tests.windows.program import PATIENCE, PROGRAM, earned, fetch, karmaledger, running, seal, started


@pytest.mark.parametrize("system", ["faserip", "gurps", "storypath"])
def test_the_demo_plays(system):
    out = started("-f", "demo.karma", "demo", "--system", system)
    assert "What to type next" in out
    assert "\\u" not in out and "\\\\" not in out
    assert int(seal("demo.karma").partition(":")[0]) > 10


def test_a_pipe_gets_utf_8(harbor):
    assert "Łukasz" in started("show", "Łukasz")


def test_a_reader_may_leave_early(harbor):
    karmaledger("run", "-", stdin=f"note {'long' * 2000}\n" * 30)
    for words in (["export", "--format", "jsonl"], ["status"]):
        with running(*words) as process:
            process.stdout.close()
            assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_the_page_is_served_and_its_links_last(harbor):
    starts = []
    for amount in (5, 6):
        with running("serve", "--port", "0", "--json") as server:
            judge = json.loads(server.stdout.readline())["links"][0]["url"]
            karmaledger("award", "Łukasz", str(amount), f"deed number {amount}")
            assert f"deed number {amount}" in fetch(judge + "log")
            starts.append(judge.split("/")[-2])
    assert (starts[0], earned()) == (starts[1], 11)
    links = Path(os.environ["LOCALAPPDATA"], "karmaledger", "links")
    assert any(starts[0] in file.read_text() for file in links.iterdir())


def test_the_double_click_program_serves_the_home_page_until_quit(folder, tmp_path):
    # The icon on the desktop is such a copy.
    icon = shutil.copyfile(PROGRAM.with_name("karmaledger-app.exe"), folder / "icon.exe")
    with running("--port", "0", "--no-browser", program=icon) as server:
        home = server.stdout.readline().decode().strip()
        assert (
            started("open", "--no-browser", "--json", warning="already running") == f'{{"url": "{home}"}}\r\n'
        )
        assert "Con" in fetch(home + "new", name="Con", game="faserip/case")
        fetch(home + "quit", now="yes")
        assert server.wait(PATIENCE) == 0
    assert seal(tmp_path / "campaigns/con_.karma").startswith("1:")
