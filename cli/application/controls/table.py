"""What the table offers between conversations: its own buttons, what waits, Undo, and the session's end."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

from cli.application.actors import Forbidden
from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.presses import Press
from cli.application.controls.steps import GridStep, KeyedAdvice
from cli.verbs.controls import Button, Opens
from cli.verbs.words import in_words
from ledger.advice import TO_FILL, Advice, suggest
from ledger.common.amending.amendments import Amendment
from ledger.common.founding import SetRules
from ledger.common.sessions import EndSession
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.names import counted, listed
from projections.document import Line, advice_line
from projections.lens import lens_of
from projections.pending import latest_drafts
from projections.story.requests import waiting_requests
from projections.view import View
from projections.wording.narration import headline_in, sentences

SESSION_END = "session end"
# The field of an award that spares it where earnings lapse.
LASTS = "lasts"
NEW_HERO = Button(suggest("character add").labelled("Add a hero"), form=True)
START_SESSION = Button(suggest("session start").labelled("Start session"), form=True)


def table_keys(buttons: Buttons) -> list[Key]:
    """The Judge's buttons that concern no one character."""
    view = buttons.view
    if not (buttons.actor.judge and view.player_characters()):
        return []
    own = [*buttons.controls.of_table(view), Button(suggest("note").labelled("Story note"))]
    if view.state.open_session is None:
        return buttons.keys([START_SESSION, NEW_HERO, *own])
    return buttons.keys([*own, Button(Opens(SESSION_END, label="End session"))])


def turn_keys(buttons: Buttons) -> list[Key]:
    turn = buttons.controls.next_turn(buttons.view) if buttons.view.in_play() else None
    return buttons.keys([Button(turn)] if turn else [])


def amending_key(buttons: Buttons, command: Amendment) -> Key | None:
    """Undo or Redo. It says which entry it takes back or restores, and is bound to that entry."""
    if not (key := buttons.key(suggest(command.verb).labelled(command.verb.capitalize()))):
        return None
    try:
        numbers = command.plan(buttons.view.history)[0].numbers
    except Refusal:
        return None
    first, last = buttons.view.entry(numbers[0]), buttons.view.entry(numbers[-1])
    if first.merged_from and first.batch:
        what = f"The merge of another copy ({counted(len(numbers), 'entry', 'entries')})"
    elif first.number == last.number:
        what = _named(buttons, first)
    elif last.verb == EndSession.verb:
        along = Counter(buttons.title(buttons.view.entry(number).verb) for number in numbers[:-1])
        each = (
            title if times == 1 else f"{title} \N{MULTIPLICATION SIGN}{times}"
            for title, times in along.items()
        )
        what = f"The end of session {last.session}, with {listed(each)}"
    else:
        what = f"{len(numbers):,} entries, from: {_named(buttons, first)}"
    return key._replace(detail=f"#{first.number} {what}", amends=first.number)


def _named(buttons: Buttons, entry: Entry) -> str:
    """Of several lines, the first may tell only a price or a side effect, so the command is named before it."""
    what = in_words(headline_in(buttons.view, entry))
    if entry.verb == SetRules.verb:
        return what
    is_ambiguous = entry.verb in buttons.view.system.commands and len(sentences(entry)) > 1
    return f"{buttons.title(entry.verb)}: {what}" if is_ambiguous else what


class Waiting(NamedTuple):
    """What this reader has to answer in `play`, and the lines of each request that waits for the Judge."""

    play: list[Line]
    requests: list[list[Line]]


def what_waits(buttons: Buttons) -> Waiting:
    view, found = buttons.view, Waiting([], [])
    for _, advice in buttons.application.choices(view):
        line = advice_line(with_a_reason(advice))
        if approvals := [buttons.drawn(way) for way in advice.suggestions if way.verb == "approve"]:
            obstacles = filter(None, (buttons.obstacle(key.press) for key in approvals if key))
            causes = dict.fromkeys(in_words(obstacle.cause) for obstacle in obstacles)
            found.requests.append(
                [line, *(Line(f"It cannot be approved now. {why}", "dim") for why in causes)]
            )
        else:
            found.play.append(line)
    if not buttons.actor.judge:
        own = waiting_requests(view)
        found.requests.extend([Line(f"Waiting for the Judge: {asked['what']}", "dim")] for asked in own)
    return found


def waiting(buttons: Buttons) -> Iterator[Line]:
    """All that waits, as one list."""
    play, requests = what_waits(buttons)
    return chain(play, *requests)


def with_a_reason(advice: Advice) -> Advice:
    """Beside Decline, which takes one tap, a way to tell the player why."""
    reasoned = [
        suggest(way.verb, **way.fields, note=TO_FILL).labelled("Say why not")
        for way in advice.suggestions
        if way.verb == "decline"
    ]
    return advice._replace(suggestions=(*advice.suggestions, *reasoned))


def keyed(buttons: Buttons, advice: Advice) -> KeyedAdvice:
    return KeyedAdvice(advice, advice_line(advice).text, buttons.keys(advice.suggestions))


def would_lapse(buttons: Buttons, end: Press) -> bool:
    """Whether a session's end, typed or tapped, would take earnings that nobody was offered a way to keep."""
    return not (end.declined or end.values.get("dry_run")) and bool(
        lens_of(buttons.view).lapsing(buttons.view)
    )


def session_end(buttons: Buttons, press: Press) -> GridStep:
    if not buttons.actor.judge:
        raise Forbidden("That is for the Judge.")
    view, controls = buttons.view, buttons.controls
    tonight = [entry.command for entry in view.entries(tag=f"session:{view.state.open_session}")]
    awards = {who: buttons.keys(controls.session_awards(view, who)) for who in view.resolver.party()}
    lapsing = lens_of(view).lapsing(view)

    def lasting(keys: Iterable[Key]) -> list[Key]:
        """Nobody has had the chance to use these awards, so they outlast this end."""
        return [
            key._replace(press=key.press.filled({LASTS: True}))
            if lapsing is not None and LASTS in view.system.commands[key.press.verb].model_fields
            else key
            for key in keys
        ]

    offers = (keyed(buttons, advice) for advice in _to_tick(view))
    return GridStep(
        "End the session",
        (),
        Press(EndSession.verb, press.values if press.verb else press.carried, declined=bool(lapsing)),
        [keyed(buttons, advice) for advice in lapsing or ()],
        {
            who: lasting(key for key in keys if not _is_given(key.press, who, tonight))
            for who, keys in awards.items()
        },
        [offer._replace(keys=lasting(offer.keys)) for offer in offers],
        buttons.keys([Button(suggest("fight end").labelled("End fight"))] if controls.lineup(view) else []),
    )


def _is_given(award: Press, who: str, commands: Iterable[Mapping[str, Any]]) -> bool:
    """Whether one of the commands gave the hero this award, alone or with others. An amount can be given again."""
    terms = {**award.without("who").values, "verb": award.verb}
    return not award.blanks and any(
        terms.items() <= command.items() and who in command["who"] for command in commands
    )


def _to_tick(view: View) -> Iterator[Advice]:
    """The latest drafts, without Dismiss: one that is not ticked goes on waiting."""
    for draft in latest_drafts(view):
        if ways := tuple(way for way in draft.suggestions if "drafts" in way.fields):
            yield draft._replace(suggestions=ways)
