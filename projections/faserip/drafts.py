"""Drafts as the Judge is offered them: gathered, bound to their identity, and with Dismiss."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ledger.advice import Advice, Named, advise, suggest
from ledger.model.story import Draft
from ledger.names import creation_order
from ledger.spans import say
from projections.lens import Pending
from projections.view import View


def drafts(wordings: Mapping[str, Callable[[View[Any], Draft], Advice]], view: View) -> Iterator[Pending]:
    """By verb, a wording gives the text and the ways to record a draft. Each way is secret if the draft was."""
    state = view.state
    for run in _runs(view):
        subjects = tuple(sorted((who for draft in run for who in draft.subjects), key=creation_order))
        draft, entries = replace(run[0], subjects=subjects), tuple(sorted({draft.entry for draft in run}))
        text, ways = wordings[draft.verb](view, draft)
        bound: dict[str, object] = {"drafts": entries}
        if draft.session not in (None, state.session and state.session.number):
            text, bound["for_session"] = say(text, f", in session {draft.session}"), draft.session
        if fell_in_secret(view, subjects, run):
            bound["secret"] = True
        ways = tuple(way._replace(fields={**way.fields, **bound}) for way in ways)
        dismiss = suggest("dismiss", entries=entries, about=as_typed(view, subjects)).labelled("Dismiss")
        yield Pending(subjects[0], advise(text, *ways, dismiss), entries=entries)


def fell_in_secret(view: View[Any], fallen: Sequence[str], waiting: Sequence[Draft]) -> bool:
    """Whether an award would tell players of someone, or of a fall, that they do not know."""
    entries = (draft.entry for draft in waiting if not set(fallen).isdisjoint(draft.subjects))
    public = view.for_players()
    unknown = any(map(public.conceals, entries)) or not all(map(public.knows, fallen))
    return unknown or any(public.state.is_up(who) for who in fallen if not view.state.is_up(who))


def _runs(view: View) -> Iterator[list[Draft]]:
    """Those that are settled together, such as the victories over thugs who fell one by one.

    They come newest first, a session at a time, so that showing the latest reads none of the retired of long ago.
    """
    newest_first = sorted(view.state.drafts, key=lambda draft: -draft.entry)
    for _, of_a_session in groupby(newest_first, lambda draft: draft.session):
        runs: list[list[Draft]] = []
        for draft in of_a_session:
            if run := next((run for run in runs if _goes_with(view, draft, run)), None):
                run.append(draft)
            else:
                runs.append([draft])
        yield from runs


def _goes_with(view: View, draft: Draft, run: Sequence[Draft]) -> bool:
    """Whether it is the same for other members of one group."""
    first, roster = run[0], view.state.roster
    return (
        (draft.verb, draft.heroes) == (first.verb, first.heroes)
        and roster[draft.subjects[0]].group == roster[first.subjects[0]].group != ""
        and all(set(draft.subjects).isdisjoint(other.subjects) for other in run)
    )


def as_typed(view: View, characters: Sequence[str]) -> Named:
    """Characters for a suggestion. A button sends their ids, and a line has the shortest words that mean them now."""
    resolver, group = view.resolver, view.state.roster[characters[0]].group
    # The name of a retired minion may have been taken again.
    words = ",".join(view.name(who) if resolver.exactly(view.name(who)) == who else who for who in characters)
    if len(characters) > 1 and resolver.groups().get(group) == list(characters):
        words = group
    return Named(",".join(characters), words)
