"""The register: people, their devices, the campaigns, and who sits where. Every method may block."""

import hashlib
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

from cli.application.files.database import Database, Sql
from cli.web.hosting.schema import migrate
from cli.web.hosting.seats import PLAYER, Device, Person, Seat, may_take
from cli.web.server.links import JUDGE

DAY = 86_400
# Browsers keep no cookie for longer. Each use starts it again.
DEVICE_LIFE = 400 * DAY
_DEVICES = """
    SELECT devices.id, people.id, name, role, label, devices.made, used
    FROM devices JOIN people ON people.id = person WHERE used > ? AND """


def new_id() -> str:
    return secrets.token_hex(6)


def hashed(secret: str) -> str:
    """A secret is long and random, so a plain hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Register:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        migrate(database)
        self.database = database
        self.query = database.query
        self.clock = clock
        # Each is called, in a thread, after any process has made a change that may have taken a right away.
        self.listeners: list[Callable[[], None]] = []
        database.follow(self._changed)

    def now(self) -> int:
        return int(self.clock())

    @contextmanager
    def changing(self) -> Iterator[Sql]:
        """A transaction that may take a right away. The streams that rested on that right end."""
        with self.database.transaction() as sql:
            yield sql
            self.database.announce()
        self._changed()

    def _changed(self) -> None:
        for listener in self.listeners:
            listener()

    def device(self, cookie: str) -> Device | None:
        return next(iter(self._devices("secret = ?", hashed(cookie))), None)

    def devices_of(self, people: Collection[Person]) -> dict[Person, list[Device]]:
        found: dict[str, list[Device]] = {person.id: [] for person in people}
        for device in self._devices(f"person IN ({_marks(found)}) ORDER BY used DESC, devices.id", *found):
            found[device.person.id].append(device)
        return {person: found[person.id] for person in people}

    def note_use(self, device: Device) -> None:
        self.query("UPDATE devices SET used = ? WHERE id = ?", self.now(), device.id)

    def remove_device(self, device: str) -> None:
        """It may be in the wrong hands, so the invitations that it made go with it."""
        with self.changing() as sql:
            sql("DELETE FROM invitations WHERE sent_from = ? AND claimant IS NULL", device)
            sql("DELETE FROM devices WHERE id = ?", device)

    def sign_out(self, device: str) -> None:
        with self.changing() as sql:
            sql("DELETE FROM devices WHERE id = ?", device)

    def people(self) -> list[Person]:
        return [Person(*row) for row in self.query("SELECT id, name, role FROM people ORDER BY made, id")]

    def people_under(self, person: Person) -> list[Person]:
        """Whose devices they see to: their own, and those of players who sit only where they are a Judge."""
        if person.is_owner:
            return self.people()
        rows = self.query(
            """WITH judged (key) AS (
                SELECT key FROM campaigns WHERE judge = ?
                UNION SELECT campaign FROM seats WHERE person = ? AND holder = ?)
            SELECT id, name, role FROM people WHERE id <> ? AND role = ?
            AND id IN (SELECT person FROM seats WHERE campaign IN (SELECT key FROM judged))
            AND NOT EXISTS (
                SELECT 1 FROM seats WHERE person = people.id AND campaign NOT IN (SELECT key FROM judged))
            ORDER BY made, id""",
            *(person.id, person.id, JUDGE, person.id, PLAYER),
        )
        return [person, *(Person(*row) for row in rows)]

    def rename(self, person: str, name: str) -> None:
        self.query("UPDATE people SET name = ? WHERE id = ?", name, person)

    def remove_person(self, person: str, heir: str) -> None:
        """Their devices, seats and invitations go. Their campaigns pass to the `heir`."""
        with self.changing() as sql:
            sql("UPDATE campaigns SET judge = ? WHERE judge = ?", heir, person)
            sql("DELETE FROM people WHERE id = ?", person)

    def admits(self, person: Person, seat: Seat) -> bool:
        """A campaign that is put away admits nobody."""
        held = held_by(self.query, person.id, seat.campaign)
        return held is not None and may_take(person, seat.holder, held)

    def whereabouts(self, person: Person, seat: Seat) -> tuple[Seat, bool] | None:
        """Where that seat is now, and whether it is put away. Only for someone who may take it there."""
        rows = self.query(
            """SELECT key, away, judge, holder FROM campaigns LEFT JOIN seats ON campaign = key AND person = ?
            WHERE key IN (?, (SELECT heir FROM campaigns WHERE key = ?)) ORDER BY away, key <> ?""",
            *(person.id, *[seat.campaign] * 3),
        )
        for key, away, judge, holder in rows:
            if may_take(person, seat.holder, {JUDGE} if judge == person.id else {holder} - {None}):
                return Seat(key, seat.holder), bool(away)
        return None

    def allowed(self, visits: Collection[tuple[str, Seat | None]]) -> set[tuple[str, Seat | None]]:
        """Those whose cookie is a device's, and admits to any seat. It takes two queries, however many they are."""
        cookies = {hashed(cookie): cookie for cookie, _ in visits}
        rows = self.query(
            f"""SELECT secret, people.id, name, role FROM devices JOIN people ON people.id = person
            WHERE used > ? AND secret IN ({_marks(cookies)})""",
            *(self.now() - DEVICE_LIFE, *cookies),
        )
        people = {cookies[secret]: Person(*person) for secret, *person in rows}
        held = _holdings(self.query, {seat.campaign for _, seat in visits if seat})
        return {
            (cookie, seat)
            for cookie, seat in visits
            if (person := people.get(cookie))
            if not seat
            or (seat.campaign in held and may_take(person, seat.holder, held[seat.campaign][person.id]))
        }

    def seats_of(self, person: str) -> list[Seat]:
        """Their own, in campaigns that are not put away, with the Judge's in those that belong to them."""
        rows = self.query(
            """SELECT campaign, holder FROM seats JOIN campaigns ON key = campaign WHERE person = ? AND away = 0
            UNION SELECT key, ? FROM campaigns WHERE judge = ? AND away = 0 ORDER BY 1, 2""",
            *(person, JUDGE, person),
        )
        return [Seat(*row) for row in rows]

    def seated(self, campaign: str) -> list[tuple[str, Person]]:
        """Those who were invited to it, each after their holder."""
        rows = self.query(
            "SELECT holder, id, name, role FROM seats JOIN people ON id = person WHERE campaign = ? ORDER BY made, id",
            campaign,
        )
        return [(holder, Person(*person)) for holder, *person in rows]

    def unseat(self, person: str, seat: Seat) -> None:
        """A Judge's invitations to that campaign go with their seat."""
        with self.changing() as sql:
            sql("DELETE FROM seats WHERE person = ? AND campaign = ? AND holder = ?", person, *seat)
            if seat.holder == JUDGE:
                sql(
                    "DELETE FROM invitations WHERE sender = ? AND campaign = ? AND claimant IS NULL",
                    *(person, seat.campaign),
                )

    def _devices(self, condition: str, *values: Any) -> list[Device]:
        rows = self.query(_DEVICES + condition, self.now() - DEVICE_LIFE, *values)
        return [Device(row[0], Person(*row[1:4]), *row[4:]) for row in rows]


def move_players(sql: Sql, old: str, new: str) -> None:
    """With their invitations, the switches and the Discord channel. The old addresses lead to the new ones."""
    sql(
        "INSERT INTO seats SELECT person, ?, holder FROM seats WHERE campaign = ? ON CONFLICT DO NOTHING",
        *(new, old),
    )
    sql("DELETE FROM seats WHERE campaign = ?", old)
    sql("UPDATE invitations SET campaign = ? WHERE campaign = ?", new, old)
    sql("DELETE FROM records WHERE owner = ?", new)
    sql("UPDATE records SET owner = ? WHERE owner = ?", new, old)
    sql("UPDATE campaigns SET heir = ? WHERE ? IN (key, heir)", new, old)
    sql("UPDATE campaigns SET heir = NULL WHERE key = ?", new)


def held_by(sql: Sql, person: str, campaign: str) -> set[str] | None:
    """The holders of a person's own seats in a campaign. None if it is gone or put away."""
    found = _holdings(sql, [campaign])
    return found[campaign][person] if found else None


def _holdings(sql: Sql, campaigns: Collection[str]) -> dict[str, defaultdict[str, set[str]]]:
    """For each of them that is in play, the holders of each person's own seats."""
    rows = sql(
        f"""SELECT key, judge, person, holder FROM campaigns LEFT JOIN seats ON campaign = key
        WHERE away = 0 AND key IN ({_marks(campaigns)})""",
        *campaigns,
    )
    found = {key: defaultdict(set, {judge: {JUDGE}}) for key, judge, _, _ in rows}
    for key, _, person, holder in rows:
        if person:
            found[key][person].add(holder)
    return found


def _marks(values: Collection[str]) -> str:
    return ", ".join("?" * len(values)) or "NULL"
