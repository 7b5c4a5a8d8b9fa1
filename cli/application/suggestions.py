"""A player is offered only those suggestions that they can follow."""

from cli.application.actors import Actor, subject_of
from ledger.advice import Advice, Named, Suggestion
from ledger.command import Command
from projections.document import Block, Lazy, Line, Report
from projections.view import View


def allowed(actor: Actor, advice: Advice, view: View, at_hand: type[Command] | None = None) -> Advice | None:
    """The advice with only those suggestions that the actor can follow. None if it had some, and none is left.

    `at_hand` is the command that a suggestion without a verb would change.
    """
    if actor.judge or not advice.suggestions:
        return advice
    kept = tuple(it for it in advice.suggestions if _can_follow(actor, it, view, at_hand))
    return advice._replace(suggestions=kept) if kept else None


def report_for(actor: Actor, report: Report, view: View) -> Report:
    """The report, with only those suggestions that the actor can follow."""
    if actor.judge:
        return report
    return report._replace(blocks=Lazy(lambda: (_block_for(actor, it, view) for it in report.blocks)))


def _block_for(actor: Actor, block: Block, view: View) -> Block:
    if not (isinstance(block, Line) and block.suggestions):
        return block
    kept = tuple(it for it in block.suggestions if _can_follow(actor, it, view, None))
    return block._replace(suggestions=kept)


def _can_follow(player: Actor, suggestion: Suggestion, view: View, at_hand: type[Command] | None) -> bool:
    command = view.system.commands.get(suggestion.verb) if suggestion.verb else at_hand
    return (
        command is not None
        and player.may_use(command)
        and all(player.may_give(command, name) for name in suggestion.fields)
        and _acts_for(player, suggestion.fields.get(subject_of(command).name))
        and all(view.knows(named.id) for named in suggestion.names())
    )


def _acts_for(player: Actor, subject: object) -> bool:
    """Whether a suggested command's first argument is the player's to give."""
    if subject is None:
        return True
    named = subject if type(subject) is tuple else (subject,)
    return all(isinstance(it, Named) and it.id == player.hero for it in named)
