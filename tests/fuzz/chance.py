"""Seeded hostile input. `FUZZ_SEED=7 FUZZ_TIMES=20 pytest tests/fuzz` looks elsewhere, and for longer."""

import io
import os
import random
from contextlib import closing, contextmanager
from unittest.mock import patch

from cli.terminal.printer import Printer
from cli.terminal.shell import Shell
from cli.tools import TOOLS
from cli.verbs.lines import joined
from ledger import LedgerError

NUMBERS = [
    *("0", "1", "2", "3", "5", "10", "-1", "-0", "+3", "00", "100", "1000", "1000000", "1000001", "1,000"),
    *("1.5", "1e3", "0x10", "1_0", "nan", "inf", "9" * 19, "9" * 5000),
    *("\u0663", "\u00b2", "\u22125", "\uff11"),
]
WORDS = [
    *NUMBERS,
    *("party", "list", "all", "@1", "@2", "@2.1", "@999", "x@5", "true", "null", "Rm", "Shift 0", "Beyond"),
    *(",,", "a=", "=1", "a=b=c", "a+", "--", "{0}", "%s", "[/end]", "<b>", "../x", *",=+:.*%#-'\"\\"),
    *("session:1", "session:0", "2026-02-30", "0001-01-01", "9999-12-31", "", " ", "\n", "\x00", "\x1b[2J"),
    *("\u202e", "\u0130", "\u00df", "\u200b", "\u0301", "\U0001f3b2", "\udcff"),
    *("a" * 101, "a b " * 3000, "(" * 2000),
]


def cases(count):
    """A generator of chance for each case, so that a failure can be had again by itself."""
    seed, times = os.environ.get("FUZZ_SEED", "1"), int(os.environ.get("FUZZ_TIMES", "1"))
    return (random.Random(f"{seed}:{case}") for case in range(count * times))


def garbled(chance, text, pieces=WORDS):
    """Text or bytes with a few stretches dropped, doubled or replaced."""
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(text))
        end = min(len(text), start + chance.choice([0, 0, 1, 1, 2, 8, 40]))
        piece = chance.choice(pieces)
        if isinstance(text, bytes):
            piece = chance.choice([piece.encode(errors="surrogateescape"), chance.randbytes(2)])
        text = text[:start] + chance.choice([piece, piece, text[:0], text[start:end] * 2]) + text[end:]
    return text


def misshapen(chance, value):
    """JSON data with one part, at any depth, dropped or of another shape."""
    if isinstance(value, dict | list) and value and chance.random() < 0.9:
        copy = value.copy()
        place = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if chance.random() < 0.15:
            del copy[place]
        else:
            copy[place] = misshapen(chance, value[place])
        return copy
    if isinstance(value, str) and chance.random() < 0.6:
        return chance.choice([*WORDS, "@3", "@2:luck", "@999:earned", "undo", "init"]).replace("\udcff", "?")
    if isinstance(value, int) and chance.random() < 0.6:
        return chance.choice([0, -1, 1, 7, 101, value + 1, -value, 10**12, 2**63, 10**400])
    return chance.choice(
        [None, True, 0, -1, 1.5, 1e308, "", "x", [], [[]], [None], ["x"], {}, {"x": {}}, [value]]
    )


@contextmanager
def prompt(table):
    """Gives a function that runs words and says whether they were taken. Only a clear refusal may stop them."""
    shell = Shell(str(table.path), Printer(io.StringIO()), Printer(io.StringIO()), TOOLS)
    with closing(shell), patch("sys.stdin", io.StringIO()):

        def taken(words):
            try:
                shell.run(words)
            except LedgerError as error:
                assert str(error).strip()
                return False
            except Exception as error:
                error.add_note(f"The line was: {joined(words)[:400]}")
                raise
            return True

        yield taken
