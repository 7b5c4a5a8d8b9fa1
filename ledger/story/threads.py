"""Loose ends and promises. A thread is known by the number of the entry that opened it."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.audience import Audience
from ledger.command import Command, Past
from ledger.common.amending.secrecy import HasSequels
from ledger.common.asking import PartlyRequested
from ledger.common.clock import parse_duration, span
from ledger.errors import Refusal
from ledger.event import Event
from ledger.grammar import Label, Text, Who, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.model.story import Thread
from ledger.names import Names, listed, pick, same
from ledger.story.notes import Prose

MOST_OPEN = 500


class ThreadEvent(Event):
    thread: int
    title: str

    def tags(self) -> Iterable[str]:
        return (*super().tags(), f"thread:{self.thread}")


class ThreadOpened(ThreadEvent, HasSequels, Prose):
    """It falls due `within` so many seconds of game time."""

    kind = "thread_opened"
    parties = ("promise", "about")

    about: tuple[str, ...] = ()
    promise: tuple[str, ...] = ()
    within: int | None = None

    def apply(self, state: State) -> None:
        due = None if self.within is None else state.clock + self.within
        state.threads[self.thread] = Thread(self.title, self.promise, due)

    def prose(self) -> str:
        return self.title

    def tags(self) -> Iterable[str]:
        return (*super().tags(), *(f"threads:{who}" for who in self.involves()))

    def tell(self, names: Names) -> str:
        text = f"Thread opened: {self.title}"
        if self.promise:
            text = f"Promise by {listed(names[who] for who in self.promise)}: {self.title}"
        if self.about:
            text += f" (about {listed(names[who] for who in self.about)})"
        return f"{text}, due in {span(self.within)}" if self.within else text

    def sequels(self, history: Past, number: int) -> Iterator[int]:
        return (entry.number for entry in history.entries(number, tag=f"thread:{number}", struck=True))


class ThreadNoted(ThreadEvent, Prose):
    kind = "thread_noted"
    told = 'On "{title}": {text}'

    text: str

    def prose(self) -> str:
        return self.text


class ThreadClosed(ThreadEvent):
    kind = "thread_closed"

    outcome: Literal["closed", "kept", "broken"] = "closed"

    def apply(self, state: State) -> None:
        del state.threads[self.thread]

    def tell(self, names: Names) -> str:
        return f"{'Thread' if self.outcome == 'closed' else 'Promise'} {self.outcome}: {self.title}"

    def toned(self) -> str:
        return {"kept": "good", "broken": "bad"}.get(self.outcome, "")


def open_titles(state: State) -> dict[str, int]:
    return {thread.title: number for number, thread in state.threads.items()}


def check_title_free(state: State, title: str) -> None:
    if taken := same(title, open_titles(state)):
        raise Refusal(
            f'The thread "{taken}" is already open.',
            advise("Add to it", suggest("thread note", title=taken, text=TO_FILL).labelled("Add a note")),
            "Or choose another title.",
        )


class OpenThread(PartlyRequested):
    """Write down a loose end, or a promise."""

    verb = "thread open"
    caption = "Open a thread"
    section = "Story"
    example = 'thread open "Dinner with Aunt Ro" --promise Ada --due "3 days"'
    aside = True
    requested_as = "a promise: {title}"
    requested_options = ("due",)
    requested_for = "promise"
    requested_caption = "Make a promise"

    title: Annotated[Label, arg("TITLE")]
    about: Annotated[Who, opt("Whom it concerns.", "WHO", refers="who", people=True)] = ()
    promise: Annotated[
        Who, opt("Who has promised it.", "WHO", refers="who"), Wording("Promised by", usual=True)
    ] = ()
    due: Annotated[
        Label,
        opt('When it falls due, in game time from now, such as "3 days".', "TIME"),
        Wording("Due in", usual=True),
    ] = ""

    def try_as_request(self, history: Past, note: str) -> None:
        """Its title is not compared, since a secret thread may have it."""
        if self.due:
            parse_duration(history.state, self.due)

    def decide(self, decision: Decision[State]) -> None:
        check_title_free(decision.state, self.title)
        if len(decision.state.threads) >= MOST_OPEN:
            raise Refusal(
                f"{MOST_OPEN} threads are open, which is the limit.",
                advise("Close one first", suggest("thread close", title=TO_FILL).labelled("Close a thread")),
            )
        decision.emit(
            ThreadOpened(
                thread=decision.number,
                title=self.title,
                about=self.about,
                promise=self.promise,
                within=parse_duration(decision.state, self.due) if self.due else None,
            )
        )


class OnThread(Command):
    """A command about a thread that is open."""

    section = "Story"

    title: Annotated[Label, arg("TITLE", refers="thread"), Wording("Thread")]

    def number_in(self, state: State) -> int:
        if not (titles := open_titles(state)):
            opening = suggest("thread open", title=TO_FILL).labelled("Open a thread")
            raise Refusal("No thread is open.", advise("Begin one", opening), field="title")
        return titles[pick(self.title, titles, "open thread", "title")]

    def resolved(self, history: Past, today: str) -> Self:
        return self.model_copy(update={"title": history.state.threads[self.number_in(history.state)].title})

    def default_audience(self, history: Past) -> Audience:
        return history.audience(history.entry(self.number_in(history.state)))


class NoteOnThread(OnThread):
    """Add a note to an open thread."""

    verb = "thread note"
    caption = "Add to a thread"
    example = 'thread note Dinner "She has bought a roast"'
    aside = True

    text: Annotated[Text, arg("TEXT"), Wording("What happened")]

    def decide(self, decision: Decision[State]) -> None:
        decision.emit(ThreadNoted(thread=self.number_in(decision.state), title=self.title, text=self.text))


class CloseThread(OnThread):
    """Close a thread. A promise may be closed as kept or as broken."""

    verb = "thread close"
    caption = "Close a thread"
    example = "thread close Dinner --kept"
    exclusive = (("kept", "broken"),)

    kept: Annotated[bool, opt("The promise was kept.")] = False
    broken: Annotated[bool, opt("The promise was broken.")] = False

    def decide(self, decision: Decision[Any]) -> None:
        number = self.number_in(decision.state)
        promise = decision.state.threads[number].promise
        if not (self.kept or self.broken):
            decision.emit(ThreadClosed(thread=number, title=self.title))
            return
        outcome: Literal["kept", "broken"] = "kept" if self.kept else "broken"
        if not promise:
            raise Refusal(
                f'Nobody promised "{self.title}", so it cannot be {outcome}.',
                advise("Just close it", retry(**{outcome: None}).labelled("Close it")),
            )
        decision.emit(ThreadClosed(thread=number, title=self.title, outcome=outcome))
        for who in promise:
            self.settle(decision, who)

    def settle(self, decision: Decision[Any], who: str) -> None:
        """What keeping or breaking a promise brings to one who made it. A game may override this."""
