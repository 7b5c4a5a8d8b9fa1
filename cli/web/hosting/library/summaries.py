"""What home pages say of campaigns, kept in the register so that only those that have changed are opened."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from cli.web.home.listing import Summary
from cli.web.hosting.library.stores import Stores
from cli.web.hosting.register import Register
from cli.web.hosting.seats import Seat
from cli.web.server.links import JUDGE, view_for
from ledger.campaign import Campaign
from ledger.errors import LedgerError, StoreError
from ledger.store.base import VERSION, pages
from projections.view import View

_STORED = TypeAdapter(Summary)
_SAVE = """INSERT INTO summaries VALUES (?, ?, ?, ?)
    ON CONFLICT (campaign, holder) DO UPDATE SET stamp = excluded.stamp, summary = excluded.summary"""


def summaries(register: Register, stores: Stores, seats: Sequence[Seat]) -> dict[Seat, Summary | LedgerError]:
    """Each as the holder of that seat may see it, or why it cannot be read."""
    found: dict[Seat, Summary | LedgerError] = {}
    for some in pages(seats, 250):
        keys = list({seat.campaign for seat in some})
        # Taken first, so an entry that comes meanwhile leaves what is stored out of date, and never wrong.
        stamps = {key: f"{VERSION} {stamp}" for key, stamp in stores.stamps(keys).items()}
        stored = {
            Seat(key, holder): text
            for key, holder, stamp, text in register.query(
                f"SELECT * FROM summaries WHERE campaign IN ({', '.join('?' * len(keys))})", *keys
            )
            if stamp == stamps.get(key)
        }
        fresh = []
        for seat in some:
            try:
                found[seat] = _STORED.validate_json(stored.get(seat, ""))
            except ValidationError:
                found[seat] = summary = _read(stores.location(seat.campaign), seat.holder)
                if isinstance(summary, Summary) and seat.campaign in stamps:
                    fresh.append((*seat, stamps[seat.campaign], _STORED.dump_json(summary).decode()))
        if fresh:
            with suppress(StoreError), register.database.transaction() as sql:  # A full disk still answers.
                for row in fresh:
                    sql(_SAVE, *row)
    return found


def _read(location: str, holder: str) -> Summary | LedgerError:
    try:
        with Campaign.open(location) as campaign, campaign.store.connected():
            return Summary.of(view_for(View.of(campaign, players=holder != JUDGE), holder))
    except LedgerError as error:
        return error
