"""One campaign's page under the home page, with its forms. A form names a file that is listed, and no other."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import urlencode

from starlette.responses import HTMLResponse, Response

from cli.application.files.backups import Backup, keep_backup, kept_backups
from cli.web.home.library import Library
from cli.web.home.listing import Listed, listing
from cli.web.home.shelf import Shelf, changed_meanwhile
from cli.web.judge.messages import when
from cli.web.pages.markup import render
from ledger.campaign import Campaign
from ledger.copies.lineage import identity, last_shared
from ledger.errors import Refusal

Fields = Mapping[str, str]


class Managing:
    """Each form gives what the home page then says."""

    def __init__(self, library: Library, shelf: Shelf, largest_upload: int) -> None:
        self.library = library
        self.shelf = shelf
        self.largest_upload = largest_upload

    def chosen(self, typed: Fields) -> Listed:
        return _among(self.library.paths(), typed.get("file"))

    def page(self, typed: Fields) -> Response:
        listed = self.chosen(typed)
        page = render(
            "home/campaign",
            listed=listed,
            copies=[
                other for other in self.library.campaigns() if not other.fault and other.is_copy_of(listed)
            ],
            backups=kept_backups(listed.path),
            upload=f"import?{urlencode({'file': listed.path.as_uri()})}",
            largest=self.largest_upload,
            when=when,
        )
        return HTMLResponse(page)

    def comparison(self, typed: Fields) -> Response:
        """What replacing would gain and set aside, before it is done."""
        old, new = self._old_and_new(typed)
        shared, lacking = _compared(old.path, new.path) if old.view else (0, 0)
        choice = {field: typed[field] for field in ("file", "copy", "backup") if field in typed}
        kept = chosen_backup(typed) if "backup" in typed else None
        page = render(
            "home/replace",
            old=old,
            new=new,
            kept=kept,
            shared=shared,
            lacking=lacking,
            choice=choice,
            when=when,
        )
        return HTMLResponse(page)

    def replace(self, typed: Fields) -> str:
        old, new = self._old_and_new(typed)
        if typed.get("seen") != f"{old.seal}/{new.seal}":
            raise changed_meanwhile()
        if "backup" in typed:
            new = listing(self.library.restore(chosen_backup(typed)))
        self.shelf.replace(old, new)
        return f"{old.name} is replaced. The one that you had is under Put away."

    def rename(self, typed: Fields) -> str:
        return self.shelf.rename(self.chosen(typed), typed.get("name", ""))

    def put_away(self, typed: Fields) -> str:
        self.shelf.put_away(listed := self.chosen(typed))
        return f"{listed.name} is under Put away, from where you can bring it back."

    def bring_back(self, typed: Fields) -> str:
        self.shelf.bring_back(listed := _among(self.library.put_away(), typed.get("file")))
        return f"{listed.name} is back."

    def back_up(self, typed: Fields) -> str:
        keep_backup((listed := self.chosen(typed)).path)
        return f"{listed.name} is backed up."

    def _old_and_new(self, typed: Fields) -> tuple[Listed, Listed]:
        old = self.chosen(typed)
        copies = (*self.library.paths(), *self.library.put_away())
        new = listing(chosen_backup(typed).path) if "backup" in typed else _among(copies, typed.get("copy"))
        if new.path == old.path or new.fault:
            raise Refusal(new.fault or "A campaign cannot replace itself.", "Choose another copy.")
        return old, new


def chosen_backup(typed: Fields) -> Backup:
    if kept := next((backup for backup in kept_backups() if backup.key == typed.get("backup")), None):
        return kept
    raise Refusal("That backup is no longer kept.", "Choose another under Backups.")


def _compared(old: Path, new: Path) -> tuple[int, int]:
    """The last entry that two copies share, and how many of the old one's the new one lacks, even as merged."""
    with Campaign.open(old) as ours, Campaign.open(new) as theirs:
        here, there = ours.history(), theirs.history()
        if not (shared := last_shared(here, there)):
            return 0, here.number
        held = set(map(identity, there.entries(shared)))
        return shared, sum(identity(entry) not in held for entry in here.entries(shared))


def _among(paths: Iterable[Path], address: str | None) -> Listed:
    if path := next((path for path in paths if path.as_uri() == address), None):
        return listing(path, kept_backups(path))
    raise Refusal("That file is no longer here.")
