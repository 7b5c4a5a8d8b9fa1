"""The `karmaledger` process. It imports nothing of ours until the interpreter is set up for a quick start."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import IO

# A command makes few cycles, so it should seldom stop to look for them.
OBJECTS_BETWEEN_COLLECTIONS = 200_000
# To find its plugins pydantic would read the metadata of every installed package, and one could watch the entries.
os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"


def invoke(arguments: Sequence[str], stdout: IO[str], stderr: IO[str]) -> int:
    """Run a command line, and return its exit status."""
    from cli.program import run

    return run(arguments, stdout, stderr)


def open_home() -> None:
    """The program that a double click starts. It has no console, so a failure is shown in the browser."""
    _set_up_streams()
    said = io.StringIO()
    status = invoke(["open", *sys.argv[1:]], sys.stdout, said)
    if status not in (0, 130):
        from cli.tools.open.failure import show_failure

        show_failure(said.getvalue())
    sys.exit(status)


def main() -> None:
    # Exit handlers run in reverse order, so this one runs after every other, and after the threads have ended.
    outcome: list[int] = []
    atexit.register(_exit_at_once, outcome)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    _set_up_streams()
    try:
        _load_core()
        status = invoke(sys.argv[1:], sys.stdout, sys.stderr)
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        # Keeps Python from complaining again when it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
        if not _reader_has_left(error):
            print(
                f"Could not write: {error.strerror}. Mend that; `log --last 3` shows what was stored.",
                file=sys.stderr,
            )
            status = 1
    outcome.append(status)
    sys.exit(status)


def _load_core() -> None:
    # Python allocates its stack in blocks, and each call across the edge of one is slow. Imported from here, the
    # libraries load within the first.
    import_module("ledger")
    import_module("cli.program")
    # What is loaded lives to the end, so the garbage collector need never look at it.
    gc.freeze()


def _exit_at_once(outcome: list[int]) -> None:
    """Spares Python freeing every module, which is a tenth of a command's time. `outcome` is empty after a crash."""
    for status in outcome:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)


def _set_up_streams() -> None:
    # Python gives None for a stream that was closed, as by `>&-`. Opening them in order also fills their
    # descriptors, which a campaign's file could otherwise take.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal knows its own encoding. For a pipe or a file, Windows would choose cp1252.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            errors = stream.errors if stream is sys.stdin else "backslashreplace"
            stream.reconfigure(encoding=encoding, errors=errors)
    if sys.platform == "win32":
        import colorama

        # The classic console prints the codes for colors as text until it is put in ANSI mode.
        colorama.just_fix_windows_console()


def _reader_has_left(error: OSError) -> bool:
    """Whether the output went to a pipe that is now closed, as by `| head`."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        # That is how its C library reports it. A fault of Windows' own has a code, and a file's has a name.
        return getattr(error, "winerror", None) is None and error.filename is None
    return isinstance(error, BrokenPipeError)
