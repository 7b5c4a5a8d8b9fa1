"""Moving, putting away and replacing campaigns, also while phones have them open. Files are only ever moved."""

import time
from contextlib import suppress
from pathlib import Path

from cli.application.files.backups import carry_backups
from cli.application.files.session_backups import back_up_meanwhile, finish_backups
from cli.web.desktop.campaigns import Campaigns, carry_links
from cli.web.desktop.files import PUT_AWAY, listing, vacant
from cli.web.desktop.heirs import note_heir
from cli.web.home.library import changed_meanwhile
from cli.web.home.listing import Listed
from ledger.errors import Refusal
from ledger.store.disk import SIDE_FILES, stamp

# A journal that is this fresh has a writer, who must not be parted from it.
IN_USE_NANOSECONDS = 30 * 10**9


class Shelf:
    """A campaign's links and backups go where its file goes."""

    def __init__(self, campaigns: Campaigns) -> None:
        self.campaigns = campaigns

    def put_away(self, listed: Listed) -> None:
        self.move(listed, _away(listed.path), served=False)

    def bring_back(self, listed: Listed) -> Path:
        self.move(listed, target := vacant(listed.path.parent.parent / listed.path.name), served=False)
        return target

    def replace(self, old: Listed, new: Listed) -> None:
        """`new` takes the file's name, and with it the links if it is a copy. `old` is put away."""
        if old.away:
            old = old._replace(location=str(self.bring_back(old)))
        away = _away(old.path)
        finish_backups()
        with self.campaigns.resting(old.path), self.campaigns.resting(new.path):
            if any(listing(seen.path).seal != seen.seal for seen in (old, new)):
                raise changed_meanwhile()
            _move_file(old.path, away)
            try:
                _move_file(new.path, old.path)
            except Refusal:
                _move_file(away, old.path)
                raise
            self.campaigns.withdraw(new.path)
            if old.id == new.id:
                note_heir(old.id, away, old.path, new.path)
            elif old.id:  # Each keeps its own players, for when the old one is brought back.
                self.campaigns.withdraw(old.path)
                carry_links(old.id, old.path, away)
                carry_links(new.id, new.path, old.path)
        carry_backups(old.path, away, except_of=new.id)
        carry_backups(new.path, old.path)
        back_up_meanwhile(old.path, 0)

    def move(self, listed: Listed, target: Path, served: bool) -> None:
        finish_backups()
        with self.campaigns.resting(listed.path):
            _move_file(listed.path, target)
            if not served:
                self.campaigns.withdraw(listed.path)
            self.campaigns.follow(listed.id, listed.path, target)
        carry_backups(listed.path, target)


def _away(path: Path) -> Path:
    # Beside the file, so that it stays on its disk and is moved in one step.
    return vacant(path.parent / PUT_AWAY / path.name)


def _move_file(source: Path, target: Path) -> None:
    listing(source)  # Reading it deals with what a crash left beside it.
    beside = {ending: found for ending in SIDE_FILES if (found := stamp(f"{source}{ending}"))}
    advice = "Close any other program that has it open, such as a sync or a terminal, and try again."
    if any(abs(time.time_ns() - found.modified) < IN_USE_NANOSECONDS for found in beside.values()):
        raise Refusal(f"Another program is using {source.name}.", advice)
    try:
        target.parent.mkdir(exist_ok=True)
        source.rename(target)
    except OSError as error:
        raise Refusal(f"{source.name} cannot be moved: {error.strerror}.", advice) from None
    for ending in beside:
        with suppress(OSError):
            Path(f"{source}{ending}").rename(f"{target}{ending}")
