"""FASERIP, as the front ends see it."""

from cli.faserip import questions
from cli.faserip.confirmations import confirm_standard_number
from cli.faserip.reports import REPORTS
from cli.verbs.controls import Controls
from cli.verbs.forms import Kit
from cli.verbs.games import Demo, Game, Question, Rehearse
from ledger.campaign import Receipt
from ledger.command import Command
from ledger.faserip.state import Faserip
from ledger.model.dice import Wanted
from projections.view import View


class FaseripGame(Game):
    reports = REPORTS

    def demo(self) -> Demo:
        from cli.faserip.demo import DEMO

        return DEMO

    def kit(self) -> Kit:
        from cli.faserip.forms import KIT

        return KIT

    def controls(self) -> Controls[Faserip]:
        from cli.faserip.controls import CONTROLS

        return CONTROLS

    def at_the_table(self, command: Command) -> Command:
        return questions.deferring(command)

    def before_die(self, command: Command, wanted: Wanted, rehearse: Rehearse) -> Question | None:
        return questions.declare_karma(command, wanted, rehearse)

    def before_storing(self, command: Command, rehearse: Rehearse) -> Question | None:
        return confirm_standard_number(command, rehearse)

    def undecided(self, receipt: Receipt) -> list[str]:
        return questions.left_undecided(receipt)

    def question_for(self, view: View[Faserip], who: str) -> Question | None:
        return questions.question_for(view, who)


GAME = FaseripGame()
