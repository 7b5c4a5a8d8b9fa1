"""The home page's further pages, and what each of its forms does."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from starlette.responses import HTMLResponse, Response

from cli.application.files.backups import Backup, keep_backup
from cli.web.home.library import Library, changed_meanwhile, no_longer_here
from cli.web.home.listing import Listed, Summary
from cli.web.pages.markup import render
from ledger.campaign import Campaign
from ledger.copies.lineage import identity, last_shared
from ledger.errors import Refusal
from ledger.log.history import History
from projections.view import View

Fields = Mapping[str, str]


def page_of(library: Library, template: str, **values: Any) -> Response:
    screen = f"home/{template}"
    return HTMLResponse(render(screen, screen=screen, library=library, when=library.when, **values))


def chosen(library: Library, typed: Fields, away: bool = False) -> Listed:
    if (listed := library.find(typed.get("file", ""))).away != away:
        raise no_longer_here()
    return listed


def campaign_page(library: Library, typed: Fields) -> Response:
    listed = library.find(typed.get("file", ""))
    copies = [other for other in library.campaigns() if not other.fault and other.is_copy_of(listed)]
    return page_of(library, "campaign", listed=listed, copies=copies, backups=library.backups(listed))


def backups_page(library: Library, typed: Fields) -> Response:
    groups: dict[Path, list[Backup]] = {}
    for kept in library.backups():
        groups.setdefault(kept.path.parent, []).append(kept)
    return page_of(library, "backups", groups=list(groups.values()))


def comparison(library: Library, typed: Fields) -> Response:
    """What replacing would gain and set aside, before it is done."""
    old, source = _pair(library, typed)
    with library.reading(source) as theirs:
        view = View.of(theirs)
        shared, lacking = _compared(old, view.history) if old.summary else (0, 0)
        new = Summary.of(view)
    title = (
        f"The backup of {library.when(source.made)}" if isinstance(source, Backup) else library.named(source)
    )
    replaced = library.named(old)
    if isinstance(source, Listed) and title == replaced:
        title, replaced = (f"{title} ({listed.label})" for listed in (source, old))
    choice = {field: typed[field] for field in ("file", "copy", "backup") if field in typed}
    return page_of(
        library,
        "replace",
        old=old,
        new=new,
        title=title,
        replaced=replaced,
        shared=shared,
        lacking=lacking,
        choice=choice,
    )


def replace(library: Library, typed: Fields) -> str:
    old, new = _pair(library, typed)
    ours, _, theirs = typed.get("seen", "/?").partition("/")
    # A backup's key holds its seal.
    if ours != old.seal or (isinstance(new, Listed) and theirs != new.seal):
        raise changed_meanwhile()
    library.replace(old, new := library.restore(new) if isinstance(new, Backup) else new)
    said = f"{old.name} is replaced. The one that you had is under Put away."
    if old.id == new.id:
        return f"{said} The players are in the one that took its place."
    return f"{said} Its players stay with it, so invite them to the new one." if old.id else said


def new(library: Library, typed: Fields) -> Listed:
    system, _, preset = typed.get("game", "").partition("/")
    return library.create(typed.get("name", ""), system, preset)


def put_away(library: Library, typed: Fields) -> str:
    library.set_away(listed := chosen(library, typed), True)
    return f"{listed.name} is under Put away. Its players cannot reach it until you bring it back."


def bring_back(library: Library, typed: Fields) -> str:
    heir = library.heir_of(listed := chosen(library, typed, away=True))
    if heir and heir.away:
        library.replace(heir, listed)
        return f"{listed.name} is back, and the players are in it again."
    library.set_away(listed, False)
    if heir:
        return f"{listed.name} is back, as a second copy. The players are still in the one that replaced it."
    return f"{listed.name} is back."


def back_up(library: Library, typed: Fields) -> str:
    keep_backup((listed := chosen(library, typed)).location)
    return f"{listed.name} is backed up."


PAGES = {"campaign": campaign_page, "backups": backups_page, "comparison": comparison}
FORMS = {
    "new": new,
    "demo": lambda library, typed: library.demo(typed.get("system", "")),
    "restore": lambda library, typed: library.restore(chosen_backup(library, typed)),
    "rescue": lambda library, typed: library.rescue(chosen(library, typed)),
    "copy": lambda library, typed: library.copy(chosen(library, typed), typed.get("name", "")),
    "rename": lambda library, typed: library.rename(chosen(library, typed), typed.get("name", "")),
    "replace": replace,
    "put-away": put_away,
    "bring-back": bring_back,
    "back-up": back_up,
}


def chosen_backup(library: Library, typed: Fields) -> Backup:
    if kept := next((backup for backup in library.backups() if backup.key == typed.get("backup")), None):
        return kept
    raise Refusal("That backup is no longer kept.", "Choose another under Backups.")


def _pair(library: Library, typed: Fields) -> tuple[Listed, Listed | Backup]:
    """One that is put away is replaced only to give the players back to the copy that they came from."""
    old, new = library.find(typed.get("file", "")), _successor(library, typed)
    if old.away and not (isinstance(new, Listed) and (heir := library.heir_of(new)) and heir.key == old.key):
        raise no_longer_here()
    return old, new


def _successor(library: Library, typed: Fields) -> Listed | Backup:
    if "backup" in typed:
        return chosen_backup(library, typed)
    copy = library.find(typed.get("copy", ""))
    if copy.key == typed.get("file") or copy.fault:
        raise Refusal(copy.fault or "A campaign cannot replace itself.", "Choose another copy.")
    return copy


def _compared(old: Listed, there: History) -> tuple[int, int]:
    """The last entry that two copies share, and how many of the old one's the other lacks, even as merged."""
    with Campaign.open(old.location) as ours:
        here = ours.history()
        if not (shared := last_shared(here, there)):
            return 0, here.number
        held = set(map(identity, there.entries(shared)))
        return shared, sum(identity(entry) not in held for entry in here.entries(shared))
