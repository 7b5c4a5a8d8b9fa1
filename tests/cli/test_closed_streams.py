import subprocess
import sys

import pytest

from tests.table import PROGRAM


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize("closing", [">&-", "<&- >&- 2>&-"])
def test_a_command_is_stored_though_a_standard_stream_is_closed(heroes, closing):
    line = [*PROGRAM, "-f", heroes.path, "award", "Ada", "5", "unseen"]
    done = subprocess.run(["sh", "-c", f'"$@" {closing}', "sh", *line], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
    assert heroes.show("Ada", "karma.earned") == 5
