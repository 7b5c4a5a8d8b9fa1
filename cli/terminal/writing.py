"""A command from a terminal: its questions, its answer, and the choice that it may leave."""

from cli.application import Application, Request, Stored
from cli.terminal.console import Console
from cli.terminal.questions import Unanswered, choose, see_through
from cli.verbs.wording import LineWording
from ledger.advice import Advice, Named
from ledger.common.sessions import StartSession
from ledger.errors import Refusal
from projections.document import Report


def write(console: Console, application: Application, request: Request, wording: LineWording) -> Report:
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
