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
