import json
import shlex

import pytest


@pytest.fixture
def saved(tmp_path):
    """Saves a user's file, and returns its path as a word of a command line."""

    def save(content, name="file"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return shlex.quote(str(tmp_path / name))

    return save


@pytest.fixture
def empty(table):
    table("init Test")
    return table
