"""Runs the program in a hidden console of its own, presses keys there and reads the screen."""

import ctypes
import os
import struct
import subprocess
import time
from contextlib import contextmanager

from tests.windows.program import PATIENCE, PROGRAM

# A key's virtual code and scan code.
RIGHT, LEFT, END = (0x27, 0x4D), (0x25, 0x4B), (0x23, 0x4F)
ANSI_MODE = 0x4
_KEY_EVENT, _ENHANCED_KEY = 1, 0x100
_SCREEN_LETTERS = 20_000


class Console:
    def __init__(self, process, keyboard, screen):
        self.process = process
        self._keyboard, self._screen = keyboard, screen

    def press(self, key):
        self._send([(key, "\0", _ENHANCED_KEY)])

    def type(self, text):
        # All at once, so that the line is drawn once. Under Wine, each later drawing overwrites the one before.
        self._send([((0x0D if letter == "\r" else 0, 0), letter, 0) for letter in text])

    def _send(self, keys):
        records = [
            struct.pack("<HxxiHHHHI", _KEY_EVENT, down, 1, *key, ord(letter), state)
            for key, letter, state in keys
            for down in (1, 0)
        ]
        written = ctypes.byref(ctypes.c_ulong())
        assert _kernel().WriteConsoleInputW(self._keyboard, b"".join(records), len(records), written)

    def interrupt(self):
        assert _kernel().GenerateConsoleCtrlEvent(0, 0)

    @property
    def mode(self):
        mode = ctypes.c_ulong()
        assert _kernel().GetConsoleMode(self._screen, ctypes.byref(mode))
        return mode.value

    @property
    def text(self):
        letters, count = ctypes.create_unicode_buffer(_SCREEN_LETTERS), ctypes.c_ulong()
        _kernel().ReadConsoleOutputCharacterW(self._screen, letters, _SCREEN_LETTERS, 0, ctypes.byref(count))
        return letters[: count.value]

    def expect(self, text, after=""):
        deadline = time.monotonic() + PATIENCE
        while text not in self.text[self.text.find(after) :]:
            assert time.monotonic() < deadline, f"{text} is not on the screen: {' '.join(self.text.split())}"
            time.sleep(0.1)


def _kernel():
    return ctypes.windll.kernel32


@contextmanager
def _opened(device):
    import msvcrt

    descriptor = os.open(device, os.O_RDWR)
    try:
        yield ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
    finally:
        os.close(descriptor)


@contextmanager
def in_console(*words, program=PROGRAM):
    kernel = _kernel()
    # The program inherits whether Ctrl-C is ignored. This process ignores it only once the program has started.
    kernel.SetConsoleCtrlHandler(None, False)
    with subprocess.Popen([program, *words], creationflags=subprocess.CREATE_NO_WINDOW) as process:
        try:
            kernel.SetConsoleCtrlHandler(None, True)
            kernel.FreeConsole()
            deadline = time.monotonic() + PATIENCE
            while not kernel.AttachConsole(process.pid):
                assert time.monotonic() < deadline, "The program has no console."
                time.sleep(0.05)
            with _opened("CONIN$") as keyboard, _opened("CONOUT$") as screen:
                yield Console(process, keyboard, screen)
        finally:
            process.kill()
            kernel.FreeConsole()
