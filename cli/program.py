"""A command line in, an exit status out."""

import sys
from collections.abc import Sequence
from contextlib import closing
from typing import IO

import click

from cli.terminal.printer import Printer
from cli.terminal.progress_bar import ProgressBar
from cli.terminal.shell import Shell
from cli.tools import TOOLS
from ledger import progress
from ledger.errors import LedgerError, Malformed
from ledger.release import RELEASE
from ledger.store import is_url, label

PROGRAM = click.Command(
    "karmaledger",
    params=[
        click.Option(["-f", "--file"]),
        click.Option(["--version"], is_flag=True),
        click.Option(["-h", "--help"], is_flag=True),
        click.Argument(["words"], nargs=-1, type=click.UNPROCESSED),
    ],
    add_help_option=False,
    context_settings={"allow_interspersed_args": False},
)


def run(arguments: Sequence[str], stdout: IO[str], stderr: IO[str]) -> int:
    out, err = Printer(stdout), Printer(stderr)
    bar = ProgressBar(stderr)
    out.bar, err.bar = bar if out.terminal else None, bar
    watching = progress.watcher.set(bar if err.terminal else None)
    try:
        _answer(arguments, out, err)
        stdout.flush()
    except LedgerError as error:
        err.message(_without_passwords(str(error), arguments), "bad")
        return 2 if isinstance(error, Malformed) else 1
    except KeyboardInterrupt:
        err.message("\nInterrupted. `log --last 3` shows what was stored.")
        return 130
    finally:
        bar.clear()
        progress.watcher.reset(watching)
    return 0


def _without_passwords(message: str, arguments: Sequence[str]) -> str:
    """A refusal quotes the word that it did not understand, which may be an address in the wrong place."""
    for word in filter(is_url, arguments):
        message = message.replace(word, label(word))
    return message


def _answer(arguments: Sequence[str], out: Printer, err: Printer) -> None:
    if arguments and arguments[0] == "-f":
        # click tries a short option as a long one first, and loads its translations to word that failure.
        arguments = ["--file", *arguments[1:]]
    try:
        given = PROGRAM.make_context("karmaledger", list(arguments)).params
    except click.UsageError as error:
        raise Malformed(
            f"{error.format_message()}\nA verb's options go after it. `--help` lists the verbs."
        ) from None
    with closing(Shell(given["file"], out, err, TOOLS)) as shell:
        shell.interactive = out.terminal and sys.stdin is not None and sys.stdin.isatty()
        if given["version"]:
            out.write(f"karmaledger {RELEASE}\n")
        elif not given["words"]:
            out.write(shell.catalog.overview() + "\n")
        else:
            shell.run([*given["words"], "--help"] if given["help"] else given["words"])
