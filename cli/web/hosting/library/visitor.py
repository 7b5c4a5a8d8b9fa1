"""One person's share of the hosted campaigns: the owner's is all, a Judge's their own, and a player's their seats."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from cli.application.files.backups import Backup
from cli.web.home.library import Library, Make, no_longer_here
from cli.web.home.listing import Listed, Summary
from cli.web.hosting.door import LARGEST_CAMPAIGN
from cli.web.hosting.library.stacks import DESERTED, MB, Stacks
from cli.web.hosting.library.summaries import summaries
from cli.web.hosting.register import move_players
from cli.web.hosting.seats import Person, Seat
from cli.web.server.links import JUDGE, PLAYERS
from cli.web.server.public import PublicAddress
from ledger.errors import Damaged, Refusal, Unreadable

_CAMPAIGNS = """SELECT key, judge, people.name, away, campaigns.made, remark, failure, damaged
    FROM campaigns JOIN people ON id = judge LEFT JOIN shelved ON campaign = key WHERE """


class Place(NamedTuple):
    """A seat as the home page shows it. One whose campaign cannot be read has no `summary`."""

    seat: Seat
    address: str
    summary: Summary | None
    role: str
    # Those not yet marked as read, the latest first, each after its entry's number.
    whispers: Sequence[tuple[int, str]]
    away: bool


class VisitorsLibrary(Library):
    setting = "home/hosted.html"
    largest_upload = LARGEST_CAMPAIGN

    def __init__(self, stacks: Stacks, public: PublicAddress, person: Person) -> None:
        self.stacks = stacks
        self.register = stacks.register
        self.public = public
        self.person = person
        self.play_journal = stacks.play_journal
        self.visitor = person.id
        self.can_add = person.is_judge
        # The condition on the register's campaigns, with its values.
        self._theirs = ("true",) if person.is_owner else ("judge = ?", person.id)

    def campaigns(self) -> list[Listed]:
        return self._listed("away = 0")

    def put_away(self) -> list[Listed]:
        return self._listed("away = 1")

    def find(self, key: str) -> Listed:
        if not (key.isalnum() and (found := self._listed("key = ?", key))):
            raise no_longer_here()
        return found[0]

    def address(self, listed: Listed) -> str:
        return "" if listed.away or not listed.summary else self._address(Seat(listed.key, JUDGE))

    def check_room(self, size: int) -> None:
        self.stacks.check_room(self.person, size)

    def add(self, name: str, make: Make, remark: str = "", away: bool = False) -> Listed:
        return self.find(self.stacks.add(self.person, make, remark, away))

    def is_demo(self, listed: Listed, system: str) -> bool:
        demos = "SELECT 1 FROM campaigns JOIN shelved ON campaign = key WHERE key = ? AND judge = ? AND remark = ?"
        return bool(self.register.query(demos, listed.key, self.person.id, f"demo {system}"))

    def backups(self, listed: Listed | None = None) -> list[Backup]:
        return self.stacks.vault.listed(*(("campaign = ?", listed.key) if listed else self._theirs))

    def opened(self, kept: Backup) -> AbstractContextManager[Path]:
        return self.stacks.vault.opened(kept)

    def label_of(self, kept: Backup) -> str:
        rows = self.register.query(_CAMPAIGNS + "key = ?", kept.place)
        return "".join(self._label(judge, name, made, remark) for _, judge, name, _, made, remark, *_ in rows)

    def named(self, listed: Listed) -> str:
        return listed.name

    def when(self, moment: datetime) -> str:
        """The visitor's time zone may not be the server's."""
        return f"{super().when(moment)} {moment.astimezone():%Z}"

    def set_away(self, listed: Listed, away: bool) -> None:
        with self.register.changing() as sql:
            sql("UPDATE campaigns SET away = ? WHERE key = ?", int(away), listed.key)

    def replace(self, old: Listed, new: Listed) -> None:
        """A key's log only ever grows, so it is the people who move. No process can then hold a stale campaign."""
        with self.register.changing() as sql:
            judges = dict(sql("SELECT key, judge FROM campaigns WHERE key IN (?, ?)", old.key, new.key))
            if len(judges) != 2:
                raise no_longer_here()
            if judges[new.key] not in (judges[old.key], self.person.id):
                raise Refusal("That copy is another Judge's.", "Make a copy of it, and choose that.")
            sql("UPDATE campaigns SET away = 1 WHERE key = ?", old.key)
            sql("UPDATE campaigns SET away = 0, judge = ? WHERE key = ?", judges[old.key], new.key)
            if old.id in ("", new.id):
                move_players(sql, old.key, new.key)

    def heirs(self, present: Sequence[Listed]) -> dict[str, Listed]:
        known = {listed.key: listed for listed in present}
        theirs, *whose = self._theirs
        rows = self.register.query(f"SELECT key, heir FROM campaigns WHERE {theirs} AND {DESERTED}", *whose)
        return {key: known[heir] for key, heir in rows if heir in known}

    def mark_read(self, seat: Seat, entry: int) -> None:
        self.register.query(
            """INSERT INTO whispers_read SELECT person, campaign, holder, ? FROM seats
            WHERE person = ? AND campaign = ? AND holder = ?
            ON CONFLICT (person, campaign, holder) DO UPDATE SET entry = excluded.entry""",
            *(entry, self.person.id, *seat),
        )

    def front(self, present: Sequence[Listed]) -> dict[str, Any]:
        usage = ""
        if self.can_add and not self.person.is_owner:
            (campaigns, space), most = self.stacks.used(self.person.id), self.stacks.limits
            usage = f"You have {campaigns} of {most.campaigns} campaigns, in {space // MB} of {most.space // MB} MB."
        return {"person": self.person, "places": self._places(), "usage": usage}

    def _places(self) -> list[Place]:
        """Those with something waiting come first, and those that are put away last."""
        rows = self.register.query(
            """SELECT campaign, holder, coalesce(entry, 0), away FROM seats JOIN campaigns ON key = campaign
            LEFT JOIN whispers_read USING (person, campaign, holder)
            WHERE person = ? ORDER BY made DESC, campaign, holder""",
            self.person.id,
        )
        read = {Seat(campaign, holder): entry for campaign, holder, entry, _ in rows}
        away = {campaign for campaign, _, _, is_away in rows if is_away}
        places = []
        for seat, found in summaries(self.register, self.stacks.stores, list(read)).items():
            summary = found if isinstance(found, Summary) else None
            unread = [whisper for whisper in summary.whispers if whisper[0] > read[seat]] if summary else []
            role = {JUDGE: "You are a Judge", PLAYERS: "You look on"}.get(
                seat.holder, "Your hero has left play"
            )
            places.append(Place(seat, self._address(seat), summary, role, unread, seat.campaign in away))
        return sorted(
            places, key=lambda it: (it.away, not (it.whispers or (it.summary and it.summary.waiting)))
        )

    def _listed(self, condition: str, *values: object) -> list[Listed]:
        """The visitor's own come before other Judges'."""
        theirs, *whose = self._theirs
        condition, values = f"{theirs} AND {condition}", (*whose, *values)
        rows = self.register.query(_CAMPAIGNS + condition, *values)
        found = summaries(self.register, self.stacks.stores, [Seat(row[0], JUDGE) for row in rows])
        latest = {kept.place: kept for kept in reversed(self.stacks.vault.listed(condition, *values))}
        listings = []
        for key, judge, name, away, made, remark, failure, damaged in rows:
            summary, kept, own = found[Seat(key, JUDGE)], latest.get(key), judge == self.person.id
            listed = Listed(
                key,
                self.stacks.stores.location(key),
                kept.campaign if kept else "Unknown campaign",
                self._label(judge, name, made, remark),
                datetime.fromtimestamp(made, UTC),
                backup=kept,
                away=bool(away),
            )
            if isinstance(summary, Summary):
                listed = listed._replace(
                    name=summary.name,
                    summary=summary if own else summary._replace(waiting=()),
                    changed=max(listed.changed, datetime.fromisoformat(summary.time).astimezone(UTC)),
                ).noting(failure or "", bool(damaged))
            else:
                listed = listed._replace(
                    fault=summary.cause, can_be_rescued=isinstance(summary, Damaged | Unreadable)
                )
            listings.append((own, listed.changed, listed))
        return [listed for *_, listed in sorted(listings, key=lambda row: row[:2], reverse=True)]

    def _label(self, judge: str, name: str, made: int, remark: str | None) -> str:
        how = (remark or "added").split()[0].replace("demo", "a demo, added").capitalize()
        added = f"{how} {self.when(datetime.fromtimestamp(made, UTC))}"
        return added if judge == self.person.id else f"Judge: {name}. {added}"

    def _address(self, seat: Seat) -> str:
        return f"{self.public}/{seat.address}/"
