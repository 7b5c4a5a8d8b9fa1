"""The campaigns on this computer. Nothing here overwrites or deletes."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cli.application.files.backups import Backup, backups_folder, holds, kept_backups
from cli.web.desktop.bot import OwnBot
from cli.web.desktop.campaigns import Campaigns
from cli.web.desktop.files import PUT_AWAY, files_among, inside, listing, vacant
from cli.web.desktop.heirs import heirs_among
from cli.web.desktop.shelf import Shelf
from cli.web.home.library import Library, Make, PlayJournal, no_longer_here
from cli.web.home.listing import Listed
from cli.web.server.links import JUDGE
from cli.web.server.network import Network
from ledger.campaign import Campaign
from ledger.copies.backup import backup
from ledger.errors import LedgerError, Refusal, StoreError
from ledger.store import is_url
from ledger.store.disk import WINDOWS


@dataclass
class Folders(Library):
    """New campaigns go in `folder`. `elsewhere` gives further folders, or single files, to list."""

    folder: Path
    elsewhere: Callable[[], Iterable[Path]]
    file_named: Callable[[str], str]
    play_journal: PlayJournal
    served: Campaigns
    network: Network
    bot: OwnBot
    offers_icon: bool
    # What `open_file` has added to the list.
    opened_places: list[Path] = field(default_factory=list)

    setting = "home/desktop.html"
    largest_upload = 500_000_000

    def campaigns(self) -> list[Listed]:
        kept = kept_backups()
        found = (self._listing(path, kept) for path in self._paths())
        return sorted(found, key=lambda listed: listed.changed, reverse=True)

    def put_away(self) -> list[Listed]:
        return [listing(path)._replace(away=True) for path in self._paths_away()]

    def find(self, key: str) -> Listed:
        for away, paths in ((False, self._paths), (True, self._paths_away)):
            if path := next((path for path in paths() if path.as_uri() == key), None):
                return self._listing(path, kept_backups(path))._replace(away=away)
        raise no_longer_here()

    def open_file(self, path: Path) -> Listed:
        """Lists a file from anywhere, until the program stops."""
        if not (found := files_among([path])):
            raise Refusal(f"There is no file at {path}.", "Check where it is.")
        path = found[0]
        # Whatever was played in a backup would be pruned with it.
        if path.is_relative_to(backups_folder().resolve()):
            raise Refusal("It is an automatic backup.", "To play on from it, restore it under Backups.")
        # Windows puts a copy there when a file in a zip or an attachment is clicked, and later deletes it.
        if WINDOWS and path.is_relative_to(Path(tempfile.gettempdir()).resolve()):
            raise Refusal(
                "It is a temporary copy, as from a zip file or a message, so play in it would be lost.",
                "Save it in a folder of your own, and open it there.",
            )
        # One that is put away is listed by the place that it came from.
        self.opened_places.append(path.parent.parent / path.name if path.parent.name == PUT_AWAY else path)
        return self.find(path.as_uri())

    def address(self, listed: Listed) -> str:
        """From then on the campaign's links work."""
        if listed.away or not listed.summary:
            return ""
        return f"/{self.served.web_of(listed.path, listed.id).keyring.token(JUDGE)}/"

    def add(self, name: str, make: Make, remark: str = "", away: bool = False) -> Listed:
        first = self._file_for(f"{name[:35]} {remark}" if remark else name)
        _make_folder(folder := first.parent / PUT_AWAY if away else first.parent)
        make(path := vacant(folder / first.name))
        return listing(path, kept_backups(path))._replace(away=away)

    def is_demo(self, listed: Listed, system: str) -> bool:
        return bool(re.fullmatch(rf"demo-{system}(-\d+)?", listed.path.stem))

    def backups(self, listed: Listed | None = None) -> list[Backup]:
        return kept_backups(listed.path if listed else None)

    def opened(self, kept: Backup) -> AbstractContextManager[Path]:
        return nullcontext(kept.path)

    def label_of(self, kept: Backup) -> str:
        return self._label(kept.place)

    def restore(self, kept: Backup) -> Listed:
        """A file that is gone from the folder comes back under its own name, and so with its links."""
        place = Path(kept.place)
        if place.parent != self.folder.resolve() or vacant(place) != place:
            return super().restore(kept)
        _make_folder(self.folder)
        with Campaign.open(kept.path) as campaign:
            backup(campaign.store, place)
        return listing(place, kept_backups(place))

    def rename(self, listed: Listed, name: str) -> str:
        """A file outside the home page's folder keeps its name, since scripts may use it."""
        said, target = super().rename(listed, name), vacant(self._file_for(name.strip()), listed.path)
        if listed.path.parent == target.parent and listed.path != target:
            try:
                Shelf(self.served).move(listed, target, served=True)
            except Refusal as refusal:
                return f"{said} Its file keeps the old name. {refusal.cause}"
        return said

    def set_away(self, listed: Listed, away: bool) -> None:
        shelf = Shelf(self.served)
        (shelf.put_away if away else shelf.bring_back)(listed)

    def replace(self, old: Listed, new: Listed) -> None:
        Shelf(self.served).replace(old, new)

    def heirs(self, present: Sequence[Listed]) -> dict[str, Listed]:
        return heirs_among(present)

    def front(self, present: Sequence[Listed]) -> dict[str, Any]:
        return {
            "lost": self._lost(present),
            "folder": self.folder.resolve(),
            "network": self.network.origin,
            "bot": self.bot.status.state,
            "offers_icon": self.offers_icon,
        }

    def _lost(self, present: Sequence[Listed]) -> list[Backup]:
        """The latest backup of each campaign whose file is gone, unless one of those `present` holds all of it."""
        ids = {listed.location: listed.id for listed in present}
        latest = {kept.path.parent: kept for kept in reversed(kept_backups()) if not is_url(kept.place)}

        def is_gone(kept: Backup) -> bool:
            successor = ids.get(kept.place)
            return not kept.is_of(successor) if successor else not os.path.lexists(kept.place)

        return [
            kept
            for kept in sorted(filter(is_gone, latest.values()), key=lambda kept: kept.campaign)
            if not any(kept.is_of(listed.id) and _holds(listed.path, kept) for listed in present)
        ]

    def _listing(self, path: Path, kept: Sequence[Backup]) -> Listed:
        return listing(path, kept)._replace(label=self._label(str(path)))

    def _label(self, place: str) -> str:
        """Outside the usual folder, a file's name alone may be that of several campaigns."""
        path, usual = Path(place), self.folder.resolve()
        return path.name if path.parent in (usual, usual / PUT_AWAY) else place

    def _file_for(self, name: str) -> Path:
        return self.folder.resolve() / self.file_named(name[:55])

    def _paths(self) -> list[Path]:
        return files_among(self._places())

    def _paths_away(self) -> list[Path]:
        # A single file, or the target of a link, is put away in its own folder, and is then not there itself.
        folders = {self.folder, *self.elsewhere(), *(path.resolve().parent for path in self._places())}
        return sorted(files_among(path for folder in folders for path in inside(folder / PUT_AWAY, "[!.]*")))

    def _places(self) -> Iterator[Path]:
        for place in (self.folder, *self.elsewhere(), *self.opened_places):
            yield from inside(place, "[!.]*.karma") if os.path.isdir(place) else [place]  # noqa: PTH112 (it never raises)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"The folder {folder} cannot be made: {error.strerror}.") from None


def _holds(path: Path, kept: Backup) -> bool:
    with suppress(LedgerError), Campaign.open(path) as campaign:
        return holds(campaign.log, kept)
    return False
