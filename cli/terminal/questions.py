"""What a command asks of a person at a terminal: real dice before it is stored, and a choice after."""

from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ledger.campaign import Receipt
from ledger.command import Command
from ledger.errors import LedgerError, Refusal
from ledger.model.dice import Wanted, check_face, parse_faces

if TYPE_CHECKING:
    from cli.terminal.shell import Shell

# What a command would do, as far as the dice given so far go.
Rehearse = Callable[[Command], Receipt]


class Questions:
    """`cli/<system>/questions.py` may define `QUESTIONS`."""

    def declare(
        self, shell: "Shell", command: Command, wanted: Wanted, rehearse: Rehearse
    ) -> tuple[Command, list[str]]:
        """The command with whatever is declared before this real die, and that as words of a line."""
        return command, []

    def undecided(self, receipt: Receipt) -> list[str]:
        """The characters whom a stored entry leaves with a choice."""
        return []

    def decide(self, shell: "Shell", who: str) -> Command | None:
        """The command that makes the choice, unless someone else has made it meanwhile."""
        return None

    def postponed(self, name: str) -> str:
        """How to make the choice later."""
        return ""


class Unanswered(Refusal):
    """A question was left. `words` are the answers so far, to be added to the line."""

    def __init__(self, words: Sequence[str]) -> None:
        again = f" To go on from there, repeat it with {' '.join(words)}." if words else ""
        super().__init__(f"Stopped, and nothing was stored.{again}")
        self.words = words


class _DieWanted(Exception):
    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted


def questions_of(system: str) -> Questions:
    name = f"cli.{system}.questions"
    return import_module(name).QUESTIONS if find_spec(name) else Questions()


def with_real_dice(shell: "Shell", command: Command, options: dict[str, Any]) -> Receipt:
    """Executes a command, asking for each die that it lacks.

    It is decided afresh after every answer, so nothing is held open, or goes stale, while a person rolls.
    """
    rest = dict(options)
    given = rest.pop("dice", ())
    faces = list(given)

    def rehearse(it: Command) -> Receipt:
        return shell.campaign.execute(it, dice=faces, dry_run=True, **rest)

    declared: list[str] = []
    quoted: set[str] = set()
    while True:
        try:
            return shell.campaign.execute(command, dice=faces, ask=_interrupt, **rest)
        except _DieWanted as lack:
            wanted = lack.wanted
        try:
            for text in (quote["text"] for quote in rehearse(command).quotes):
                if text not in quoted:
                    quoted.add(text)
                    shell.say(text)
            command, words = questions_of(shell.system.name).declare(shell, command, wanted, rehearse)
            declared += words
            faces += _faces(shell, wanted)
        except (KeyboardInterrupt, EOFError):
            entered = ["-d", ",".join(map(str, faces))] * (len(faces) > len(given))
            raise Unanswered([*declared, *entered]) from None


def _interrupt(wanted: Wanted) -> int:
    raise _DieWanted(wanted)


def _faces(shell: "Shell", wanted: Wanted) -> Sequence[int]:
    """Several dice that were thrown together may be given in one answer."""
    name = shell.campaign.history().state.name_of(wanted.who) if wanted.who else ""
    whose = f"{name}, " if name and name not in wanted.purpose else ""
    while True:
        if answer := shell.ask(f"d{wanted.sides} for {whose}{wanted.purpose}:"):
            try:
                faces = parse_faces(answer)
                check_face(faces[0], wanted)
            except LedgerError as error:
                shell.err.message(str(error), "bad")
            else:
                return faces
