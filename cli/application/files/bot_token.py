"""The token of this computer's Discord bot. No message here quotes it, or anything that was pasted for it."""

import json
import re
from pathlib import Path

from cli.application.files.access import save_privately
from cli.application.files.folders import state_file
from cli.application.files.local_channels import cannot_keep
from ledger.errors import Refusal

PORTAL = "https://discord.com/developers/applications"
_TOKEN = re.compile(r"[\w-]{16,64}\.[\w-]{4,16}\.[\w-]{20,128}", re.ASCII)
# What else the portal offers to copy.
_LOOK_ALIKES = {
    r"\d{17,20}": "That is the Application ID, not the bot's token.",
    r"[0-9a-f]{64}": "That is the Public Key, not the bot's token.",
    r"[\w-]{32}": "That is the Client Secret, not the bot's token.",
    r"https?://.*": "That is a link, not the bot's token.",
}
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"


def token_in(pasted: str) -> str:
    """Without the spaces, quotes and "Bot" that come along when it is copied from a note or a program."""
    visible = "".join(letter for letter in pasted if letter.isprintable()).strip(_QUOTES + " ")
    text = re.sub(r"(?i)^bot ", "", visible).replace(" ", "").strip(_QUOTES)
    if _TOKEN.fullmatch(text):
        return text
    causes = (cause for pattern, cause in _LOOK_ALIKES.items() if re.fullmatch(pattern, text))
    raise Refusal(
        next(causes, "That is not a whole token, which is about 70 characters with two dots in it."),
        "In Discord's portal, choose Bot, press Reset Token and then Copy, and paste that here.",
    )


def kept_token() -> str:
    """Empty if there is none, or if its file is damaged."""
    try:
        return token_in(json.loads(_file().read_bytes())["token"])
    except (OSError, ValueError, LookupError, TypeError, Refusal):
        return ""


def keep_token(token: str) -> None:
    """An empty one deletes the file."""
    try:
        if token:
            save_privately(_file(), {"token": token})
        else:
            _file().unlink(missing_ok=True)
    except OSError as error:
        raise cannot_keep(_file(), error) from None


def _file() -> Path:
    # Apart from the campaigns and backups, which people copy and sync. On Windows it is under LOCALAPPDATA,
    # which other accounts cannot read and which does not roam.
    return state_file("discord") / "token.json"
