"""A command from a terminal: its questions, its answer, and the choice that it may leave."""

from cli.application import Application, Request, Stored
from cli.terminal.console import Console
from cli.terminal.questions import Unanswered, choose, pick_or_none, see_through
from cli.verbs.wording import LineWording
from ledger.advice import Advice, Named
from ledger.common.sessions import EndSession, StartSession
from ledger.errors import Refusal
from projections.document import Report
from projections.lens import lens_of


def write(console: Console, application: Application, request: Request, wording: LineWording) -> Report:
    if (
        isinstance(request.command, EndSession)
        and console.interactive
        and not (console.json or request.dry_run)
    ):
        _offer_to_keep(console, application, request, wording)
    outcome = see_through(console, application, request)
    if not isinstance(outcome, Stored):
        return outcome.reply
    if outcome.repeated:
        console.say(f"Already recorded as entry {outcome.entry.number}, so nothing new was stored.")
        if not application.view().history.stands(outcome.entry.number):
            console.say("That entry has since been struck. To record it anew, give another --id.")
    if isinstance(request.command, StartSession) and console.interactive and not console.json:
        from projections.story.briefing import briefing

        return Report(outcome.reply.data, [*outcome.reply.blocks, *briefing(application.view()).blocks])
    if not (outcome.undecided and console.interactive) or console.json:
        return outcome.reply
    # The entry is stored before anything is asked, so leaving a question can never grant another roll.
    console.out.blocks(map(wording.block, outcome.reply.blocks))
    for who in outcome.undecided:
        _follow_up(console, application, who, outcome.entry.by, wording)
    return Report(outcome.reply.data)


def _offer_to_keep(console: Console, application: Application, end: Request, wording: LineWording) -> None:
    """Asks about each hero's earnings that would lapse. Nothing is stored until every answer is in."""
    view = application.view()
    offers = lens_of(view).lapsing(view)
    try:
        chosen = [way for offer in offers or () if (way := pick_or_none(console, offer, "Let it lapse"))]
    except (KeyboardInterrupt, EOFError):
        raise Unanswered(()) from None
    for keeping in map(application.following, chosen):
        signed = {name: value for name, value in end.remarks.items() if name == "by"}
        kept = write(console, application, keeping._replace(remarks=signed), wording)
        console.out.blocks(map(wording.block, kept.blocks))


def _follow_up(
    console: Console, application: Application, who: Named, author: str, wording: LineWording
) -> None:
    if not (question := application.question_for(who.id)):
        return
    lead = (
        "It can be done later"
        if question.yes_or_no or question.by_name
        else "The roll is stored, and stays open until one of these"
    )
    later = wording.advice(Advice(lead, question.answers))
    try:
        answer = choose(console, question)
        # The question was the chance to declare anything, so it is not put again before the die.
        declined = question.yes_or_no or answer is question.answers[-1]
        request = application.following(answer)._replace(declined=declined)
        if author:
            request = request._replace(remarks={**request.remarks, "by": author})
        console.out.blocks(map(wording.block, write(console, application, request, wording).blocks))
    except (KeyboardInterrupt, EOFError, Unanswered):
        console.say(later)
    except Refusal as refusal:
        # The line itself was stored, so it has not failed.
        console.err.message(f"{wording.error(refusal)}\n{later}", "bad")
