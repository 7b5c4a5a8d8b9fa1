"""Invitations: each works once, within a week, and is stored only as a hash."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from cli.application.files.database import Sql
from cli.web.hosting.register import DAY, Register, hashed, held_by, new_id
from cli.web.hosting.seats import OWNER, PLAYER, ROLES, Device, Person, Seat
from cli.web.server.links import JUDGE, PLAYERS
from ledger.errors import Refusal

LIFE = 7 * DAY
MOST_WAITING = 200
MOST_DEVICES = 50
# For so long, the same press of the button gets the same answer.
REPEAT_SECONDS = 60
_COLUMNS = "id, name, role, person, campaign, holder, sender, expires, claimant, claimed, salt"


class Invitation(NamedTuple):
    """It leads to a `seat`, or makes a device that of a `person`, or else gives its `role`."""

    id: str
    name: str
    role: str
    person: str | None
    seat: Seat | None
    sender: str | None
    expires: int
    claimant: str | None
    claimed: int | None
    salt: str


class Claim(NamedTuple):
    """`cookie` is empty if the device was signed in already."""

    cookie: str
    seat: Seat | None


class NotNeeded(Refusal):
    """The invitation would give this browser nothing, or cost it what it has. It stays unused."""


class Invitations:
    def __init__(self, register: Register) -> None:
        self.register = register

    def for_owner(self, again: bool) -> str | None:
        """A token, if nobody owns the server or is invited to. `again` makes one anyway, in place of any other."""
        with self.register.database.transaction() as sql:
            owners = sql("SELECT 1 FROM people WHERE role = ?", OWNER)
            waiting = "FROM invitations WHERE role = ? AND claimant IS NULL"
            if not again and (
                owners or sql(f"SELECT 1 {waiting} AND expires > ?", OWNER, self.register.now())
            ):
                return None
            sql(f"DELETE {waiting}", OWNER)
            return self._insert(sql, new_nonce(), None, "Owner", OWNER, None, None)

    def make(
        self,
        sender: Device,
        name: str,
        role: str = PLAYER,
        person: str | None = None,
        seat: Seat | None = None,
        nonce: str = "",
    ) -> str:
        """Returns the token. The caller has checked that the sender may give this.

        `nonce` is the secret of one showing of a form. Only that form, sent again, gets the same token again.
        """
        asked = repr((nonce or new_nonce(), sender.id, name, role, person, seat))
        with self.register.database.transaction() as sql:
            # Its removal withdraws a device's invitations, so none may slip in behind that.
            held = held_by(sql, sender.person.id, seat.campaign) if seat else {JUDGE}
            present = sql("SELECT 1 FROM devices WHERE id = ?", sender.id)
            if not present or held is None or not (JUDGE in held or sender.person.is_owner):
                raise Refusal("This device can no longer invite anyone here.", "Load the page again.")
            sql("DELETE FROM invitations WHERE claimant IS NULL AND expires <= ?", self.register.now())
            for salt, claimant in sql("SELECT salt, claimant FROM invitations WHERE id = ?", _id_of(asked)):
                if claimant:
                    raise Refusal("That invitation has been accepted, and no other was made.")
                return _token_of(asked, salt)
            waiting = sql("SELECT 1 FROM invitations WHERE sender = ? AND claimant IS NULL", sender.person.id)
            if len(waiting) >= MOST_WAITING:
                raise Refusal(f"You have {MOST_WAITING} unused invitations.", "Withdraw some first.")
            return self._insert(sql, asked, sender, name, role, person, seat)

    def waiting(self, campaign: str | None = None) -> list[Invitation]:
        """Those that still work: to one campaign, or else to none."""
        rows = self.register.query(
            f"""SELECT {_COLUMNS} FROM invitations
            WHERE coalesce(campaign, '') = ? AND claimant IS NULL AND expires > ? ORDER BY expires, id""",
            *(campaign or "", self.register.now()),
        )
        return [*map(_invitation, rows)]

    def withdraw(self, invitation: str, among: Sequence[Invitation]) -> None:
        """By its id, if it is `among` those that the asker may withdraw."""
        if invitation not in (sent.id for sent in among) or not self.register.query(
            "DELETE FROM invitations WHERE id = ? AND claimant IS NULL RETURNING id", invitation
        ):
            raise Refusal(
                "That invitation is no longer waiting: it was used or withdrawn, or it expired.",
                "If it was used, take back the seat or remove the device.",
            )

    def look(self, token: str, device: Device | None) -> Invitation | None:
        """The invitation, if it can be claimed or if this device's person has claimed it."""
        found = self._find(self.register.query, token)
        return found if found and self._is_open_to(self.register.query, found, device) else None

    def claim(self, token: str, device: Device | None, label: str, press: str) -> Claim | None:
        """`press` tells one showing of the button from another, and may be empty.

        A browser drops the answer to the first tap of two, with its cookie, so the second is given the same.
        """
        if not self._find(self.register.query, token):
            return None  # A guess takes no turn at writing.
        with self.register.database.transaction() as sql:
            if not (found := self._find(sql, token)):
                return None
            now, cookie = self.register.now(), hashed(f"{token} {found.salt} {press or secrets.token_hex()}")
            just_claimed = found.claimed and now - found.claimed <= REPEAT_SECONDS
            if just_claimed and sql("SELECT 1 FROM devices WHERE secret = ?", hashed(cookie)):
                return Claim(cookie, found.seat)
            if not self._is_open_to(sql, found, device):
                return None
            if found.claimant:
                return Claim("", found.seat)
            person = device.person.id if device else self._sign_in(sql, found, cookie, label)
            if found.seat:
                sql("INSERT INTO seats VALUES (?, ?, ?)", person, *found.seat)
            if device and _outranks(found.role, device.person):
                sql("UPDATE people SET role = ? WHERE id = ?", found.role, person)
            sql("UPDATE invitations SET claimant = ?, claimed = ? WHERE id = ?", person, now, found.id)
            return Claim("" if device else cookie, found.seat)

    def _is_open_to(self, sql: Sql, invitation: Invitation, device: Device | None) -> bool:
        """It may raise `NotNeeded`."""
        if invitation.claimant:
            return bool(device and device.person.id == invitation.claimant)
        if invitation.expires <= self.register.now():
            return False
        held: set[str] | None = set()
        if invitation.seat:
            held = held_by(sql, device.person.id if device else "", invitation.seat.campaign)
        if held is not None and device:
            _check_need(invitation, device.person, held)
        return held is not None

    def _sign_in(self, sql: Sql, invitation: Invitation, cookie: str, label: str) -> str:
        """Returns the new device's person. An owner who has lost every device comes back as themselves."""
        person, now = invitation.person, self.register.now()
        if invitation.role == OWNER:
            owners = sql("SELECT id FROM people WHERE role = ? ORDER BY made, id", OWNER)
            person = owners[0][0] if owners else None
        elif person and len(sql("SELECT 1 FROM devices WHERE person = ?", person)) >= MOST_DEVICES:
            raise Refusal(f"One person can have {MOST_DEVICES} devices.", "Remove one, then try again.")
        if not person:
            person = new_id()
            sql("INSERT INTO people VALUES (?, ?, ?, ?)", person, invitation.name, invitation.role, now)
        sql(
            "INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?)", new_id(), hashed(cookie), person, label, now, now
        )
        return person

    def _find(self, sql: Sql, token: str) -> Invitation | None:
        rows = sql(f"SELECT {_COLUMNS} FROM invitations WHERE secret = ?", hashed(token))
        return _invitation(rows[0]) if rows else None

    def _insert(
        self,
        sql: Sql,
        asked: str,
        sender: Device | None,
        name: str,
        role: str,
        person: str | None,
        seat: Seat | None,
    ) -> str:
        salt = secrets.token_hex(16)
        token = _token_of(asked, salt)
        sql(
            """INSERT INTO invitations
            (id, secret, name, role, person, campaign, holder, sender, sent_from, expires, salt)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(_id_of(asked), hashed(token), name, role, person),
            *(seat or (None, None)),
            *((sender.person.id, sender.id) if sender else (None, None)),
            *(self.register.now() + LIFE, salt),
        )
        return token


def new_nonce() -> str:
    return secrets.token_hex(16)


def _id_of(asked: str) -> str:
    return hashed(asked)[:12]


def _token_of(asked: str, salt: str) -> str:
    """With the salt, a form that is sent again never revives a link that was withdrawn."""
    return hashed(f"{asked} {salt}")[:32]


def _check_need(invitation: Invitation, person: Person, held: set[str]) -> None:
    signed_in = f"This browser is signed in as {person.name}"
    unused = "The invitation is still unused. Send it to whoever it is for."
    if invitation.person == person.id:
        raise NotNeeded(
            f"{signed_in} already.", "The invitation is still unused. Open it on the other device."
        )
    if invitation.person:
        raise NotNeeded(
            f"{signed_in}, and the invitation is for someone else's device.",
            "Send it to them. To use it here, first sign out, under Devices.",
        )
    if seat := invitation.seat:
        if JUDGE in held or invitation.sender == person.id:
            raise NotNeeded(f"{signed_in}, who is that campaign's Judge.", unused)
        if seat.holder in held or (held and seat.holder == PLAYERS):
            raise NotNeeded(f"{signed_in}, who has that seat already.", unused)
    elif not _outranks(invitation.role, person):
        raise NotNeeded(f"{signed_in}, who has all that the invitation gives.", unused)


def _outranks(role: str, person: Person) -> bool:
    return ROLES.index(role) > ROLES.index(person.role)


def _invitation(row: Sequence[Any]) -> Invitation:
    key, name, role, person, campaign, holder, sender, expires, claimant, claimed, salt = row
    seat = Seat(campaign, holder) if campaign else None
    return Invitation(key, name, role, person, seat, sender, expires, claimant, claimed, salt)
