"""An icon that starts the home page by a double click, in each system's simplest form."""

import plistlib
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

import platformdirs

from cli.web.pages.markup import assets
from ledger.errors import Refusal

PROGRAM = "karmaledger-app"
_BUNDLE = {
    "CFBundleName": "karmaledger",
    "CFBundleExecutable": "karmaledger",
    "CFBundlePackageType": "APPL",
    # It has no window of its own, so it stays out of the Dock.
    "LSUIElement": True,
    # A script has no architecture, so macOS would start it under Rosetta, where Python's native modules do not load.
    "LSArchitecturePriority": ["arm64", "x86_64"],
    "LSRequiresNativeExecution": True,
}
_DESKTOP_ENTRY = """[Desktop Entry]
Type=Application
Name=karmaledger
Exec="{command}"
Icon={picture}
Categories=Game;
"""


def add_icon() -> str:
    """Makes it, or makes it again, and says where it is."""
    # A checkout has no installed program, and pip may have put one in the user's own scheme.
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
    found = next(filter(None, (shutil.which(PROGRAM, path=folder) for folder in (*folders, None))), None)
    if not found:
        raise Refusal(f"The program {PROGRAM} is not on this computer.", "Install karmaledger again.")
    try:
        return {"win32": on_windows, "darwin": on_macos}.get(sys.platform, on_linux)(Path(found))
    except OSError as error:
        raise Refusal(
            f"The icon could not be made: {error.strerror}.", f"The program to start is {found}."
        ) from None


def on_windows(program: Path) -> str:
    """The launcher holds the whole path of its Python, so a copy works anywhere."""
    copy = platformdirs.user_desktop_path() / "karmaledger.exe"
    # It cannot be written over while it runs.
    if not (copy.is_file() and copy.read_bytes() == program.read_bytes()):
        shutil.copy(program, copy)
    return "karmaledger is now on your desktop."


def on_macos(program: Path) -> str:
    contents = Path.home() / "Applications" / "karmaledger.app" / "Contents"
    script = contents / "MacOS" / "karmaledger"
    script.parent.mkdir(parents=True, exist_ok=True)
    (contents / "Info.plist").write_bytes(plistlib.dumps(_BUNDLE))
    # The script ends at once, or a second double click would do nothing while the server runs.
    script.write_text(f"#!/bin/sh\nnohup {shlex.quote(str(program))} >/dev/null 2>&1 &\n", encoding="utf-8")
    script.chmod(0o755)
    contents.parent.touch()  # Or macOS goes by what it remembers of an earlier icon.
    return "karmaledger is now in Applications, in your home folder. Spotlight finds it."


def on_linux(program: Path) -> str:
    shared = platformdirs.user_data_path()
    picture, entry = shared / "icons" / "karmaledger.svg", shared / "applications" / "karmaledger.desktop"
    # The Desktop Entry Specification escapes twice: within the quotes, then as any string.
    quoted = re.sub(r'(["`$\\])', r"\\\1", str(program))
    text = _DESKTOP_ENTRY.format(command=quoted.replace("\\", "\\\\").replace("%", "%%"), picture=picture)
    for path, data in ((picture, assets()["icon.svg"]), (entry, text.encode())):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return "karmaledger is now in your menu of applications."
