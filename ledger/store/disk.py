"""Where Windows, macOS and Linux differ over a file's name, and over when it is safely on the disk."""

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from ledger.errors import StoreError

WINDOWS = sys.platform == "win32"
# How every SQLite file begins.
DATABASE_MARK = b"SQLite format 3\0"
# The endings of what SQLite may keep beside a file.
SIDE_FILES = ("-wal", "-shm", "-journal")


class Stamp(NamedTuple):
    """What changes when a file is written or replaced."""

    device: int
    inode: int
    size: int
    modified: int
    changed: int


def stamp(path: Path | str) -> Stamp | None:
    """None if the file is missing."""
    try:
        found = os.stat(path)  # noqa: PTH116 (a `Path` is slow to make)
    except OSError:
        return None
    return Stamp(found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def new_draft(path: Path) -> Path:
    """A hidden name beside it, under which a file is made until it is whole."""
    return path.resolve().with_name(f"{_draft_mark(path)}{os.urandom(6).hex()}.tmp")


def drafts_of(path: Path) -> list[Path]:
    """Those under way and those that a crash left, with their side files."""
    return list(path.resolve().parent.glob(f"{_draft_mark(path)}*.tmp*"))


def _draft_mark(path: Path) -> str:
    # The name itself may be as long as a name can be.
    return f".karmaledger-{zlib.crc32(os.fsencode(path.name)):08x}"


def file_uri(path: PurePath) -> str:
    """An absolute path as SQLite takes it."""
    uri = path.as_uri()
    # A share, which is also what a mapped drive resolves to, comes as file://nas/share. SQLite refuses a host there.
    return uri if uri.startswith("file:///") else "file:////" + uri.removeprefix("file://")


def check_file_name(path: Path) -> None:
    """Refuses a name under which Windows would write to a device, a hidden stream or a file of another name."""
    if not WINDOWS:
        return
    from pathvalidate import is_valid_filename

    if path.name and not is_valid_filename(path.name, "Windows"):
        raise StoreError(
            f'Windows does not allow a file named "{path.name}".',
            "Choose a name that is not a device's, such as CON or AUX, has none of < > : \" | ? *, "
            "and does not end with a dot or a space.",
        )


def allowed_file_name(name: str) -> str:
    """The name, changed if this system reserves it for a device."""
    if not WINDOWS:
        return name
    from pathvalidate import sanitize_filename

    return str(sanitize_filename(name, platform="Windows"))


def sync_to_disk(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's own cache. Some file systems, such as shares, can do no more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
