"""A player is offered only those suggestions that they can follow."""

from cli.application.actors import Actor, subject_of
from ledger.advice import Advice, Named, Suggestion
from ledger.command import Command
from ledger.common.asking import PartlyRequested
from projections.document import Block, Lazy, Line, Report
from projections.view import View


def allowed(actor: Actor, advice: Advice, view: View, at_hand: type[Command] | None = None) -> Advice | None:
    """The advice with only those suggestions that the actor can follow. None if it had some, and none is left."""
    kept = tuple(way for way in advice.suggestions if can_follow(actor, way, view, at_hand))
    return advice._replace(suggestions=kept) if kept or not advice.suggestions else None


def report_for(actor: Actor, report: Report, view: View) -> Report:
    """The report, with only those suggestions that the actor can follow."""

    def kept(block: Block) -> Block:
        if not (isinstance(block, Line) and block.suggestions):
            return block
        return block._replace(
            suggestions=tuple(way for way in block.suggestions if can_follow(actor, way, view))
        )

    return report if actor.judge else report._replace(blocks=Lazy(map, kept, report.blocks))


def can_follow(
    actor: Actor, suggestion: Suggestion, view: View, at_hand: type[Command] | None = None
) -> bool:
    """`at_hand` is the command that a suggestion without a verb would change."""
    if actor.judge:
        return True
    command = view.system.commands.get(suggestion.verb) if suggestion.verb else at_hand
    return (
        command is not None
        and actor.may_use(command)
        and all(actor.may_give(command, name) for name in suggestion.fields)
        and is_for_their_hero(actor, suggestion, command)
        and all(view.knows(named.id) for named in suggestion.names())
    )


def is_for_their_hero(player: Actor, suggestion: Suggestion, command: type[Command]) -> bool:
    """Whether a suggested command's subject, if it is filled in, is the player's to give."""
    param = subject_of(command, suggestion.fields)
    subject = suggestion.fields.get(param.name) or ()
    if subject and issubclass(command, PartlyRequested):
        subject = suggestion.fields.get(command.requested_for)
    elif not param.refers:  # Such as the words of a note, which name nobody.
        return True
    names = subject if type(subject) is tuple else (subject,)
    return all(isinstance(named, Named) and named.id == player.hero for named in names)
