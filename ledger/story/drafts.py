"""Drafts: what the rules propose, which waits until the Judge records it or dismisses it, once."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

from ledger.advice import advise, suggest
from ledger.audience import JUDGE_ALONE, Audience
from ledger.command import Command, Past
from ledger.errors import Malformed, Refusal
from ledger.event import Event
from ledger.grammar import EntryNumber, Who, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.model.story import Draft
from ledger.names import Names, counted, listed
from ledger.release import WITHOUT_DRAFTS
from ledger.spans import EntryLink, FieldName, say
from ledger.story.filing import Filed

# The state holds so many. Older ones are shelved: they still wait, and are read from the log when asked for.
MOST_AT_HAND = 50
TAG = "drafts"
_SEE_WAITING = advise("See what waits", suggest("pending"))


class DraftEvent(Event):
    drafting = True

    def revised(self, drafts: list[Draft]) -> list[Draft]:
        """The drafts that wait after it. It reads nothing else, so these events alone give the whole list."""
        raise NotImplementedError

    def apply(self, state: State) -> None:
        drafts = self.revised(state.drafts)
        state.drafts = drafts[-MOST_AT_HAND:]
        state.shelved = max([state.shelved, *(draft.entry for draft in drafts[:-MOST_AT_HAND])])

    def tags(self) -> Iterable[str]:
        return (*super().tags(), TAG)


class Drafted(DraftEvent):
    kind = "drafted"

    draft: Draft

    def revised(self, drafts: list[Draft]) -> list[Draft]:
        return [*drafts, self.draft]


class DraftsSettled(DraftEvent):
    """A `verb` was recorded, which settles the newest draft of it that each subject has for any of these heroes.

    It states the terms and not the drafts found, so it still holds when an earlier entry is struck.
    `entries` and `session` narrow the search. What was `shared` out leaves nothing for other heroes.
    """

    kind = "drafts_settled"

    verb: str
    subjects: tuple[str, ...]
    heroes: tuple[str, ...]
    shared: bool = False
    entries: tuple[int, ...] = ()
    session: int | None = None

    def matches(self, drafts: Sequence[Draft]) -> dict[str, Draft]:
        """By subject."""
        wanted = set(self.subjects)
        return {who: draft for draft in filter(self._fits, drafts) for who in draft.subjects if who in wanted}

    def _fits(self, draft: Draft) -> bool:
        return (
            draft.verb == self.verb
            and (draft.entry in self.entries or not self.entries)
            and (draft.session == self.session or None in (draft.session, self.session))
            and any(hero in self.heroes for hero in draft.heroes)
        )

    def all_wait_in(self, drafts: Sequence[Draft]) -> bool:
        """Whether it would record nothing that these drafts do not propose."""
        found = self.matches(drafts)
        # A hero may be their own subject, as in a defeat, which is then no concern of the others.
        return all(
            who in found and (who in self.heroes or set(self.heroes) <= set(found[who].heroes))
            for who in self.subjects
        )

    def revised(self, drafts: list[Draft]) -> list[Draft]:
        found = self.matches(drafts)
        left: list[Draft] = []
        for draft in drafts:
            settled = tuple(who for who in draft.subjects if found.get(who) is draft)
            others = tuple(hero for hero in draft.heroes if hero not in self.heroes)
            left += _without(draft, settled)
            if settled and others and not self.shared:
                left.append(replace(draft, subjects=settled, heroes=others))
        return left


class DraftsDismissed(DraftEvent):
    """Those of these `entries`, or only those about `subjects`. With `every`, they were all that waited."""

    kind = "drafts_dismissed"
    parties = ("subjects",)

    entries: tuple[int, ...]
    subjects: tuple[str, ...] = ()
    every: bool = False

    def revised(self, drafts: list[Draft]) -> list[Draft]:
        entries = set(self.entries)
        return [
            left
            for draft in drafts
            for left in _without(draft, (self.subjects or draft.subjects) if draft.entry in entries else ())
        ]

    def apply(self, state: State) -> None:
        super().apply(state)
        if self.every:
            state.shelved = 0

    def tell(self, names: Names) -> str:
        many = len(self.entries) > 1
        source = counted(len(self.entries), "entry", "entries") if many else EntryLink(self.entries[0])
        about = f" about {listed(names[who] for who in self.subjects)}" if self.subjects else ""
        return say(f"Dismissed: what waited{about} from ", source)


def _without(draft: Draft, subjects: Collection[str]) -> Iterator[Draft]:
    if left := tuple(who for who in draft.subjects if who not in subjects):
        yield replace(draft, subjects=left)


def draft(decision: Decision[Any], verb: str, subjects: Iterable[str], heroes: Iterable[str]) -> None:
    """Proposes a `verb`, whose command is a `SettlesDrafts`."""
    proposed = Draft(decision.number, verb, tuple(subjects), tuple(heroes), decision.session)
    if proposed.subjects and proposed.heroes and keeps_drafts(decision):
        decision.emit(Drafted(draft=proposed))


def keeps_drafts(decision: Decision[Any]) -> bool:
    return decision.release not in WITHOUT_DRAFTS


def every_draft(history: Past) -> list[Draft]:
    """All that wait, with the shelved ones."""
    if not history.state.shelved:
        return history.state.drafts
    drafts: list[Draft] = []
    for entry in history.entries(tag=TAG):
        for event in entry.events_of(DraftEvent):
            drafts = event.revised(drafts)
    return drafts


def _no_longer_waiting(state: State, what: str, subjects: Iterable[str]) -> Refusal:
    about = listed([state.name_of(who) for who in subjects if who in state.roster] or ["Someone"])
    return Refusal(f"{about}: that {what} is no longer waiting. It was settled or struck.", _SEE_WAITING)


class SettlesDrafts(Filed):
    """The base of the verbs that the rules draft. Each settles what it matches, and is filed under that session."""

    # The entries that drafted all of it, if any did. It is then refused unless all of it still waits.
    drafts: Annotated[tuple[EntryNumber, ...], opt("", "N", flag="--draft", many=True, binds=True)] = ()
    secret_fields: ClassVar[tuple[str, ...]] = ("drafts",)

    def terms(self, state: Any) -> DraftsSettled:
        """What it settles. Its names are ids by now."""
        raise NotImplementedError

    def with_ids(self, history: Past, today: str) -> Self:
        """`resolved`, as far as that goes without looking at the drafts."""
        return super().resolved(history, today)

    def resolved(self, history: Past, today: str) -> Self:
        command, state = self.with_ids(history, today), history.state
        terms = command.terms(state)
        drafted = {who for named in drafted_in(history, self.drafts) for who in named.subjects}
        if self.drafts and not drafted.issuperset(terms.subjects):
            # In a fork or a merge, another entry may have drafted it, or none.
            return self.model_copy(update={"drafts": ()}).resolved(history, today)
        looks_back = self.for_session is not None or min(self.drafts, default=history.number) <= state.shelved
        waiting = every_draft(history) if looks_back and not terms.all_wait_in(state.drafts) else state.drafts
        all_wait = terms.all_wait_in(waiting)
        if command.drafts and not all_wait:
            raise _no_longer_waiting(state, self.verb, terms.subjects)
        found = terms.matches(waiting).values()
        session, *others = {draft.session for draft in found} or {None}
        if self.for_session is None and not others and session not in (None, state.open_session):
            return self.model_copy(update={"for_session": session}).resolved(history, today)
        entries = sorted({draft.entry for draft in found}) if all_wait else ()
        return command.model_copy(update={"drafts": tuple(entries)})

    def relies_on(self) -> int | None:
        return max(self.drafts, default=None)

    def settle(self, decision: Decision[Any]) -> None:
        """The last step of `decide`."""
        state, terms = decision.state, self.terms(decision.state)
        # Checked here too, so that restoring a struck entry cannot record it a second time.
        if min(self.drafts, default=0) > state.shelved and not terms.all_wait_in(state.drafts):
            raise _no_longer_waiting(state, self.verb, terms.subjects)
        if keeps_drafts(decision) or terms.matches(state.drafts):
            decision.emit(terms)


def drafted_in(history: Past, numbers: Iterable[int]) -> list[Draft]:
    """What these entries drafted, whatever has become of it or of them."""
    entries = (history.entry(number) for number in numbers if number <= history.number)
    return [event.draft for entry in entries for event in entry.events_of(Drafted)]


class Dismiss(Command):
    """The base of `dismiss`, for a game that drafts anything."""

    caption = "Dismiss a draft"
    aside = True

    entries: Annotated[
        tuple[EntryNumber, ...], arg("N", many=True), Wording("The entry that drafted it")
    ] = ()
    about: Annotated[Who, opt("Only what concerns these.", "WHO", refers="who"), Wording("Only about")] = ()
    every: Annotated[bool, opt("Every draft that waits.", flag="--all"), Wording("Every draft")] = False
    exclusive = (("about", "every"),)

    def resolved(self, history: Past, today: str) -> Self:
        if not (self.entries or self.every):
            raise Malformed(say("Give ", FieldName("entries"), " or ", FieldName("every"), "."), _SEE_WAITING)
        command, state = super().resolved(history, today), history.state
        at_hand = min(self.entries, default=0) > state.shelved and not self.every
        waiting = state.drafts if at_hand else every_draft(history)
        # They are stored one by one, so that a merge cannot dismiss what only the other copy has.
        entries = self.entries or tuple(dict.fromkeys(draft.entry for draft in waiting))
        left = DraftsDismissed(entries=entries, subjects=command.about).revised(waiting)
        if left == waiting:
            if subjects := [who for gone in drafted_in(history, entries) for who in gone.subjects]:
                raise _no_longer_waiting(state, "draft", command.about or subjects)
            raise Refusal("No such draft waits.", _SEE_WAITING)
        return command.model_copy(update={"entries": entries, "every": self.every and not left})

    def relies_on(self) -> int | None:
        return max(self.entries, default=None)

    def default_audience(self, history: Past) -> Audience:
        """That a draft existed would tell players that someone fell."""
        return JUDGE_ALONE

    def decide(self, decision: Decision[State]) -> None:
        decision.emit(DraftsDismissed(entries=self.entries, subjects=self.about, every=self.every))
