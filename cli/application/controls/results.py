"""The steps that end a conversation: what was recorded and what follows from it, or why nothing was."""

from collections.abc import Iterator, Mapping

from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.presses import Press
from cli.application.controls.steps import KeyedAdvice, RefusalStep, ResultStep
from cli.application.controls.table import NEW_HERO, START_SESSION, keyed
from cli.application.outcomes import Stored
from cli.verbs.controls import Button
from cli.verbs.forms import fields_of
from cli.verbs.verb import write_verb
from cli.verbs.words import in_words
from ledger.advice import retry
from ledger.common.characters import CharacterJoined, CharacterReturned
from ledger.entry import Entry
from ledger.errors import LedgerError, Missing
from ledger.names import capitalized
from ledger.spans import Choices
from projections.document import Block, Line
from projections.pending import for_its_audience


def result(buttons: Buttons, stored: Stored) -> ResultStep:
    """`buttons` are drawn after the entry."""
    view, controls, entry = buttons.view, buttons.controls, stored.entry
    choices = [(who, advice) for who, advice in buttons.application.choices(view) if advice.suggestions]
    waiting = [advice.suggestions for _, advice in choices]

    def is_told(block: Block) -> bool:
        return (
            not isinstance(block, Line)
            or bool(block.entry)
            or not (block.suggestions in waiting or isinstance(block.text, Choices))
        )

    blocks = list(stored.reply.blocks)
    said = [block.suggestions for block in blocks if isinstance(block, Line)]
    again = [Line(f"That was already recorded, as entry {entry.number}. Nothing new was stored.", "dim")]
    return ResultStep(
        [*(again if stored.repeated else ()), *filter(is_told, blocks)],
        entry,
        list(controls.readings(view, entry)),
        _next_keys(buttons, entry),
        [
            keyed(buttons, advice)
            for who, advice in choices
            if who.id in entry.names or advice.suggestions in said
        ],
        stored.repeated,
    )


def _next_keys(buttons: Buttons, entry: Entry) -> list[Key]:
    """The Judge's are as secret as the entry. To bring someone in is no step, so what follows it asks instead."""
    brings_in = any(isinstance(event, CharacterJoined | CharacterReturned) for event in entry.events)
    audience = for_its_audience(buttons.view, entry) if buttons.actor.judge and not brings_in else {}
    keys = buttons.keys(_next_steps(buttons, entry), Press().then(retry(**audience)))
    said = ["in secret"] if audience else []
    return [key._replace(detail=", ".join(filter(None, (key.detail, *said)))) for key in keys]


def _next_steps(buttons: Buttons, entry: Entry) -> Iterator[Button]:
    # A game's steps rest on the sheets of those whom the entry names.
    if not any(map(buttons.view.state.is_person, entry.names)):
        yield from buttons.controls.next_steps(buttons.view, entry)
    adds_a_hero = any(isinstance(event, CharacterJoined) and not event.npc for event in entry.events)
    if adds_a_hero and buttons.view.state.open_session is None:
        yield from (START_SESSION, NEW_HERO)


def refusal(
    buttons: Buttons, error: LedgerError, press: Press, labels: Mapping[str, str] = {}
) -> RefusalStep:
    """A way out that changes the command carries on from `press`. `labels` name the fields of a report."""
    command = buttons.view.system.commands.get(press.verb)
    fields = fields_of(write_verb(command), buttons.controls) if command else []
    labels = {**labels, **{field.param.name: field.label for field in fields}}
    in_parts = {field.param.name for field in fields if field.parts}
    ways_out = []
    for advice in error.advice:
        # A retry with no label that fills a field of parts only shows its syntax, which a form spares the reader.
        retries = [
            way
            for way in advice.suggestions
            if not way.verb and (way.label or in_parts.isdisjoint(way.fields))
        ]
        # Another command is another intention, so it takes none of this one's dice or secrecy.
        others = [way for way in advice.suggestions if way.verb]
        keys = [*buttons.keys(retries, press), *buttons.keys(others)]
        ways_out.append(KeyedAdvice(advice, in_words(advice.text, labels), keys))
    cause = in_words(error.cause, labels)
    if isinstance(error, Missing) and error.field in labels:
        cause = f'Fill in "{labels[error.field]}" first.'
    return RefusalStep(error, capitalized(cause), ways_out)
