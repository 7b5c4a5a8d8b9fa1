"""One request, from the check of what its actor may do to its outcome."""

from functools import cached_property

from cli.application.actors import Actor, as_player, check_allowed, default_author
from cli.application.outcomes import Asked, DieNeeded, Overruled, Previewed, Stored
from cli.application.replies import whole_reply
from cli.application.requests import Presence, Request
from cli.application.suggestions import report_for
from cli.verbs.games import game_of
from ledger.advice import Question
from ledger.campaign import Campaign, Receipt
from ledger.command import Command
from ledger.common.amending.strikes import amendments_in
from ledger.common.founding import SetRules
from ledger.common.sessions import SessionEnded
from ledger.errors import Malformed, Refusal
from ledger.log.history import History
from ledger.model.dice import TableDice, Wanted
from projections.pending import to_ask
from projections.view import View
from projections.wording.narration import reply

# How many seconds an answer waits for a backup, so that a prompt failure can be told in it.
BACKUP_PATIENCE = 0.25


class _DieWanted(Exception):
    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted


class _AnswerWanted(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


def _interrupt(wanted: Wanted) -> int:
    raise _DieWanted(wanted)


class Submission:
    """It is used once, while the store is connected. Making or deciding it may raise a refusal."""

    def __init__(self, campaign: Campaign, actor: Actor, request: Request) -> None:
        self.campaign = campaign
        self.actor = actor
        self.game = game_of(campaign.system.name)
        self.request = self._permitted(request)

    def decide(self) -> Stored | Previewed | Asked | DieNeeded:
        request, can_ask = self.request, self.request.presence.can_be_asked
        if request.dry_run and not self.actor.judge:
            from cli.application.rehearsal import rehearse

            view = self._at_start
            return Previewed(report_for(self.actor, reply(view, rehearse(view, request)), view))
        confirms = can_ask and not request.dry_run
        if confirms and (question := self.game.before_storing(request.command, self._dry_run)):
            return Asked(question)
        dice = request.supply(_interrupt if can_ask and self.actor.real_dice else None, request.dry_run)
        try:
            receipt = self._execute(dice)
        except _DieWanted as lack:
            return self._before_die(lack.wanted)
        except _AnswerWanted as lack:
            return Asked(lack.question)
        return self._answer(receipt, dice)

    @cached_property
    def _at_start(self) -> View:
        """The campaign as the request found it. Another writer may get in before the request is stored."""
        return self._view_of(self.campaign.history())

    def _question_of_secrecy(self, history: History) -> Question | None:
        request = self.request
        if request.dry_run or not request.presence.can_be_asked or "secret" in request.remarks:
            return None
        from cli.application.secret_words import may_hold_a_secret

        # To type a name is to reveal it, unless it is only one of those who are lined up for a fight.
        is_unmeant = request.tapped or request.command.verb == "initiative"
        by_naming, view = request.presence is Presence.TABLE and is_unmeant, self._view_of(history)
        if not ((in_words := may_hold_a_secret(view, request)) or by_naming):
            return None
        from cli.application.secrecy import reveal_question

        return reveal_question(view, request, by_naming, in_words)

    def _view_of(self, history: History) -> View:
        return View(history, not self.actor.judge, hero=self.actor.hero)

    def _permitted(self, request: Request) -> Request:
        if self.actor.judge:
            if request.presence is Presence.TABLE:
                request = request._replace(command=self.game.at_the_table(request.command))
            return request._replace(remarks={**default_author(), **request.remarks})
        check_allowed(self.actor, self.campaign.system, type(request.command), request.given())
        from cli.application.secrecy import kept_to_player

        return kept_to_player(self._at_start, as_player(request, self.actor.hero or "", self._at_start))

    def _execute(self, dice: TableDice) -> Receipt:
        """A player is told only the refusals of the players' state, which is asked first."""
        request, rehearsed = self.request, False

        def check(history: History) -> None:
            nonlocal rehearsed
            rehearsed = False
            if request.seen is not None:
                from cli.application.rehearsal import check_fresh

                check_fresh(self._view_of(history), request, request.seen)
            if not self.actor.judge:
                from cli.application.rehearsal import check_on_players_state

                check_on_players_state(self._view_of(history), request, dice.ask is not None)
                rehearsed = True
            elif question := self._question_of_secrecy(history):
                raise _AnswerWanted(question)

        try:
            # A journal says when each line was recorded, and holds the entries that adopting made.
            if isinstance(rules := request.command, SetRules) and not request.remarks.keys() & {
                "day",
                "batch",
            }:
                from ledger.importers.adoption import adopt, adopts

                if adopts(self.campaign.history(), rules):
                    return adopt(self.campaign, rules, request.dry_run, request.remarks)
            return self.campaign.execute(
                request.command, dice=dice, dry_run=request.dry_run, provided=check, **request.remarks
            )
        except (Refusal, Malformed):
            if rehearsed:
                raise Overruled from None
            raise

    def _dry_run(self, command: Command) -> Receipt:
        request = self.request
        if self.actor.judge:
            return self.campaign.execute(command, dice=request.dice, dry_run=True, **request.remarks)
        from cli.application.rehearsal import rehearse

        # A rehearsal changes the state of its view, so each has its own.
        return rehearse(self._view_of(self.campaign.history()), request._replace(command=command))

    def _before_die(self, wanted: Wanted) -> Asked | DieNeeded:
        view, command = self._at_start, self.request.command
        if wanted.who and not view.sees(wanted.who):
            # What a foe rolls, and why, is on their sheet.
            return DieNeeded(Wanted(wanted.sides, "the Judge"), f"d{wanted.sides} for the Judge")
        rehearsed = self._dry_run(command).quotes
        quotes = tuple(quote["text"] for quote in rehearsed if self.actor.judge or not quote.get("secret"))
        if not self.request.declined and (question := self.game.before_die(command, wanted, self._dry_run)):
            return Asked(question, quotes)
        name = view.name(wanted.who) if wanted.who else ""
        whose = f"{name}, " if name and name not in wanted.purpose else ""
        return DieNeeded(wanted, f"d{wanted.sides} for {whose}{wanted.purpose}", quotes)

    def _answer(self, receipt: Receipt, dice: TableDice) -> Stored | Previewed:
        view = self._view_of(History(self.campaign.log, receipt.entry.number, receipt.state))
        if view.players:
            before = view.then(self._history_before(view.number)).gauges(receipt.entry)
            receipt = receipt._replace(changes=before.changes(view.state))
        if receipt.dry_run:
            return Previewed(whole_reply(view, receipt, dice.spare))
        answer = whole_reply(view, receipt, dice.spare, self._back_up(receipt))
        shown = view.shown(receipt.entry)
        waiting = () if receipt.repeated else to_ask(view, shown)
        undecided = tuple(
            view.state.named(who) for who in waiting if self.actor.judge or who == self.actor.hero
        )
        return Stored(shown, report_for(self.actor, answer, view), receipt.repeated, undecided)

    def _history_before(self, number: int) -> History:
        """Its state is at hand, unless someone else wrote first or the request was a repeat."""
        found = self._at_start.history
        return found if found.number == number - 1 else History(self.campaign.log, number - 1)

    def _back_up(self, receipt: Receipt) -> str:
        """Backs up if the entry ends a session. Returns the warning of a failure, now or of an earlier one."""
        location, entry = self.campaign.location, receipt.entry
        # Only a process that goes on after its answer can leave a backup to finish, or have one to tell of.
        goes_on = self.request.presence in (Presence.READER, Presence.TABLE)
        restores = any(amendment.stands for amendment in amendments_in(entry))
        may_end = not receipt.repeated and (restores or entry.events_of(SessionEnded))
        if location is None or not self.actor.judge or not (may_end or goes_on):
            return ""
        from cli.application.files.session_backups import back_up_if_ended, take_warning

        patience = BACKUP_PATIENCE if goes_on else None
        warning = back_up_if_ended(self.campaign, entry.number - 1, patience) if may_end else ""
        return warning or take_warning(location)
