"""Seats, and who may take them. A seat's address is no secret: it opens nothing without a device's cookie."""

import re
from typing import NamedTuple, Self

from cli.web.server.links import JUDGE, PLAYERS
from ledger.errors import Refusal

# A person's role on the whole server, from the least to the most. A Judge's is spelled as that holder is.
PLAYER, OWNER = "player", "owner"
ROLES = (PLAYER, JUDGE, OWNER)
LONGEST_NAME = 60
_CONTROL_CODE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ADDRESS = re.compile(rf"([0-9a-f]{{12}})-({JUDGE}|{PLAYERS}|([0-9.]{{1,20}})-([0-9a-f]{{16}}))")


class Seat(NamedTuple):
    """`campaign` is a key in the register. `holder` is the Judge, the onlookers or a hero, as under `serve`."""

    campaign: str
    holder: str

    @classmethod
    def at(cls, address: str) -> Self | None:
        found = _ADDRESS.fullmatch(address)
        return found and cls(found[1], f"@{found[3]}/{found[4]}" if found[3] else found[2])

    @property
    def address(self) -> str:
        """The first part of its pages' paths."""
        return f"{self.campaign}-{self.holder.removeprefix('@').replace('/', '-')}"


class Person(NamedTuple):
    id: str
    name: str
    role: str

    @property
    def is_owner(self) -> bool:
        return self.role == OWNER

    @property
    def is_judge(self) -> bool:
        """Whether they may have campaigns of their own."""
        return self.role != PLAYER


class Device(NamedTuple):
    id: str
    person: Person
    label: str
    made: int
    used: int


def may_take(person: Person, holder: str, held: set[str]) -> bool:
    """`held` are the person's own seats in that campaign. Whoever has one may also look on."""
    return person.is_owner or JUDGE in held or holder in held or (holder == PLAYERS and bool(held))


def persons_name(typed: str, usual: str = "") -> str:
    """On one line. The `usual` one stands in for a blank."""
    name = " ".join(typed.split()) or usual[:LONGEST_NAME]
    if not name or len(name) > LONGEST_NAME or _CONTROL_CODE.search(name):
        raise Refusal(
            f"A name has from 1 to {LONGEST_NAME} characters, and no control codes.", "Type it again."
        )
    return name
