"""What a copy that karmaledger-setup.exe installed knows of it. Both names are set in .ci/setup/karmaledger.nsi."""

import sys
from functools import cache
from pathlib import Path

FILE_LIST = "karmaledger-files.txt"
# The setup holds this mutex while it replaces or removes the program. Unlike a file, it cannot outlast a crash.
QUIT_SIGNAL = "karmaledger-quit"
_SYNCHRONIZE = 0x100000


@cache
def came_from_setup() -> bool:
    return Path(sys.prefix, FILE_LIST).is_file()


def setup_is_waiting() -> bool:
    """Whether an upgrade or a removal waits for this copy to quit. Whatever runs until it is stopped should ask."""
    if sys.platform == "win32" and came_from_setup():
        import ctypes

        if handle := ctypes.windll.kernel32.OpenMutexW(_SYNCHRONIZE, False, QUIT_SIGNAL):
            ctypes.windll.kernel32.CloseHandle(handle)
            return True
    return False
