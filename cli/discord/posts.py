"""What the bot sends unasked, and how a post is tied to the entries that it tells."""

import hashlib
from typing import NamedTuple

from cli.discord.bindings import Telling
from cli.discord.messages import Message
from ledger.campaign import Campaign


class Post(NamedTuple):
    """It tells of the entries up to `seal`. With a `member`, it is a direct message.

    An entry has one post in the channel, which moves the cursor. Any other has a `name`, so that it is sent once.
    """

    seal: str
    message: Message
    member: int = 0
    telling: Telling | None = None
    name: str = ""
    # For a player's direct message: their hero, and what the Judge is told if they will not take it.
    hero: str = ""
    undelivered: Message | None = None


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def number_of(seal: str) -> int:
    return int(seal.partition(":")[0])


def holds(campaign: Campaign, seal: str) -> bool:
    return campaign.log.seal(number_of(seal)) == seal
