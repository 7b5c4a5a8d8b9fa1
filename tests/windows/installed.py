"""What the setup leaves on a computer, read as Windows reads it."""

import ctypes
import os
import subprocess
import time
import winreg
from contextlib import suppress
from pathlib import Path

from tests.windows.program import PATIENCE

SETUP = os.environ.get("KARMALEDGER_TEST_SETUP")
ENTRY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\karmaledger"
SHORTCUT = Path(os.environ["APPDATA"], r"Microsoft\Windows\Start Menu\Programs\karmaledger.lnk")


def registered(key, name=""):
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        return winreg.QueryValueEx(opened, name)[0]
    return None


def set_user_path(text):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, text)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def install(folder=None):
    """Returns the exit status. NSIS takes the folder last, and without quotes."""
    return subprocess.run(f'"{SETUP}" /S' + (f" /D={folder}" if folder else ""), timeout=300).returncode


def uninstall():
    """The uninstaller hands over to a copy of itself, which holds a mutex until it is done."""
    subprocess.run(registered(ENTRY, "QuietUninstallString"), check=True, timeout=PATIENCE)
    until(lambda: not (registered(ENTRY, "DisplayName") or _is_at_work()))


def _is_at_work():
    handle = ctypes.windll.kernel32.OpenMutexW(0x100000, False, "karmaledger-setup")
    return handle and ctypes.windll.kernel32.CloseHandle(handle)


def place():
    return Path(registered(ENTRY, "InstallLocation"))


def double_click(file):
    """As Explorer would. Wine's does not read the user's own file types."""
    kind = registered(r"Software\Classes\.karma")
    command = registered(rf"Software\Classes\{kind}\shell\open\command")
    return subprocess.Popen(command.replace("%1", str(file)), cwd=file.parent)


def names_in(folder):
    return {
        str(Path(parent, name).relative_to(folder))
        for parent, folders, files in os.walk(folder)
        for name in (*folders, *files)
    }


def contents_of(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}
