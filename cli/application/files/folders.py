"""Where this user's campaigns and backups are kept. The environment can name other places."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """For what the program keeps by itself."""
    return Path(os.environ.get("KARMALEDGER_DATA") or platformdirs.user_data_path("karmaledger", False))


def campaigns_folder() -> Path:
    """For the campaigns that the home page makes."""
    return Path(os.environ.get("KARMALEDGER_CAMPAIGNS") or platformdirs.user_documents_path() / "karmaledger")


def state_file(*parts: str) -> Path:
    """Where a file of links or of earlier lines is kept. One that an earlier release made stays where it is."""
    if chosen := os.environ.get("XDG_STATE_HOME"):
        return Path(chosen, "karmaledger", *parts)
    for earlier in filter(None, (os.environ.get("LOCALAPPDATA"), os.path.expanduser("~/.local/state"))):  # noqa: PTH111
        if os.path.lexists(path := Path(earlier, "karmaledger", *parts)):
            return path
    return platformdirs.user_state_path("karmaledger", False).joinpath(*parts)
