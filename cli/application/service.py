"""One actor's use of one campaign."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from cli.application.actors import Actor, check_allowed
from cli.application.outcomes import Asked, Outcome, Refused
from cli.application.requests import Presence, Request, values_of
from cli.application.suggestions import allowed, report_for
from cli.verbs.games import game_of
from cli.verbs.verb import ReportVerb, Values, Viewing
from ledger.advice import Advice, Named, Question, Suggestion
from ledger.campaign import Campaign
from ledger.command import Command
from ledger.entry import Entry
from ledger.errors import LedgerError, OpenQuestion, StoreError
from projections.document import Lazy, Line, Report
from projections.pending import AT_THE_TABLE, offered, waiting
from projections.view import View


class ToldEntry(NamedTuple):
    """An entry, and the lines that tell it, as the actor may see them."""

    entry: Entry
    lines: list[Line]


class Application:
    """Everything that it returns is fit for its actor to see. A `StoreError` is raised, and is the Judge's to read."""

    def __init__(self, campaign: Campaign, actor: Actor) -> None:
        self.campaign = campaign
        self.actor = actor
        self.system = campaign.system
        self.game = game_of(self.system.name)

    def view(self, as_of: int | str | None = None, players: bool = False) -> View:
        return View.of(self.campaign, as_of, players or not self.actor.judge, self.actor.hero)

    def view_for(self, viewing: Viewing) -> View:
        if viewing.as_player is None:
            return self.view(viewing.as_of, viewing.players)
        now = self.view().as_player(viewing.as_player)
        return now if viewing.as_of is None else now.at(viewing.as_of)

    def read(self, verb: ReportVerb, values: Values) -> Report:
        query = verb.query.of(values)
        view = self.view_for(query)
        reader = Actor.player(view.hero) if query.as_player and self.actor.judge else self.actor
        report = report_for(reader, query.read(view), view)
        if not (caveat := view.caveat):
            return report
        blocks = Lazy(lambda: chain([Line(caveat, "warn")], report.blocks))
        return report._replace(data={**report.data, "caveat": caveat}, blocks=blocks)

    def since(self, number: int, view: View | None = None) -> Iterator[ToldEntry]:
        """What was recorded after an entry, struck or not. `view` is one of `self.view` that is already at hand."""
        from projections.wording.narration import told

        view = view or self.view()
        return (ToldEntry(entry, list(told(view, entry))) for entry in view.entries(number, struck=True))

    def choices(self, view: View) -> Iterator[tuple[Named, Advice]]:
        """What the actor can answer right now, by the character whom it concerns. The Judge's drafts are apart."""
        for pending in offered(view):
            is_theirs = self.actor.judge or pending.who == self.actor.hero
            if (advice := allowed(self.actor, pending.advice, view)) and (is_theirs or advice.suggestions):
                yield view.state.named(pending.who), advice

    def question_for(self, who: str) -> Question | None:
        """What one of `Stored.undecided` must decide, unless that has been settled meanwhile."""
        own = (pending.question for pending in waiting(self.view(), *AT_THE_TABLE) if pending.who == who)
        return next(filter(None, own), None)

    def following(self, suggestion: Suggestion, seen: int | None = None) -> Request:
        """The request that a suggestion stands for. `seen` is the last entry at the time that it was offered."""
        command, values = self.system.commands[suggestion.verb], values_of(suggestion)
        request = Request.of(command, values, Presence.TABLE)
        if self.actor.hero and self.actor.must_ask(command, values):
            return self.put_to_judge(request, self.actor.hero)
        return request._replace(seen=seen)

    def put_to_judge(self, request: Request, hero: str) -> Request:
        """A command that a hero's player asks for at the table, as a request for the Judge to approve."""
        return request._replace(command=self.game.at_the_table(request.command)).asked_by(hero)

    def write(self, command: type[Command], values: Values, presence: Presence = Presence.NOBODY) -> Outcome:
        """`submit`, for what was typed into a line or a form."""
        try:
            check_allowed(self.actor, self.system, command, values)
            request = Request.of(command, values, presence)
        except LedgerError as error:
            return self._refused(error, command)
        return self.submit(request)

    def submit(self, request: Request) -> Outcome:
        """Decide a request and store its entry. Nothing is held open, or goes stale, while a person answers."""
        from cli.application.submission import Submission

        try:
            with self.campaign.store.connected():
                return Submission(self.campaign, self.actor, request).decide()
        except StoreError:
            raise
        except LedgerError as error:
            refused = self._refused(error, type(request.command))
            # By now it holds only the answers that this actor may give.
            if request.presence.can_be_asked and isinstance(error, OpenQuestion) and error.answers:
                return Asked(Question(error.question, error.answers, error.who, may_give_up=True))
            return refused

    def _refused(self, error: LedgerError, command: type[Command]) -> Refused:
        if not self.actor.judge:
            view = self.view()
            if error.field == "dice" and not self.actor.real_dice and view.state.rules["dice"] == "ask":
                error.advice = (
                    Advice("Tell the Judge what you roll, or ask them to let players enter dice."),
                )
            theirs = (allowed(self.actor, advice, view, command) for advice in error.advice)
            error.advice = tuple(filter(None, theirs)) or (error.advice and (Advice("Ask the Judge."),))
        return Refused(error)
