"""Which links `serve` gives a campaign. A copy has its original's id, and may be from before something was hidden."""

import json
from contextlib import suppress
from pathlib import Path

from cli.application.files.access import links_file, save_privately
from cli.application.files.backups import backups_folder, place_of
from ledger.campaign import Campaign
from ledger.store import Location, is_url


def own_links(location: Location) -> Path:
    """The links that go by the id stay with the first place served, and follow it if it moves. A copy has its own."""
    place = place_of(location)
    with Campaign.open(location) as campaign:
        log, campaign_id = campaign.log, campaign.log.entry(1).campaign
        by_id, by_place = links_file(campaign_id), links_file(f"{campaign_id} served from {place}")
        home, seal = _last_served(record := by_id.with_suffix(".home"))
        if home != place:
            number, _, digest = seal.partition(":")
            is_left = not (home and (is_url(home) or Path(home).exists()))
            is_older = number.isdecimal() and log.hash_at(int(number)) != digest
            is_backup = Path(place).is_relative_to(backups_folder().resolve())
            if not is_left or is_older or is_backup or by_place.exists():
                return by_place
        with suppress(OSError):  # The links cannot be kept either, and `serve` says so.
            save_privately(record, [place, log.seal()])
    return by_id


def _last_served(record: Path) -> tuple[str, str]:
    """The place, and the seal that the campaign had then."""
    with suppress(OSError, ValueError, TypeError, RecursionError):
        place, seal = json.loads(record.read_bytes())
        return str(place), str(seal)
    return "", ""
