"""One actor's use of one campaign."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from cli.application.actors import (
    Actor,
    Forbidden,
    acts_for,
    as_player,
    check_allowed,
    default_author,
    subject_of,
)
from cli.application.cautions import with_backup, with_cautions
from cli.application.disclosures import with_disclosures
from cli.application.outcomes import Asked, DieNeeded, Outcome, Previewed, Refused, Stored
from cli.application.rehearsal import Overruled, check_on_players_state, rehearse
from cli.application.requests import Request, values_of
from cli.application.staleness import check_fresh
from cli.verbs.games import Question, game_of
from cli.verbs.verb import ReportVerb, Values
from ledger.advice import Advice, Named, Suggestion
from ledger.campaign import Campaign, Receipt
from ledger.command import Command
from ledger.common.sessions import EndSession
from ledger.entry import Entry
from ledger.errors import LedgerError, Malformed, OpenQuestion, Refusal, StoreError
from ledger.log.history import History
from ledger.model.dice import TableDice, Wanted
from projections.document import Block, Lazy, Line, Report
from projections.lens import lens_of
from projections.view import View
from projections.wording.narration import reply, told


class News(NamedTuple):
    """An entry, and the lines that tell it, as the actor may see them."""

    entry: Entry
    lines: list[Line]


class _DieWanted(Exception):
    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted


class Application:
    """Everything that it returns is fit for its actor to see. A `StoreError` is raised, and is the Judge's to read."""

    def __init__(self, campaign: Campaign, actor: Actor) -> None:
        self.campaign = campaign
        self.actor = actor
        self.system = campaign.system
        self.game = game_of(self.system.name)

    def view(self, as_of: int | str | None = None, players: bool = False) -> View:
        return View.of(self.campaign, as_of, players or not self.actor.judge, self.actor.hero)

    def read(self, verb: ReportVerb, values: Values) -> Report:
        own = dict(values)
        point = own.pop("as_of", None)
        view = self.view(point, own.pop("players", False))
        report = self._for_actor(verb.read(view, **own), view)
        if point is None or not (caveat := view.today.caveat(point)):
            return report
        blocks = Lazy(lambda: chain([Line(caveat, "warn")], report.blocks))
        return report._replace(data={**report.data, "caveat": caveat}, blocks=blocks)

    def since(self, number: int, view: View | None = None) -> Iterator[News]:
        """What was recorded after an entry, struck or not. `view` is one of `self.view` that is already at hand."""
        view = view or self.view()
        return (News(entry, list(told(view, entry))) for entry in view.entries(number, struck=True))

    def choices(self, view: View) -> Iterator[tuple[Named, Advice]]:
        """What the actor can do right now for each character who has something to decide, with the prices.

        The Judge is also given each waiting request, with Approve and Decline.
        """
        for who in view.in_play():
            if self.actor.judge or who == self.actor.hero:
                allowed = (self.allowed(advice, view) for advice in lens_of(view).choices(view, who))
                yield from ((view.state.named(who), advice) for advice in allowed if advice)
        if self.actor.judge:
            from projections.story.requests import verdicts, waiting_requests

            for request in waiting_requests(view):
                hero = view.state.named(view.state.requests[request["entry"]])
                why = f" ({request['note']})" if request["note"] else ""
                yield hero, Advice(request["text"] + why, verdicts(request))

    def question_for(self, who: str) -> Question | None:
        """What one of `Stored.undecided` must decide, unless that has been settled meanwhile."""
        return self.game.question_for(self.view(), who)

    def write(
        self, command: type[Command], values: Values, attended: bool = False, watched: bool = False
    ) -> Outcome:
        """`submit`, for what was typed into a line or a form."""
        try:
            check_allowed(self.actor, self.system, command, values)
            request = Request.of(command, values, attended)._replace(watched=watched)
        except LedgerError as error:
            return self._refused(error, command)
        return self.submit(request)

    def ask(self, command: type[Command], values: Values) -> Outcome:
        """As `write`, but the command is put to the Judge as a request of this player's hero."""
        try:
            if not self.actor.hero:
                raise Forbidden("Only a hero's player can ask the Judge for something.")
            request = Request.of(command, values)
            request = request._replace(command=self.game.at_the_table(request.command))
            request = request.asked_by(self.actor.hero)
        except LedgerError as error:
            return self._refused(error, command)
        return self.submit(request)

    def following(self, suggestion: Suggestion, seen: int | None = None) -> Request:
        """The request that a suggestion stands for. `seen` is the last entry at the time that it was offered."""
        request = Request.of(self.system.commands[suggestion.verb], values_of(suggestion), attended=True)
        return request._replace(seen=seen)

    def submit(self, request: Request) -> Outcome:
        """Decide a request and store its entry. Nothing is held open, or goes stale, while a person answers."""
        try:
            with self.campaign.store.connected():
                return self._decide(self._permitted(request))
        except StoreError:
            raise
        except LedgerError as error:
            refused = self._refused(error, type(request.command))
            # By now it holds only the answers that this actor may give.
            if request.attended and isinstance(error, OpenQuestion) and error.answers:
                return Asked(
                    Question(error.question, error.answers, next(iter(error.about), None), may_give_up=True)
                )
            return refused

    def allowed(self, advice: Advice, view: View, at_hand: type[Command] | None = None) -> Advice | None:
        """The advice with only those suggestions that the actor can follow. None if it had some, and none is left."""
        if self.actor.judge or not advice.suggestions:
            return advice
        kept = tuple(it for it in advice.suggestions if self._can_follow(it, view, at_hand))
        return advice._replace(suggestions=kept) if kept else None

    def _can_follow(self, suggestion: Suggestion, view: View, at_hand: type[Command] | None) -> bool:
        command = self.system.commands.get(suggestion.verb) if suggestion.verb else at_hand
        return (
            command is not None
            and self.actor.may_use(command)
            and all(self.actor.may_give(command, name) for name in suggestion.fields)
            and acts_for(self.actor, suggestion.fields.get(subject_of(command).name))
            and all(view.knows(named.id) for named in suggestion.names())
        )

    def _permitted(self, request: Request) -> Request:
        if self.actor.judge:
            if request.attended and not request.one_shot:
                request = request._replace(command=self.game.at_the_table(request.command))
            return request._replace(remarks={**default_author(), **request.remarks})
        check_allowed(self.actor, self.system, type(request.command), request.given())
        return as_player(request, self.actor.hero or "", self.view())

    def _decide(self, request: Request) -> Outcome:
        if request.attended and not request.dry_run and (question := self._to_confirm(request)):
            return Asked(question)
        if request.dry_run and not self.actor.judge:
            view = self.view()
            return Previewed(self._for_actor(reply(view, rehearse(view, request)), view))
        dice = request.supply(
            _interrupt if request.attended and self.actor.real_dice else None, request.dry_run
        )
        try:
            receipt = self._execute(request, dice)
        except _DieWanted as lack:
            return self._before_die(request, lack.wanted)
        view = self._view_of(History(self.campaign.log, receipt.entry.number, receipt.state))
        if view.players:
            before = view.then(History(self.campaign.log, view.number - 1)).gauges(receipt.entry)
            receipt = receipt._replace(changes=before.changes(view.state))
        answer: Report = reply(view, receipt)
        if self.actor.judge:
            answer = with_disclosures(answer, view, receipt)
        answer = with_cautions(answer, view, receipt.entry, dice.spare)
        if receipt.dry_run:
            return Previewed(answer)
        if isinstance(request.command, EndSession):
            answer = _with_recap(answer, view)
        if self.actor.judge:
            answer = with_backup(answer, self.campaign.location, request, receipt)
        shown = view.shown(receipt.entry)
        waiting = (
            () if receipt.repeated else self.game.undecided(receipt._replace(entry=shown, state=view.state))
        )
        undecided = tuple(
            view.state.named(who) for who in waiting if self.actor.judge or who == self.actor.hero
        )
        return Stored(shown, self._for_actor(answer, view), receipt.repeated, undecided)

    def _view_of(self, history: History) -> View:
        return View(history, not self.actor.judge, hero=self.actor.hero)

    def _execute(self, request: Request, dice: TableDice) -> Receipt:
        """A player is told only the refusals of the players' state, which is asked first."""
        rehearsed = False

        def check(history: History) -> None:
            nonlocal rehearsed
            rehearsed = False
            if request.seen is not None:
                check_fresh(self._view_of(history), request, request.seen)
            if not self.actor.judge:
                check_on_players_state(self._view_of(history), request, dice.ask is not None)
                rehearsed = True

        try:
            return self.campaign.execute(
                request.command,
                dice=dice,
                dry_run=request.dry_run,
                provided=check,
                **request.remarks,
            )
        except (Refusal, Malformed):
            if rehearsed:
                raise Overruled from None
            raise

    def _dry_run(self, request: Request, command: Command) -> Receipt:
        if self.actor.judge:
            return self.campaign.execute(command, dice=request.dice, dry_run=True, **request.remarks)
        return rehearse(self.view(), request._replace(command=command))

    def _to_confirm(self, request: Request) -> Question | None:
        return self.game.before_storing(request.command, partial(self._dry_run, request))

    def _before_die(self, request: Request, wanted: Wanted) -> Asked | DieNeeded:
        view, dry_run = self.view(), partial(self._dry_run, request)
        if wanted.who and not view.sees(wanted.who):
            # What a foe rolls, and why, is on their sheet.
            return DieNeeded(Wanted(wanted.sides, "the Judge"), f"d{wanted.sides} for the Judge")
        rehearsed = dry_run(request.command).quotes
        quotes = tuple(it["text"] for it in rehearsed if self.actor.judge or not it.get("secret"))
        if not request.declined and (question := self.game.before_die(request.command, wanted, dry_run)):
            return Asked(question, quotes)
        name = view.name(wanted.who) if wanted.who else ""
        whose = f"{name}, " if name and name not in wanted.purpose else ""
        return DieNeeded(wanted, f"d{wanted.sides} for {whose}{wanted.purpose}", quotes)

    def _refused(self, error: LedgerError, command: type[Command]) -> Refused:
        if not self.actor.judge:
            view = self.view()
            if error.field == "dice" and not self.actor.real_dice and view.state.rules["dice"] == "ask":
                error.advice = (
                    Advice("Tell the Judge what you roll, or ask them to let players enter dice."),
                )
            error.advice = tuple(kept for it in error.advice if (kept := self.allowed(it, view, command)))
        return Refused(error)

    def _for_actor(self, report: Report, view: View) -> Report:
        if self.actor.judge:
            return report
        return report._replace(blocks=Lazy(lambda: (self._block(it, view) for it in report.blocks)))

    def _block(self, block: Block, view: View) -> Block:
        if not (isinstance(block, Line) and block.suggestions):
            return block
        kept = self.allowed(Advice(block.text, block.suggestions), view)
        return block._replace(suggestions=kept.suggestions if kept else ())


def _interrupt(wanted: Wanted) -> int:
    raise _DieWanted(wanted)


def _with_recap(answer: Report, view: View) -> Report:
    from projections.story.recap import recap

    evening = recap(view)
    data = {**answer.data, "seal": evening.data["seal"], "recap": evening.data}
    advice = Line(
        "Players: keep the seal. With it, anyone can check that nothing before it has changed.", "dim"
    )
    return Report(data, [*answer.blocks, *evening.blocks, advice])
