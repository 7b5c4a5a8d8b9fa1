"""A campaign's claim to a Discord channel, which its page offers and the bot takes up."""

import hashlib
import json
import secrets
import time
from typing import Any, Literal, NamedTuple

from cli.application.files.records import Records

# The kinds of record. The status is a host's own, and the others are a campaign's.
BINDING, CODE, BUTTON, STATUS = "discord channel", "discord code", "discord button", "discord status"
CODE_SECONDS = 3600


class BotStatus(NamedTuple):
    """`name` and `invitation` are known while it is connected. `cause` says why it is not."""

    state: Literal["off", "missing", "elsewhere", "connecting", "connected", "offline", "refused"] = "off"
    name: str = ""
    invitation: str = ""
    cause: str = ""

    @classmethod
    def kept_in(cls, records: Records) -> "BotStatus":
        return cls(*json.loads(records.get(STATUS) or "[]"))

    def keep_in(self, records: Records) -> None:
        records.put(STATUS, {"": json.dumps(self).encode()})


def new_code() -> str:
    return secrets.token_bytes(6).hex("-", 2).upper()


def digest_of(code: str) -> str:
    """The same however it was typed."""
    typed = "".join(filter(str.isalnum, code)).upper()
    return hashlib.sha256(typed.encode(errors="replace")).hexdigest()


class ChannelClaim:
    def __init__(self, records: Records) -> None:
        self._records = records

    def offer(self) -> str:
        """A code that replaces any earlier one. Only its digest is kept."""
        code, expires = new_code(), int(time.time()) + CODE_SECONDS
        self._records.put(CODE, {digest_of(code): b"%d" % expires}, most=1)
        return code

    def accepts(self, code: str) -> bool:
        return int(self._records.get(CODE, digest_of(code)) or 0) > time.time()

    def use(self, code: str) -> bool:
        """True only once."""
        name = digest_of(code)
        return self.accepts(code) and self._records.swap(CODE, name, self._records.get(CODE, name), None)

    def standing(self) -> tuple[str, str]:
        """The channel in words, if there is one, and what keeps the bot from posting there."""
        binding = self._binding()
        # An earlier release kept no words for it.
        return binding.get("place") or ("a channel" if self.channel() else ""), binding.get("trouble", "")

    def channel(self) -> int:
        return int(self._binding().get("channel", 0))

    def _binding(self) -> dict[str, Any]:
        return dict(json.loads(self._records.get(BINDING) or "{}"))

    def release(self) -> None:
        for kind in (CODE, BINDING, BUTTON):
            self._records.drop(kind)
        self._records.announce()
