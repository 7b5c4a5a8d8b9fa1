"""The `karmaledger` process. It imports nothing of ours until the interpreter is set up for a quick start."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import IO

# Starting makes about this many objects that live to the end, and looking for garbage among them is wasted.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


def invoke(arguments: Sequence[str], stdout: IO[str], stderr: IO[str]) -> int:
    """Run a command line, and return its exit status."""
    from cli.program import run

    return run(arguments, stdout, stderr)


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # Otherwise pydantic reads the metadata of every installed package, and may let one watch the entries.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Python gives None for a stream that was closed, as by `>&-`. Opening them in order also fills their
    # descriptors, which a campaign's file could otherwise take.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = invoke(sys.argv[1:], sys.stdout, sys.stderr)
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        # Keeps Python from complaining again when it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
        if not isinstance(error, BrokenPipeError):
            print(
                f"Could not write: {error.strerror}. Mend that; `log --last 3` shows what was stored.",
                file=sys.stderr,
            )
            status = 1
    gc.freeze()  # Spares the last collection, on the way out.
    sys.exit(status)
