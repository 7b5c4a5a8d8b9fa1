"""What the front ends share in recording who may act for whom. It is kept in the user's own folder."""

import hashlib
import json
import os
import tempfile
from pathlib import Path

from cli.application.files.folders import state_file
from ledger.names import created_in
from projections.view import View


def links_file(campaign_id: str) -> Path:
    # The id comes from the campaign file, so it must not be able to steer the path.
    name = hashlib.sha256(campaign_id.encode()).hexdigest()[:32]
    return state_file("links", f"{name}.json")


def save_privately(path: Path, data: object) -> None:
    """Replaces a file, whole or not at all, with JSON that only its owner can read. It may raise `OSError`."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(handle, "w") as file:
            json.dump(data, file, indent=1)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def holder_of(view: View, who: str) -> str:
    """After going back to a backup an id may mean someone else, who must not inherit the link."""
    created = created_in(who)
    return f"{who}/{(view.history.log.hash_at(created) or '')[:16]}"


def hero_of(view: View, holder: str) -> str | None:
    """The character whom a link may act for, for as long as they are a player's and in play."""
    who = holder.partition("/")[0]
    return who if who in view.player_characters() and holder_of(view, who) == holder else None
