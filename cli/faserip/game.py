"""FASERIP, as the front ends see it. Every command loads this, so a method imports the rules that it needs."""

from cli.verbs.games import Game, Rehearse
from ledger.advice import Question
from ledger.command import Command
from ledger.later import later


class FaseripGame(Game):
    before_die = later("cli.faserip.questions:declare_karma")
    examples = later("cli.faserip.examples:examples")

    def at_the_table(self, command: Command) -> Command:
        """`damage` leaves a hero's check for the player to make (F6)."""
        return command.model_copy(update={"defer": True}) if command.verb == "damage" else command

    def before_storing(self, command: Command, rehearse: Rehearse) -> Question | None:
        if command.verb != "advance":
            return None
        from cli.faserip.questions import confirm_standard_number

        return confirm_standard_number(command, rehearse)


GAME = FaseripGame("faserip", "FASERIP", case="the usual rules", classic="the 1986 Advanced Set")
