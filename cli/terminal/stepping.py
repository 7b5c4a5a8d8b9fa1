"""The keys of `replay --step`."""

import sys
from contextlib import suppress

import click

from cli.terminal.printer import Printer
from ledger.errors import Refusal
from projections.document import Line, Verbatim
from projections.history.stepping import Stepper

HELP = "Enter next, b back, f first, l last, g go to, s sheets, q quit"
ARROWS = {"C": "n", "B": "n", "D": "b", "A": "b", "H": "f", "F": "l"}
# What follows the first letter of an arrow, Home or End on Windows. That letter is NUL for those of the number pad.
WINDOWS_ARROWS = {"M": "n", "P": "n", "K": "b", "H": "b", "G": "f", "O": "l"}
KEYS = {
    **{lead + letter: action for letter, action in WINDOWS_ARROWS.items() for lead in "\x00\xe0"},
    **{f"\x1b{lead}{letter}": action for letter, action in ARROWS.items() for lead in "[O"},
    **dict.fromkeys(("", " ", "\r", "\n"), "n"),
    **dict.fromkeys(("p", "\x7f", "\b"), "b"),
    "\x1b": "q",
}
CLEAR = "\x1b[H\x1b[2J"


def step_through(stepper: Stepper, out: Printer) -> None:
    """At a terminal each key acts at once. Otherwise each line of standard input is a key, or `g POINT`."""
    live = out.terminal and sys.stdin.isatty()
    sheets, notice = False, ""
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            frame = list(stepper.frame(sheets))
            out.write(CLEAR if live and out.color else "\n")
            out.blocks([*frame, Verbatim("\n" + HELP), *[Line(notice, "warn")] * bool(notice)])
            out.stream.flush()
            key, point = _key(out) if live else _line()
            if key == "q":
                return
            sheets ^= key == "s"
            notice = _move(stepper, key, point)


def _key(out: Printer) -> tuple[str, str]:
    # Keys that are held down or pasted arrive together. An arrow is three letters, or two on Windows.
    typed = click.getchar()
    if typed not in KEYS:
        typed = typed[:3] if typed.startswith("\x1b") else typed[:1].lower()
    if typed != "g":
        return KEYS.get(typed, typed), ""
    out.write("Go to (an entry, session:N, a date or a mark): ")
    out.stream.flush()
    return typed, sys.stdin.readline().strip()


def _line() -> tuple[str, str]:
    if not (line := sys.stdin.readline(1000)):
        raise EOFError
    word, _, point = line.strip().partition(" ")
    return KEYS.get(word[:1].lower(), word[:1].lower()), point


def _move(stepper: Stepper, key: str, point: str) -> str:
    """What to say about it, if anything."""
    if key == "n" and not stepper.forward():
        return "That is the end of the replay."
    if key == "b" and not stepper.back():
        return "That is the beginning of the replay."
    if target := {"f": 1, "l": stepper.numbers[-1], "g": point}.get(key):
        try:
            stepper.go_to(str(target))
        except Refusal as refusal:
            return refusal.summary
    return ""
