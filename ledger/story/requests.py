"""A player asks, and the Judge decides: `request`, `approve` and `decline`."""

from collections.abc import Iterable, Iterator
from string import Formatter
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field

from ledger.advice import Named, advise, suggest
from ledger.audience import EVERYONE, JUDGE_ALONE, Audience, whisper_to
from ledger.command import Command, FollowUp, Past, Sequel, params
from ledger.common.asking import PartlyRequested
from ledger.common.lists import with_lists_split
from ledger.entry import ACKNOWLEDGE, REQUEST
from ledger.errors import LedgerError, Refusal
from ledger.event import Personal
from ledger.grammar import COMMAND, EntryNumber, NameArg, Param, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.model.game import GameModel
from ledger.model.state import CHARACTER, State
from ledger.names import Names, key, listed
from ledger.spans import EntryLink, say

MOST_WAITING = 20
# For each hero. At a table whose players have no page, nobody dismisses any.
MOST_ANSWERS_KEPT = 20
# With these a command would change the record of another evening.
_FILING = ("for_session", "date")
_SEE_WAITING = advise("See which are waiting", suggest("requests").labelled("See the requests"))


class RequestEvent(Personal):
    """`words` say what is asked for, such as "an award of 20 Karma: saved the dam"."""

    words: str


class RequestMade(RequestEvent):
    kind = "request_made"
    told = "{who} asks for {words}"

    entry: int

    def apply(self, state: State) -> None:
        state.requests[self.entry] = self.who


class RequestSettled(RequestEvent):
    request: int

    def apply(self, state: State) -> None:
        del state.requests[self.request]
        state.answered[self.request] = self.who
        theirs = [request for request, who in state.answered.items() if who == self.who]
        for request in theirs[:-MOST_ANSWERS_KEPT]:
            del state.answered[request]

    def tags(self) -> Iterable[str]:
        return (*super().tags(), "answers", f"answers:{self.who}", f"settles:{self.request}")


class RequestApproved(RequestSettled):
    kind = "request_approved"

    def tell(self, names: Names) -> str:
        return say(f"Approved, as {names[self.who]} asked in ", EntryLink(self.request), f": {self.words}")


class RequestDeclined(RequestSettled):
    kind = "request_declined"
    tone = "warn"

    def tell(self, names: Names) -> str:
        return say(f"Declined, what {names[self.who]} asked in ", EntryLink(self.request), f": {self.words}")


class AnswersDismissed(Personal):
    kind = "answers_dismissed"

    requests: tuple[int, ...]

    def apply(self, state: State) -> None:
        for request in self.requests:
            state.answered.pop(request, None)  # Its answer may have been struck since.

    def tell(self, names: Names) -> str:
        return say(f"{names[self.who]} has read the answer to ", listed(map(EntryLink, self.requests)))


def _stored_form(value: object) -> object:
    if isinstance(value, Command):
        value.check_texts()
        return value.stored()
    if not (isinstance(value, dict) and isinstance(value.get("verb"), str)):
        raise ValueError("must be a command")
    return value


class Ask(Command):
    """Ask the Judge for something, on a hero's behalf. Nothing changes until it is approved.

    LINE is the command, in quotes: a deed, an award, a note, `stunt add`, a purchase, damage, healing, a
    correction, a promise, gear or a description, for that hero alone.
    """

    verb = REQUEST
    section = "Requests"
    example = 'request Ada "award Ada 20 teamwork"'
    player_options = ()
    aside = True

    name: NameArg
    # Given as a `Command`, and held in its stored form.
    asked: Annotated[
        dict[str, Any],
        BeforeValidator(_stored_form),
        arg("LINE", refers=COMMAND),
        Wording("What they ask for", "A command, such as: award Ada 20 teamwork"),
    ]
    # Set once it has been tried, so that a fork, a merge or a journal does not try it again.
    tried: Annotated[bool, opt("")] = False
    words: str = ""

    def resolved(self, history: Past, today: str) -> Self:
        named = super().resolved(history, today)
        hero = history.state.named(named.name)
        asked = _for_hero(history, history.command_from(self.asked), hero, self.tried)
        found = {"asked": asked.stored(), "words": in_words(asked, history.state), "tried": True}
        return named.model_copy(update=found)

    def try_out(self, history: Past, stored: Self, note: str) -> None:
        if self.tried:
            return
        _check_may_ask(history.state, history.state.named(stored.name))
        asked = history.command_from(stored.asked)
        try:
            if isinstance(asked, PartlyRequested):
                asked.try_as_request(history, note)
            else:
                history.rehearse(asked, note)
        except LedgerError as error:
            raise _as_asked(error) from None

    def decide(self, decision: Decision[State]) -> None:
        decision.emit(RequestMade(who=self.name, entry=decision.number, words=self.words))


def in_words(command: Command, state: State) -> str:
    """What a command asks for: its `requested_as`, then any options that this leaves out."""
    whole = with_lists_split(command, state)
    if isinstance(whole, PartlyRequested) and (things := whole.requested_things(state)):
        return listed(things, whole=True)
    told = {name for _, name, _, _ in Formatter().parse(command.requested_as)}
    given = command.stored()
    details = [
        _detail(param, given[param.name])
        for param in params(type(command))
        if param.name in given and param.name not in told and not _names_someone(param)
    ]
    usual = command.usual_values(state)
    details += [f"usually {value:,}" for name, value in usual.items() if given.get(name, value) != value]
    unsaid = {name: word for name, word in command.requested_defaults.items() if name not in given}
    words = command.requested_as.format_map({**dict(command), **unsaid})
    return f"{words} ({', '.join(details)})" if details else words


def _detail(param: Param, value: object) -> str:
    label = param.name.replace("_", " ")
    if isinstance(value, list):
        value = " and ".join(map(str, value))
    return label if value is True else f"{label} {value}"


def _names_someone(param: Param) -> bool:
    return param.refers in ("who", CHARACTER)


def may_hold(system: GameModel[Any], command: type[Command], param: Param) -> bool:
    """Whether a request may give this field, beside those that name its hero."""
    if issubclass(command, PartlyRequested):
        return param.positional or param.name in command.requested_options
    is_the_judges = _names_someone(param) or param.name in _FILING or param.refers in system.sorts
    return not (is_the_judges or _is_internal(param))


def _is_internal(param: Param) -> bool:
    """An option without help is for imports, merges and what-ifs."""
    return not (param.positional or param.help)


def _for_hero(history: Past, asked: Command, hero: Named, tried: bool) -> Command:
    """The command with the hero's id. No other name is looked up, so a refusal cannot list the Judge's own."""
    if not asked.requested_as:
        raise cannot_be_requested(asked.verb)
    ids: dict[str, object] = {}
    for param in params(type(asked)):
        value = getattr(asked, param.name)
        if value == type(asked).model_fields[param.name].default:
            continue
        if _names_someone(param):
            several = isinstance(value, tuple)
            if not all(_means(history, text, hero) for text in (value if several else (value,))):
                raise Refusal(f"A request is for {hero.name} alone.", "Name nobody else.", field="asked")
            ids[param.name] = (hero.id,) if several else hero.id
        elif tried and _is_internal(param):
            continue  # A request that is stored stays as it is, wherever it is decided again.
        elif not may_hold(history.system, type(asked), param):
            label = param.name.replace("_", " ")
            raise Refusal(f'A request cannot hold "{label}".', "Leave it out.", field="asked")
    if isinstance(asked, PartlyRequested):
        several = isinstance(getattr(asked, asked.requested_for), tuple)
        ids[asked.requested_for] = (hero.id,) if several else hero.id
    return asked.model_copy(update=ids)


def _means(history: Past, text: str, hero: Named) -> bool:
    if found := history.resolver.exactly(text):
        return found == hero.id
    return key(text) not in ("", "party") and key(hero.name).startswith(key(text))


def cannot_be_requested(verb: str) -> Refusal:
    return Refusal(
        f'"{verb}" cannot be requested.',
        "Ask for a deed, an award, a note, a new stunt, a purchase, damage, healing, a correction or a promise.",
        field="asked",
    )


def _check_may_ask(state: State, hero: Named) -> None:
    listing = state.roster[hero.id]
    if listing.npc or listing.retired:
        cause = "is not a hero in play, so nobody asks for them."
        raise state.refusal(hero.id, cause, "Record it directly.", field="name")
    if sum(who == hero.id for who in state.requests.values()) >= MOST_WAITING:
        cause = f"has {MOST_WAITING} requests waiting, which is the limit."
        raise state.refusal(hero.id, cause, "The Judge must answer one first.")


def _as_asked(error: LedgerError) -> LedgerError:
    """Advice to repeat the command with other fields would be taken to mean the fields of the one at hand."""
    kept = [it for it in error.advice if all(s.verb or "note" in s.fields for s in it.suggestions)]
    error.advice = tuple(kept)
    return error


class Settling(Sequel):
    section = "Requests"
    aside = True

    entry: Annotated[EntryNumber, arg("N", refers="request")]
    # Filled in by `resolved`, from the request.
    name: str = ""
    words: str = ""

    def mentions(self) -> Iterator[str]:
        yield self.name

    def resolved(self, history: Past, today: str) -> Self:
        ask = self.request(history)
        return self.model_copy(update={"name": ask.name, "words": ask.words})

    def default_audience(self, history: Past) -> Audience:
        """A decline stays between the two by its verb, and what is approved happens at the table."""
        return EVERYONE if super().default_audience(history).includes(self.name) else JUDGE_ALONE

    def request(self, history: Past) -> Ask:
        """The waiting request that the command names."""
        entry = history.entry(self.entry)
        ask = history.command_of(entry)
        if isinstance(ask, Ask) and self.entry in history.state.requests:
            return ask
        cause = f"Entry {self.entry} is not a waiting request."
        for answer in history.entries(self.entry, tag=f"settles:{self.entry}"):
            cause = f"Request {self.entry} was {answer.verb}d in entry {answer.number}."
        raise Refusal(cause, _SEE_WAITING, field="entry")

    def check_waiting(self, state: State) -> None:
        if self.entry not in state.requests:
            raise Refusal(f"Request {self.entry} is not waiting.", _SEE_WAITING, field="entry")


class Approve(FollowUp, Settling):
    """Carry out a player's request. It is decided now, with any dice that it needs.

    A note stays a whisper to that player, unless you tell everyone.
    """

    verb = "approve"
    example = "approve 12"
    secret_fields = ("asked", "why")

    everyone: Annotated[bool, opt("Tell everyone the note."), Wording("Tell everyone", usual=True)] = False
    # The request's command, and its note, which stands as the explanation where a purchase needs one.
    asked: dict[str, Any] = Field(default_factory=dict)
    why: str = ""
    # Set by a what-if fork, for a request that would leave a roll open there.
    at_once: Annotated[bool, opt("")] = False

    def unattended(self, history: Past) -> Self:
        asked = history.command_from(self.request(history).asked)
        return self if asked.unattended(history) is asked else self.model_copy(update={"at_once": True})

    def resolved(self, history: Past, today: str) -> Self:
        asked = self.request(history).asked
        command = history.command_from(asked)
        if isinstance(command, Sequel):
            try:
                asked = command.resolved(history, today).stored()
            except Refusal as refusal:
                raise self._still_waiting(refusal) from None
        elif isinstance(command, PartlyRequested):
            asked = with_lists_split(command, history.state).stored()
        if self.at_once:
            asked = history.command_from(asked).unattended(history).stored()
        found = {"asked": asked, "why": history.entry(self.entry).note}
        return super().resolved(history, today).model_copy(update=found)

    def relies_on(self) -> int:
        """A correction rests on what it corrects. That the request stands is for `decide` to check."""
        return int(self.asked.get("after") or self.asked.get("entry") or self.entry)

    def earlier_audience(self, history: Past) -> Audience:
        """An approved note was told to everyone."""
        return JUDGE_ALONE if self.default_audience(history) == JUDGE_ALONE else EVERYONE

    def audience_followed(self, history: Past) -> Audience:
        audience = Settling.default_audience(self, history)
        if isinstance(asked := history.command_from(self.asked), Sequel):
            return audience.within(asked.default_audience(history))
        return audience.within(whisper_to(self.name)) if self.asked["verb"] == "note" else audience

    def decide(self, decision: Decision[State]) -> None:
        self.check_waiting(decision.state)
        decision.emit(RequestApproved(who=self.name, request=self.entry, words=self.words))
        decision.note = decision.note or self.why
        try:
            decision.system.carry_out(decision, self.asked)
        except Refusal as refusal:
            raise self._still_waiting(refusal) from None

    def _still_waiting(self, refusal: Refusal) -> Refusal:
        decline = suggest("decline", entry=self.entry).labelled("Decline")
        _as_asked(refusal).advice += (advise("The request still waits. It can be declined", decline),)
        return refusal


class Decline(Settling):
    """Say no to a player's request. Only that player sees the answer, and its note."""

    verb = "decline"
    remarks_wording: ClassVar = {"note": Wording("Why", "Only that player reads it.", usual=True)}
    example = 'decline 12 --note "already counted"'

    def decide(self, decision: Decision[State]) -> None:
        self.check_waiting(decision.state)
        decision.emit(RequestDeclined(who=self.name, request=self.entry, words=self.words))


class Acknowledge(Command):
    """Dismiss the answers to a hero's requests. Until then they stay on the player's page."""

    verb = ACKNOWLEDGE
    caption = "Dismiss an answer"
    section = "Requests"
    example = "acknowledge Ada 12"
    player_options = ()
    aside = True

    name: NameArg
    requests: Annotated[tuple[EntryNumber, ...], Field(min_length=1), arg("N", many=True)]
    # Set once it has been tried, so that a merge takes it though this copy has dismissed the same answer.
    tried: Annotated[bool, opt("")] = False

    def resolved(self, history: Past, today: str) -> Self:
        return super().resolved(history, today).model_copy(update={"tried": True})

    def try_out(self, history: Past, stored: Self, note: str) -> None:
        """Not in `decide`, so that it never stands in the way of striking an answer."""
        for request in () if self.tried else self.requests:
            if history.state.answered.get(request) != stored.name:
                cause = f"has no unread answer to request {request}."
                raise history.state.refusal(stored.name, cause, _SEE_WAITING, field="requests")

    def decide(self, decision: Decision[State]) -> None:
        decision.emit(AnswersDismissed(who=self.name, requests=self.requests))
